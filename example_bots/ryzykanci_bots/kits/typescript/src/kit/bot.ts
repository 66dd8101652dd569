import { Random } from "./random.js";
import { STANDARD_DECK } from "./simulator/deck.js";
import { Knowledge } from "./simulator/knowledge.js";
import type { State } from "./simulator/state.js";
import type { Card, GameEvent, GameResult, GameStart, Move, View } from "./types.js";

/** What the runtime shares with one bot. In a unit test, `new Game()` will do. */
export class Game {
  readonly start: GameStart;
  /** On the clock of `performance.now()`. */
  deadline = performance.now() + 100;
  /** The lines for the next move. */
  readonly notes: string[] = [];
  /** Events that the knowledge has not had. Most bots never ask for it. */
  #unread: GameEvent[] = [];
  #knowledge?: Knowledge;

  constructor(start: Partial<GameStart> = {}) {
    this.start = { seat: 0, seatCount: 2, cards: [...STANDARD_DECK], randomSeed: 0, ...start };
  }

  /** Keeps an event for `knowledge`. The runtime calls this, and so can a unit test. */
  observe(event: GameEvent): void {
    this.#unread.push(withOwnLists(event));
  }

  get knowledge(): Knowledge {
    this.#knowledge ??= new Knowledge(this.start.cards);
    for (const event of this.#unread) this.#knowledge.observe(event);
    this.#unread = [];
    return this.#knowledge;
  }
}

/** A bot may keep an event's lists and change them before the knowledge has read them. */
function withOwnLists(event: GameEvent): GameEvent {
  switch (event.kind) {
    case "roundStarted": {
      const hands = event.hands.map(({ cards }) => ({ cards: [...cards] }));
      return { ...event, hands, threats: [...event.threats] };
    }
    case "handReceived":
    case "stuck":
      return { ...event, cards: [...event.cards] };
    case "expeditionEnded":
      return { ...event, lost: [...event.lost], banked: [...event.banked] };
    default:
      return event;
  }
}

/**
 * One seat in one game. Each game gets a new object, so keep what you remember in its fields.
 * No method may be async. An exception in any of them forfeits that game alone.
 */
export abstract class Bot {
  /** How many games may be under way at once. Lower it if each takes much memory. */
  static maxGames = 512;

  readonly seat: number;
  readonly seatCount: number;
  /** All 63 cards in play. */
  readonly cards: readonly Card[];
  /** The referee seeds it, so that a game can be repeated. */
  readonly random: Random;
  readonly #game: Game;

  constructor(game: Game) {
    this.seat = game.start.seat;
    this.seatCount = game.start.seatCount;
    this.cards = game.start.cards;
    this.random = new Random(game.start.randomSeed);
    this.#game = game;
  }

  /** Return one of `moves`: two or more, all of one kind. */
  abstract choose(view: View, moves: Move[]): Move;

  /** Called first. */
  onStart(): void {}

  /** Called with each event in order, your own moves too, before the next `choose`. */
  onEvent(_event: GameEvent): void {}

  /** Called after the last event. */
  onEnd(_result: GameResult): void {}

  /** What is left of this decision's share of the clock, without the reserve. */
  get timeLeftMs(): number {
    return Math.max(0, this.#game.deadline - performance.now());
  }

  /** What your seat can know from the events so far. */
  get knowledge(): Knowledge {
    return this.#game.knowledge;
  }

  /**
   * A whole game that agrees with all that you have seen, with the rest drawn at random. With no
   * events, as in a unit test, it agrees with the view alone. It throws if the view or the moves
   * contradict the events.
   */
  sample(view: View, moves: readonly Move[]): State {
    return this.#game.knowledge.sample(view, moves, this.random);
  }

  /** Show a line beside this move in the replay. No other bot sees it. */
  note(text: string): void {
    this.#game.notes.push(text);
  }
}
