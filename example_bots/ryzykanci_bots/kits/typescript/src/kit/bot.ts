import { Random } from "./random.js";
import type { Card, GameEvent, GameResult, GameStart, Move, View } from "./types.js";

/** What the runtime shares with one bot. In a unit test, `new Game()` will do. */
export class Game {
  readonly start: GameStart;
  /** On the clock of `performance.now()`. */
  deadline = performance.now() + 100;
  /** The lines for the next move. */
  readonly notes: string[] = [];

  constructor(start: Partial<GameStart> = {}) {
    this.start = { seat: 0, seatCount: 2, cards: [], randomSeed: 0, ...start };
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

  /** Show a line beside this move in the replay. No other bot sees it. */
  note(text: string): void {
    this.#game.notes.push(text);
  }
}
