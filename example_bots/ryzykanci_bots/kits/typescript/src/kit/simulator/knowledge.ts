// What one seat can know from its events, and whole games that agree with it.

import { Card, type GameEvent, type Move, Side, Threat, type View } from "../types.js";
import type { Chance } from "./chance.js";
import { checkedDeck, STANDARD_DECK } from "./deck.js";
import { illegal, shared } from "./moves.js";
import { Pile } from "./pile.js";
import { addToRow, swapInRows, takeFromRow } from "./row.js";
import { openRound, retire, State } from "./state.js";
import { Unseen } from "./unseen.js";
import { areEqual, difference, fillIn, resume, threatSetOf } from "./view.js";

const LAYOUTS = 256;
const HIDDEN = Card.UNSPECIFIED;

/** A perfect memory of one seat's events. A card that it cannot know is `Card.UNSPECIFIED`. */
export class Knowledge {
  readonly #cards: Pile;
  readonly #events: GameEvent[] = [];
  /** There is none before the first event. */
  #memory?: Memory;
  /** Once an event is refused, nothing can be known. */
  #refusal?: unknown;

  /** For a game with these 63 cards. */
  constructor(cards = STANDARD_DECK) {
    this.#cards = checkedDeck(cards);
  }

  /** Sorted. */
  treasure(seat: number): Card[] {
    return this.#recall(seat)?.table.treasures[seat].toArray() ?? [];
  }

  /** The cards that were seen to go into a hand and must have stayed, then the hidden ones. */
  hand(seat: number): Card[] {
    return this.#recall(seat)?.unseen.knownHand(seat) ?? [];
  }

  /** Top first: hidden cards, but for those that this seat buried. */
  deck(): Card[] {
    return this.#recall()?.unseen.knownDeck() ?? [];
  }

  /** Takes in the seat's next event. The first of all is the start of round 1. */
  observe(event: GameEvent): void {
    if (this.#refusal) throw this.#refusal;
    this.#events.push(event);
    try {
      this.#follow(event);
    } catch (error) {
      this.#refusal = error;
      throw error;
    }
  }

  /** A whole game at this decision that agrees with the events, or with no events, the view. */
  sample(view: View, moves: readonly Move[], chance: Chance): State {
    const state =
      this.#recall(view.seat)?.sample(view, chance) ?? fillIn(view, this.#cards, chance);
    resume(state, moves);
    return state;
  }

  #recall(seat = 0): Memory | undefined {
    if (this.#refusal) throw this.#refusal;
    this.#memory?.checkSeat(seat);
    return this.#memory;
  }

  #follow(last: GameEvent): void {
    const first = this.#events[0];
    if (first.kind !== "roundStarted" || first.round !== 1) {
      throw new Error("a game's events begin with the start of round 1");
    }
    this.#memory ??= new Memory(first.hands.length, this.#cards, LAYOUTS);
    for (let unread = [last]; ; unread = this.#events) {
      try {
        for (const event of unread) this.#memory.follow(event);
        return;
      } catch (error) {
        if (this.#memory.unseen.complete) throw error;
      }
      // The truth may be among the layouts that were dropped as unlikely.
      this.#memory = new Memory(first.hands.length, this.#cards, 4 * this.#memory.unseen.limit);
    }
  }
}

class Memory {
  /** All that lies open. Its hands and its deck stay empty. */
  readonly table: State;
  readonly unseen: Unseen;
  #collector = 0;
  /** The threat that is being faced. */
  #threat: Threat = Threat.UNSPECIFIED;

  constructor(seatCount: number, cards: Pile, limit: number) {
    this.table = new State(seatCount);
    this.table.discards = cards.copy();
    this.unseen = new Unseen(seatCount, limit);
  }

  checkSeat(seat: number): void {
    if (!(seat in this.table.hands)) throw new Error(`there is no seat ${seat} at this table`);
  }

  sample(view: View, chance: Chance): State {
    const state = this.table.copy();
    this.unseen.sample(state, chance);
    state.seat = view.seat;
    state.turnSeat = state.gift === HIDDEN ? view.seat : this.#collector;
    const expected = state.view(view.seat);
    expected.hand = this.unseen.knownHand(view.seat);
    const field = expected.hand.includes(HIDDEN) ? "seat" : difference(expected, view);
    if (field) {
      throw new Error(
        `this view is not the one that follows from the events so far: see its ${field}`,
      );
    }
    return state;
  }

