package simulator;

import java.util.random.RandomGenerator;
import ryzykanci.v1.Character;
import ryzykanci.v1.Move.KindCase;
import ryzykanci.v1.Threat;

/** What a legal move does, and how turns and rounds follow each other. */
final class Turns {
  private Turns() {}

  static void apply(State state, Action move, RandomGenerator dice) {
    Pile hand = state.ownHand();
    int card = move.cardIndex();
    switch (move.kind()) {
      case PLAY_CARD -> {
        hand.remove(card);
        state.ownRow().add(card, move.end());
        state.playedEnd = move.end();
        state.phase = hand.isEmpty() ? KindCase.FACE_THREAT : startEffect(state, move.character());
        if (state.phase != KindCase.PLAY_CARD) {
          return;
        }
      }
      case SWAP_HANDS -> hand.swapWith(state.hands[move.targetSeat()]);
      case TAKE_BACK -> hand.add(state.ownRow().remove(move.position()));
      case SWAP_CARDS ->
          state
              .ownRow()
              .swap(move.position(), state.rows[move.targetSeat()], move.targetPosition());
      case BURY_CARD -> {
        hand.remove(card);
        state.deck.putUnder(card);
      }
      case GIVE_CARD -> {
        hand.remove(card);
        state.hands[move.targetSeat()].add(card);
        state.seat = move.targetSeat();
        state.gift = card;
        state.phase = KindCase.RETURN_CARD;
        return;
      }
      case RETURN_CARD -> {
        hand.remove(card);
        state.hands[state.turnSeat].add(card);
      }
      case INTIMIDATE -> state.intimidatedCards = Cards.all(move.character());
      default -> {
        faceThreat(state, move, dice);
        if (state.active == 0) {
          endRound(state, dice);
          return;
        }
      }
    }
    startTurn(state, nextActive(state));
  }

  /** Returns the choice that a character brings, or PLAY_CARD if the turn is over. */
  private static KindCase startEffect(State state, Character character) {
    boolean hasOpponents = state.opponents() != 0;
    boolean hasOlder = state.ownRow().size() > 1;
    KindCase none = KindCase.PLAY_CARD;
    return switch (character) {
      case CHARACTER_ADVENTURER -> hasOpponents ? KindCase.SWAP_HANDS : none;
      case CHARACTER_GUIDE -> hasOlder ? KindCase.TAKE_BACK : none;
      case CHARACTER_AERONAUT ->
          hasOlder && Choices.cardsOfOpponents(state) > 0 ? KindCase.SWAP_CARDS : none;
      case CHARACTER_PROFESSOR -> {
        if (state.deck.size() == 0) {
          yield none;
        }
        state.ownHand().add(state.deck.draw());
        yield KindCase.BURY_CARD;
      }
      case CHARACTER_COLLECTOR -> hasOpponents ? KindCase.GIVE_CARD : none;
      case CHARACTER_HUNTER -> KindCase.INTIMIDATE;
      default -> none;
    };
  }

  private static void faceThreat(State state, Action move, RandomGenerator dice) {
    Row row = state.ownRow();
    Pile treasure = state.treasures[state.seat];
    Pile discards = state.discards;
    long lost = Threats.loss(move.threat(), row, move.position(), dice);
    for (int position = 0; position < row.size(); position++) {
      Pile pile = Bits.has(lost, position) ? discards : treasure;
      pile.add(row.at(position));
    }
    retire(state, state.seat, move.threat());
  }

  /** The seat has faced this threat, and its row has been shared out. */
  static void retire(State state, int seat, Threat threat) {
    int faced = 1 << Threats.index(threat);
    state.threats &= ~faced;
    state.facedThreats |= faced;
    state.active &= ~(1 << seat);
    state.rows[seat].clear();
  }

  /** The next one clockwise, which is the same seat if there is no other. */
  private static int nextActive(State state) {
    // The seats twice over, 8 apart, so that the search goes round the table.
    int later = (state.active | state.active << 8) & ~Bits.first(state.turnSeat + 1);
    return Bits.lowest(later) & 7;
  }

  private static void startTurn(State state, int seat) {
    state.seat = seat;
    state.turnSeat = seat;
    state.phase = KindCase.PLAY_CARD;
    if (Choices.playable(state) == 0) {
      state.ownHand().moveTo(state.discards);
      state.phase = KindCase.FACE_THREAT;
    }
  }

  private static void endRound(State state, RandomGenerator dice) {
    if (state.round < State.ROUNDS) {
      startRound(state, (state.seat + 1) % state.seatCount(), dice);
    } else {
      state.phase = KindCase.KIND_NOT_SET;
    }
  }

  static void startRound(State state, int firstSeat, RandomGenerator dice) {
    int seats = state.seatCount();
    int used = state.discardedThreats | state.facedThreats;
    int unused = Threats.ALL & ~used;
    int missing = seats - Integer.bitCount(unused);
    openRound(
        state,
        missing > 0
            ? unused | Threats.draw(used, missing, dice)
            : Threats.draw(unused, seats, dice));

    int fullHand = seats == 2 ? 9 : 6;
    if (state.deck.size() < seats * fullHand) {
      state.deck.shuffleUnder(state.discards, dice);
    }
    int seat = firstSeat;
    for (int left = seats * Math.min(fullHand, state.deck.size() / seats); left > 0; left--) {
      state.hands[seat].add(state.deck.draw());
      seat = seat + 1 == seats ? 0 : seat + 1;
    }
    startTurn(state, firstSeat);
  }

  /** All of a round's start but the deal. */
  static void openRound(State state, int threats) {
    int used = state.discardedThreats | state.facedThreats;
    boolean ranOut = Threats.COUNT - Integer.bitCount(used) < state.seatCount();
    state.discardedThreats = ranOut ? 0 : used;
    state.threats = threats;
    state.facedThreats = 0;
    state.round++;
    state.active = Bits.first(state.seatCount());
    state.intimidatedCards = 0;
  }
}
