// A whole game, with nothing hidden, stopped at a choice.

import { characterOf, takes } from "../rules.js";
import {
  Card,
  Character,
  type GameResult,
  type Move,
  type Side,
  Threat,
  type View,
} from "../types.js";
import { lowestOf, membersOf, sizeOf } from "./bits.js";
import { type Chance, shuffle } from "./chance.js";
import { checkedDeck, Deck, STANDARD_DECK } from "./deck.js";
import { illegal, listMoves, randomMove, shared } from "./moves.js";
import { Pile } from "./pile.js";
import { addToRow, clearRow, copyRow, swapInRows, takeFromRow } from "./row.js";
import { rank } from "./scoring.js";

const { ADVENTURER, GUIDE, AERONAUT, PROFESSOR, COLLECTOR, HUNTER } = Character;

export const ROUNDS = 3;
/** The set of the threats from 1 to 12. */
export const ALL_THREATS = 0b1_1111_1111_1110;

/** How much the seat that chooses likes a move. It must not change the state. */
export type Policy = (state: State, move: Move) => number;

/** The fields of all kinds of move. */
interface MoveFields {
  card: Card;
  side: Side;
  position: number;
  targetSeat: number;
  targetPosition: number;
  character: Character;
  threat: Threat;
}

/** Read the fields freely, and change them only through the methods. Arrays are by seat. */
export class State {
  readonly hands: Pile[] = [];
  /** Each from left to right. */
  readonly expeditions: Card[][] = [];
  readonly treasures: Pile[] = [];
  discards = new Pile();
  deck = new Deck();
  round = 0;
  /** Who chooses now. */
  seat = 0;
  /** Whose turn it is: `seat`, unless that one is answering a Collector. */
  turnSeat = 0;
  /** The kind of move that the game waits for. */
  phase: Move["kind"] | "over" = "over";
  intimidated: Character = Character.UNSPECIFIED;
  /** The position of the card whose effect is being chosen. */
  justPlayed = 0;
  /** The card that the Collector gave, while its target chooses. */
  gift: Card = Card.UNSPECIFIED;

  // Sets, as in bits.ts. The getters below give them as lists.
  activeSet = 0;
  forfeitedSet = 0;
  threatSet = 0;
  facedThreatSet = 0;
  discardedThreatSet = 0;
  /** The characters that may not be played in this turn. */
  barred = 0;

  /** A table with nothing on it. `State.deal` starts a game. */
  constructor(seatCount: number) {
    if (!Number.isInteger(seatCount) || seatCount < 2 || seatCount > 5) {
      throw new Error(`a game has 2 to 5 players, not ${seatCount}`);
    }
    for (let seat = 0; seat < seatCount; seat++) {
      this.hands.push(new Pile());
      this.expeditions.push([]);
      this.treasures.push(new Pile());
    }
  }

  /** A new game. `cards` must be nine of each character. */
  static deal(seatCount: number, chance: Chance, cards = STANDARD_DECK): State {
    const state = new State(seatCount);
    state.discards = checkedDeck(cards);
    state.#startRound(0, chance);
    return state;
  }

  /** An independent game in the same position. */
  copy(): State {
    return new State(this.seatCount).copyFrom(this);
  }

  /** Becomes a copy of another game with as many seats. Unlike `copy`, it allocates nothing. */
  copyFrom(other: State): this {
    if (other.seatCount !== this.seatCount) {
      throw new Error(`a table of ${this.seatCount} cannot become one of ${other.seatCount}`);
    }
    for (let seat = 0; seat < this.hands.length; seat++) {
      this.hands[seat].copyFrom(other.hands[seat]);
      copyRow(other.expeditions[seat], this.expeditions[seat]);
      this.treasures[seat].copyFrom(other.treasures[seat]);
    }
    this.discards.copyFrom(other.discards);
    this.deck.copyFrom(other.deck);
    this.round = other.round;
    this.seat = other.seat;
    this.turnSeat = other.turnSeat;
    this.phase = other.phase;
    this.intimidated = other.intimidated;
    this.justPlayed = other.justPlayed;
    this.gift = other.gift;
    this.activeSet = other.activeSet;
    this.forfeitedSet = other.forfeitedSet;
    this.threatSet = other.threatSet;
    this.facedThreatSet = other.facedThreatSet;
    this.discardedThreatSet = other.discardedThreatSet;
    this.barred = other.barred;
    return this;
  }

  get seatCount(): number {
    return this.hands.length;
  }

  get isOver(): boolean {
    return this.phase === "over";
  }

  /** The seats that have not faced a threat in this round. */
  get active(): readonly number[] {
    return membersOf(this.activeSet);
  }

