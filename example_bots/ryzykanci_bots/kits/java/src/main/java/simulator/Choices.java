package simulator;

import ryzykanci.v1.Threat;

/** A state's legal moves, numbered in the referee's order, so that a playout needs no list. */
final class Choices {
  private static final int ROPE_BRIDGE = Threats.index(Threat.THREAT_ROPE_BRIDGE);

  private Choices() {}

  static int count(State state) {
    return switch (state.phase) {
      case PLAY_CARD -> Long.bitCount(playable(state)) << hasTwoEnds(state);
      case SWAP_HANDS -> Integer.bitCount(state.opponents());
      case TAKE_BACK -> state.ownRow().size() - 1;
      case SWAP_CARDS -> (state.ownRow().size() - 1) * cardsOfOpponents(state);
      case BURY_CARD -> Long.bitCount(state.ownHand().distinct());
      case GIVE_CARD ->
          Integer.bitCount(state.opponents()) * Long.bitCount(state.ownHand().distinct());
      case RETURN_CARD -> Long.bitCount(heldBeforeGift(state));
      case INTIMIDATE -> Action.INTIMIDATION_COUNT;
      case FACE_THREAT -> Integer.bitCount(state.threats) + laterBridges(state);
      case KIND_NOT_SET -> 0;
    };
  }

  /** The move with a number from 0 to {@code count(state) - 1}. */
  static Action get(State state, int number) {
    return switch (state.phase) {
      case PLAY_CARD -> play(state, number);
      case SWAP_HANDS -> Action.HAND_SWAPS[Bits.nth(state.opponents(), number)];
      case TAKE_BACK -> Action.TAKE_BACKS[firstOlder(state) + number];
      case SWAP_CARDS -> cardSwap(state, number);
      case BURY_CARD -> Action.BURIALS[Bits.nth(state.ownHand().distinct(), number)];
      case GIVE_CARD -> gift(state, number);
      case RETURN_CARD -> Action.RETURNS[Bits.nth(heldBeforeGift(state), number)];
      case INTIMIDATE -> Action.INTIMIDATIONS[number];
      case FACE_THREAT -> facing(state, number);
      case KIND_NOT_SET -> throw new IllegalArgumentException("the game is over");
    };
  }

  /** The set of the cards that the seat in turn may play. */
  static long playable(State state) {
    return state.ownHand().distinct() & ~state.ownRow().barred() & ~state.intimidatedCards;
  }

  /** How many cards an Aeronaut can choose from in the other expeditions. */
  static int cardsOfOpponents(State state) {
    int cards = -state.ownRow().size();
    for (Row row : state.rows) {
      cards += row.size();
    }
    return cards;
  }

  private static Action play(State state, int number) {
    int twoEnds = hasTwoEnds(state);
    int end = number & 1 | 1 - twoEnds;
    return Action.PLAYS[Bits.nth(playable(state), number >> twoEnds)][end];
  }

  /** 1 or 0. An empty expedition offers only the right. */
  private static int hasTwoEnds(State state) {
    return Integer.signum(state.ownRow().size());
  }

  /** Where the cards begin that were there before the one that was just played. */
  private static int firstOlder(State state) {
    return 1 - state.playedEnd;
  }

  private static Action cardSwap(State state, int number) {
    int targets = cardsOfOpponents(state);
    int there = number % targets;
    int seats = state.opponents();
    while (there >= state.rows[Bits.lowest(seats)].size()) {
      there -= state.rows[Bits.lowest(seats)].size();
      seats &= seats - 1;
    }
    return Action.CARD_SWAPS[firstOlder(state) + number / targets][Bits.lowest(seats)][there];
  }

  private static Action gift(State state, int number) {
    long hand = state.ownHand().distinct();
    int cards = Long.bitCount(hand);
    int target = Bits.nth(state.opponents(), number / cards);
    return Action.GIFTS[target][Bits.nth(hand, number % cards)];
  }

  /** The set of the cards in the hand, less the gift, unless its twin was there. */
  private static long heldBeforeGift(State state) {
    Pile hand = state.ownHand();
    return hand.distinct() & ~(1L << state.gift) | hand.twins();
  }

  private static Action facing(State state, int number) {
    int position = number - Integer.bitCount(state.threats & Bits.first(ROPE_BRIDGE));
    int later = laterBridges(state);
    if (position > 0 && position <= later) {
      return Action.FACINGS[ROPE_BRIDGE][position];
    }
    return Action.FACINGS[Bits.nth(state.threats, position > 0 ? number - later : number)][0];
  }

  /** How many positions an open Rope bridge offers after the first. */
  private static int laterBridges(State state) {
    return (state.threats >> ROPE_BRIDGE & 1) * Math.max(0, state.ownRow().size() - 2);
  }
}
