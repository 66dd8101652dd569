// Turns batches of decisions into calls on one Bot a game.

import { inspect, isDeepStrictEqual } from "node:util";
import type { AnswerInput } from "../../generated/ryzykanci/v1/Answer.js";
import type { Decision } from "../../generated/ryzykanci/v1/Decision.js";
import type { Event as WireEvent } from "../../generated/ryzykanci/v1/Event.js";
import type { GameOver } from "../../generated/ryzykanci/v1/GameOver.js";
import type { RefereeMessage } from "../../generated/ryzykanci/v1/RefereeMessage.js";
import { type Bot, Game } from "./bot.js";
import type { Flat, GameEvent, GameStart, Move } from "./types.js";

export interface BotClass {
  new (game: Game): Bot;
  maxGames: number;
}

/** The games under way on one stream. */
export class Games {
  readonly #class: BotClass;
  readonly #playing = new Map<number, { bot: Bot; game: Game }>();

  constructor(botClass: BotClass) {
    this.#class = botClass;
  }

  answer({ finished, decisions, timePerDecisionMs }: RefereeMessage): AnswerInput[] {
    for (const over of finished) this.#finish(over, performance.now() + timePerDecisionMs);
    return decisions.map((decision) => {
      const started = performance.now();
      const answer = this.#decide(decision, started + timePerDecisionMs);
      answer.microseconds = Math.round(1000 * (performance.now() - started));
      return answer;
    });
  }

  #decide({ gameId, start, events, view, legalMoves }: Decision, deadline: number): AnswerInput {
    try {
      if (start) this.#start(gameId, start, deadline);
      const { bot, game } = known(this.#playing.get(gameId), "game");
      game.deadline = deadline;
      tell(bot, game, events);
      const moves = legalMoves.map((move) => known(flatten(move), "kind of move"));
      const moveIndex = indexOf(bot.choose(known(view, "view"), [...moves]), moves);
      return { gameId, moveIndex, note: sendable(game.notes.splice(0).join("\n")) };
    } catch (error) {
      console.error(error);
      this.#playing.delete(gameId);
      return { gameId, error: sendable(error instanceof Error ? String(error) : inspect(error)) };
    }
  }

  #start(gameId: number, start: GameStart, deadline: number): void {
    const game = new Game(start);
    game.deadline = deadline;
    const bot = new this.#class(game);
    this.#playing.set(gameId, { bot, game });
    bot.onStart();
  }

  #finish({ gameId, events, result }: GameOver, deadline: number): void {
    const playing = this.#playing.get(gameId);
    if (!playing) return;
    this.#playing.delete(gameId);
    playing.game.deadline = deadline;
    try {
      tell(playing.bot, playing.game, events);
      playing.bot.onEnd(known(result, "result"));
    } catch (error) {
      console.error(error);
    }
  }
}

/** Passes on the events of the kinds that proto/ knows. */
function tell(bot: Bot, game: Game, events: WireEvent[]): void {
  const pass = (event: GameEvent) => {
    game.observe(event);
    bot.onEvent(event);
  };
  for (const event of events.map(flatten)) {
    if (event?.kind === "moved") {
      const move = event.move && flatten(event.move);
      if (move) pass({ kind: "moved", seat: event.seat, move });
    } else if (event) {
      pass(event);
    }
  }
}

function flatten<T extends { kind?: string }>(oneof: T): Flat<T> | undefined {
  const { kind } = oneof;
  return kind === undefined ? undefined : ({ kind, ...oneof[kind as keyof T] } as Flat<T>);
}

function indexOf(move: Move, moves: Move[]): number {
  let index = moves.indexOf(move);
  if (index < 0) index = moves.findIndex((legal) => isDeepStrictEqual(legal, move));
  if (index < 0) {
    const [chosen, legal] = [move, moves].map((value) => inspect(value, { breakLength: Infinity }));
    throw new Error(`choose returned ${chosen}, and must return one of ${legal}`);
  }
  return index;
}

function known<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`the referee sent no known ${what}`);
  return value;
}

/** The referee keeps 1,000 characters, of up to two units each, and needs valid UTF-8. */
function sendable(text: string): string {
  return text.slice(0, 2000).toWellFormed();
}
