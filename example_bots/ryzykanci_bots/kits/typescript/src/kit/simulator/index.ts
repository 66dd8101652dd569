// The whole game, for bots that search, and what one seat can know of it.
// It uses the kit's own cards, moves, views and results, so nothing needs converting.

export type { Chance } from "./chance.js";
export { Deck, STANDARD_DECK } from "./deck.js";
export { Knowledge } from "./knowledge.js";
export { Pile } from "./pile.js";
export { ARTIFACTS, rank, scoreOf } from "./scoring.js";
export { type Policy, ROUNDS, State } from "./state.js";