  /** The active seats, but for the one that chooses. */
  get opponents(): readonly number[] {
    return membersOf(this.activeSet & ~(1 << this.seat));
  }

  get forfeited(): readonly number[] {
    return membersOf(this.forfeitedSet);
  }

  /** Still open. */
  get threats(): readonly Threat[] {
    return membersOf(this.threatSet) as readonly Threat[];
  }

  /** Used in this round. */
  get facedThreats(): readonly Threat[] {
    return membersOf(this.facedThreatSet) as readonly Threat[];
  }

  /** Used in earlier rounds and not shuffled back. */
  get discardedThreats(): readonly Threat[] {
    return membersOf(this.discardedThreatSet) as readonly Threat[];
  }

  /** One or more, all of one kind, in the referee's order. None once the game is over. */
  legalMoves(): Move[] {
    const moves: Move[] = [];
    listMoves(this, moves);
    return moves;
  }

  /** Each legal move is as likely. */
  randomMove(chance: Chance): Move {
    return randomMove(this, chance);
  }

  /** Makes a move and goes on to the next choice. An illegal one throws, and changes nothing. */
  apply(move: Move, chance: Chance): void {
    const same = shared(move);
    if (!same || !this.legalMoves().includes(same)) throw illegal(move);
    this.#applyLegal(same, chance);
  }

  /** Until `lastRound` is over, everyone makes random moves. */
  playOutRandomly(lastRound: number, chance: Chance): void {
    while (this.round <= lastRound && !this.isOver) {
      this.#applyLegal(randomMove(this, chance), chance);
    }
  }

  /** Until `lastRound` is over, everyone makes the first of the moves that `policy` values most. */
  playOut(lastRound: number, chance: Chance, policy: Policy): void {
    const moves: Move[] = [];
    while (this.round <= lastRound && !this.isOver) {
      const count = listMoves(this, moves);
      let best = moves[0];
      let highest = -Infinity;
      for (let i = 0; count > 1 && i < count; i++) {
        const value = policy(this, moves[i]);
        if (value > highest) {
          best = moves[i];
          highest = value;
        }
      }
      this.#applyLegal(best, chance);
    }
  }

  /** Scores and places. Before the end, those of the treasure that is banked so far. */
  result(): GameResult {
    return rank(this.treasures, this.forfeited);
  }

  /** What a seat may see of the table. */
  view(seat: number): View {
    if (!(seat in this.hands)) throw new Error(`there is no seat ${seat} at this table`);
    return {
      seat,
      round: this.round,
      turnSeat: this.turnSeat,
      hand: this.hands[seat].toArray(),
      treasure: this.treasures[seat].toArray(),
      players: this.expeditions.map((row, other) => ({
        expedition: row.slice(),
        handSize: this.hands[other].length,
        treasureSize: this.treasures[other].length,
        active: this.active.includes(other),
      })),
      threats: this.threats.slice(),
      discardedThreats: this.discardedThreats.slice(),
      discards: this.discards.toArray(),
      deckSize: this.deck.length,
      intimidated: this.intimidated,
    };
  }