  follow(event: GameEvent): void {
    const { table, unseen } = this;
    this.checkSeat(event.kind === "roundStarted" ? event.firstSeat : event.seat);
    switch (event.kind) {
      case "roundStarted":
        this.#startRound(event);
        break;
      case "moved":
        this.#followMove(event.seat, event.move);
        break;
      case "cardDrawn":
        unseen.draw(event.seat, event.card);
        break;
      case "handReceived":
        if (!event.cards.includes(HIDDEN)) unseen.show(event.seat, event.cards);
        break;
      case "stuck":
        for (const card of event.cards) {
          unseen.remove(event.seat, card);
          table.discards.add(card);
        }
        break;
      case "expeditionEnded": {
        const sorted = (cards: Card[]) => Pile.from(cards).toArray();
        if (
          !areEqual(sorted(table.expeditions[event.seat]), sorted([...event.lost, ...event.banked]))
        ) {
          throw new Error("an expedition ended with other cards than it held");
        }
        if (!table.threats.includes(this.#threat)) {
          throw new Error("an expedition ended without facing an open threat");
        }
        for (const card of event.lost) table.discards.add(card);
        for (const card of event.banked) table.treasures[event.seat].add(card);
        retire(table, event.seat, this.#threat);
        unseen.tidy();
        break;
      }
      case "forfeited":
        table.forfeitedSet |= 1 << event.seat;
        break;
    }
  }

  #startRound(event: Extract<GameEvent, { kind: "roundStarted" }>): void {
    const { table, unseen } = this;
    const { round, firstSeat, hands } = event;
    if (round !== table.round + 1 || hands.length !== table.seatCount) {
      throw new Error(`round ${round} for ${hands.length} seats does not follow from the events`);
    }
    openRound(table, threatSetOf(event.threats));
    if (round === 1 || event.reshuffled) {
      unseen.shuffleUnder(table.discards.toArray());
      table.discards.clear();
    }
    for (let dealt = 0; dealt < hands.length * hands[0].cards.length; dealt++) {
      unseen.draw((firstSeat + dealt) % hands.length, HIDDEN);
    }
    for (const [seat, { cards }] of hands.entries()) {
      if (!cards.includes(HIDDEN)) unseen.show(seat, cards);
    }
  }

  #followMove(seat: number, move: Move): void {
    const { table, unseen } = this;
    const rows = table.expeditions;
    const demand = (condition: unknown) => {
      if (!condition) throw illegal(move);
    };
    demand(shared(move) && table.active.includes(seat));
    if ("targetSeat" in move)
      demand(move.targetSeat !== seat && table.active.includes(move.targetSeat));
    switch (move.kind) {
      case "playCard":
        demand(move.side !== Side.UNSPECIFIED);
        unseen.remove(seat, move.card);
        addToRow(rows[seat], move.card, move.side);
        break;
      case "swapHands":
        unseen.swapHands(seat, move.targetSeat);
        break;
      case "takeBack":
        demand(move.position in rows[seat]);
        unseen.add(seat, takeFromRow(rows[seat], move.position));
        break;
      case "swapCards":
        demand(move.position in rows[seat] && move.targetPosition in rows[move.targetSeat]);
        swapInRows(rows[seat], move.position, rows[move.targetSeat], move.targetPosition);
        break;
      case "buryCard":
        unseen.bury(seat, move.card);
        break;
      case "giveCard":
        this.#collector = seat;
        table.gift = move.card;
        if (move.card === HIDDEN) {
          unseen.mix(seat); // The card moves with the answer, which cannot be the same one.
        } else {
          unseen.remove(seat, move.card);
          unseen.add(move.targetSeat, move.card);
        }
        break;
      case "returnCard":
        demand(seat !== this.#collector && (move.card === HIDDEN) === (table.gift === HIDDEN));
        if (move.card === HIDDEN) {
          unseen.trade(this.#collector, seat);
        } else {
          unseen.remove(seat, table.gift); // If they are twins, it held both.
          unseen.remove(seat, move.card);
          unseen.add(seat, table.gift);
          unseen.add(this.#collector, move.card);
        }
        table.gift = HIDDEN;
        break;
      case "intimidate":
        table.intimidated = move.character;
        break;
      case "faceThreat":
        this.#threat = move.threat;
        break;
    }
  }
}
