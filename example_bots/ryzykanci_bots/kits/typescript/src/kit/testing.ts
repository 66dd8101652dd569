// Tables for unit tests: give the fields that matter.

import { Character, type Player, type View } from "./types.js";

export function player(fields: Partial<Player> = {}): Player {
  return { expedition: [], handSize: 0, treasureSize: 0, active: true, ...fields };
}

export function view(fields: Partial<View> = {}): View {
  return {
    seat: 0,
    round: 1,
    turnSeat: 0,
    hand: [],
    treasure: [],
    players: [player(), player()],
    threats: [],
    discardedThreats: [],
    discards: [],
    deckSize: 0,
    intimidated: Character.UNSPECIFIED,
    ...fields,
  };
}