  #applyLegal(legal: Move, chance: Chance): void {
    // The phase is the move's kind, and is quicker to read: moves come in too many shapes.
    const move = legal as unknown as MoveFields;
    const { seat, hands, expeditions } = this;
    const hand = hands[seat];
    switch (this.phase) {
      case "playCard":
        hand.remove(move.card);
        this.justPlayed = addToRow(expeditions[seat], move.card, move.side);
        this.phase = hand.length === 0 ? "faceThreat" : this.#startEffect(characterOf(move.card));
        if (this.phase !== "playCard") return;
        break;
      case "swapHands":
        hands[seat] = hands[move.targetSeat];
        hands[move.targetSeat] = hand;
        break;
      case "takeBack":
        hand.add(takeFromRow(expeditions[seat], move.position));
        break;
      case "swapCards":
        swapInRows(
          expeditions[seat],
          move.position,
          expeditions[move.targetSeat],
          move.targetPosition,
        );
        break;
      case "buryCard":
        hand.remove(move.card);
        this.deck.putUnder(move.card);
        break;
      case "giveCard":
        hand.remove(move.card);
        hands[move.targetSeat].add(move.card);
        this.seat = move.targetSeat;
        this.gift = move.card;
        this.phase = "returnCard";
        return;
      case "returnCard":
        hand.remove(move.card);
        hands[this.turnSeat].add(move.card);
        break;
      case "intimidate":
        this.intimidated = move.character;
        break;
      case "faceThreat":
        this.#faceThreat(move.threat, move.position, chance);
        if (this.activeSet !== 0) break;
        if (this.round < ROUNDS) this.#startRound((seat + 1) % this.seatCount, chance);
        else this.phase = "over";
        return;
    }
    const laterSeats = this.activeSet & (-2 << this.turnSeat);
    this.#startTurn(lowestOf(laterSeats || this.activeSet));
  }

  /** Returns the choice that the character needs, or "playCard" if the turn is over. */
  #startEffect(character: Character): Move["kind"] {
    const hasOthers = this.expeditions[this.seat].length > 1;
    const hasOpponents = this.activeSet !== 1 << this.seat;
    switch (character) {
      case ADVENTURER:
        return hasOpponents ? "swapHands" : "playCard";
      case GUIDE:
        return hasOthers ? "takeBack" : "playCard";
      case AERONAUT:
        return hasOthers && this.#opponentHasRow() ? "swapCards" : "playCard";
      case PROFESSOR:
        if (this.deck.length === 0) return "playCard";
        this.hands[this.seat].add(this.deck.draw());
        return "buryCard";
      case COLLECTOR:
        return hasOpponents ? "giveCard" : "playCard";
      case HUNTER:
        return "intimidate";
      default:
        return "playCard";
    }
  }

  #opponentHasRow(): boolean {
    return this.expeditions.some((row, seat) => seat !== this.seat && row.length > 0);
  }

  #faceThreat(threat: Threat, position: number, chance: Chance): void {
    const row = this.expeditions[this.seat];
    const treasure = this.treasures[this.seat];
    if (threat === Threat.SANDSTORM && row.length > 2) {
      this.discards.add(takeFromRow(row, chance.below(row.length)));
      this.discards.add(takeFromRow(row, chance.below(row.length)));
      for (const card of row) treasure.add(card);
    } else {
      for (let index = 0; index < row.length; index++) {
        (takes(threat, row, index, position) ? this.discards : treasure).add(row[index]);
      }
    }
    retire(this, this.seat, threat);
  }

  #startTurn(seat: number): void {
    this.seat = seat;
    this.turnSeat = seat;
    this.phase = "playCard";
    this.barred = barredCharacters(this);
    if (!this.hands[seat].hasAny(this.barred)) {
      this.hands[seat].emptyInto(this.discards);
      this.phase = "faceThreat";
    }
  }

  #startRound(firstSeat: number, chance: Chance): void {
    const { seatCount, hands } = this;
    const used = this.discardedThreatSet | this.facedThreatSet;
    const unused = ALL_THREATS & ~used;
    const lacking = seatCount - sizeOf(unused);
    openRound(
      this,
      lacking > 0
        ? unused | drawThreats(used, lacking, chance)
        : drawThreats(unused, seatCount, chance),
    );

    const fullHand = seatCount === 2 ? 9 : 6;
    if (this.deck.length < seatCount * fullHand) {
      this.deck = new Deck(this.deck.toArray().concat(shuffle(this.discards.toArray(), chance)));
      this.discards.clear();
    }
    const handSize = Math.min(fullHand, Math.floor(this.deck.length / seatCount));
    for (let size = 0; size < handSize; size++) {
      for (let seat = firstSeat; seat < seatCount; seat++) hands[seat].add(this.deck.draw());
      for (let seat = 0; seat < firstSeat; seat++) hands[seat].add(this.deck.draw());
    }
    this.#startTurn(firstSeat);
  }
}

// Steps that knowledge.ts and view.ts take too.

/** The set of the characters that the seat in turn may not play. */
export function barredCharacters(state: State): number {
  const row = state.expeditions[state.seat];
  let barred = 1 << state.intimidated;
  for (let i = 0; i < row.length; i++) barred |= 1 << characterOf(row[i]);
  return barred;
}

/** The seat has faced this threat, and its row has been shared out. */
export function retire(state: State, seat: number, threat: Threat): void {
  clearRow(state.expeditions[seat]);
  state.threatSet &= ~(1 << threat);
  state.facedThreatSet |= 1 << threat;
  state.activeSet &= ~(1 << seat);
}

/** All of a round's start but the deal. */
export function openRound(state: State, threatSet: number): void {
  const used = state.discardedThreatSet | state.facedThreatSet;
  const ranOut = sizeOf(ALL_THREATS & ~used) < state.seatCount;
  state.discardedThreatSet = ranOut ? 0 : used;
  state.threatSet = threatSet;
  state.facedThreatSet = 0;
  state.round++;
  state.activeSet = (1 << state.seatCount) - 1;
  state.intimidated = Character.UNSPECIFIED;
}

/** So many of a set of threats, at random. */
export function drawThreats(set: number, count: number, chance: Chance): number {
  const threats = shuffle(membersOf(set).slice(), chance, count);
  let drawn = 0;
  for (let i = 0; i < count; i++) drawn |= 1 << threats[i];
  return drawn;
}
