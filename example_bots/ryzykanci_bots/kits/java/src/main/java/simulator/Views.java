package simulator;

import static simulator.Checks.require;

import java.util.List;
import java.util.random.RandomGenerator;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.Move;
import ryzykanci.v1.Move.KindCase;
import ryzykanci.v1.Player;
import ryzykanci.v1.View;

/** The table as one player sees it, and the way back from there to a whole game. */
final class Views {
  private Views() {}

  static View of(State state, int seat) {
    View.Builder view =
        View.newBuilder()
            .setSeat(seat)
            .setRound(state.round)
            .setTurnSeat(state.turnSeat)
            .addAllHand(state.hands[seat].toList())
            .addAllTreasure(state.treasures[seat].toList())
            .addAllThreats(state.threats())
            .addAllDiscardedThreats(state.discardedThreats())
            .addAllDiscards(state.discards.toList())
            .setDeckSize(state.deck.size())
            .setIntimidated(state.intimidated());
    for (int each = 0; each < state.seatCount(); each++) {
      view.addPlayers(
          Player.newBuilder()
              .addAllExpedition(state.rows[each].toList())
              .setHandSize(state.hands[each].size())
              .setTreasureSize(state.treasures[each].size())
              .setActive(state.isActive(each)));
    }
    return view.build();
  }

  /** Goes field by field, to name the one that differs and to skip any of a later release. */
  static void requireMatch(State state, View view) {
    View own = state.view(view.getSeat());
    same("number of players", own.getPlayersCount(), view.getPlayersCount());
    same("round", own.getRound(), view.getRound());
    same("turn seat", own.getTurnSeat(), view.getTurnSeat());
    same("hand", own.getHandValueList(), view.getHandValueList());
    same("treasure", own.getTreasureValueList(), view.getTreasureValueList());
    same("threats", own.getThreatsValueList(), view.getThreatsValueList());
    same(
        "discarded threats",
        own.getDiscardedThreatsValueList(),
        view.getDiscardedThreatsValueList());
    same("discards", own.getDiscardsValueList(), view.getDiscardsValueList());
    same("deck size", own.getDeckSize(), view.getDeckSize());
    same("intimidated character", own.getIntimidated(), view.getIntimidated());
    for (int seat = 0; seat < state.seatCount(); seat++) {
      Player expected = own.getPlayers(seat);
      Player player = view.getPlayers(seat);
      same("expeditions", expected.getExpeditionValueList(), player.getExpeditionValueList());
      same("hand sizes", expected.getHandSize(), player.getHandSize());
      same("treasure sizes", expected.getTreasureSize(), player.getTreasureSize());
      same("active players", expected.getActive(), player.getActive());
    }
  }

  static void same(String what, Object expected, Object found) {
    if (!expected.equals(found)) {
      throw new IllegalArgumentException(
          "this view is not the one that follows from the events so far: see its " + what);
    }
  }

  /** A whole table that agrees with the view alone, in a game with these cards. */
  static State fillIn(View view, Pile cards, RandomGenerator dice) {
    State state = new State(view.getPlayersCount());
    state.seat = state.checked(view.getSeat());
    state.turnSeat = state.checked(view.getTurnSeat());
    state.round = view.getRound();
    require(view.getIntimidated() != Character.UNRECOGNIZED, "no such character is in the game");
    state.intimidatedCards = Cards.all(view.getIntimidated());

    Pile rest = cards.copy();
    view.getHandList().forEach(card -> state.ownHand().add(take(rest, card)));
    view.getTreasureList().forEach(card -> state.treasures[state.seat].add(take(rest, card)));
    view.getDiscardsList().forEach(card -> state.discards.add(take(rest, card)));
    for (int seat = 0; seat < state.seatCount(); seat++) {
      for (Card card : view.getPlayers(seat).getExpeditionList()) {
        state.rows[seat].add(take(rest, card), Action.RIGHT);
      }
      state.active |= view.getPlayers(seat).getActive() ? 1 << seat : 0;
    }

    Deck unseen = new Deck();
    unseen.shuffleUnder(rest, dice);
    for (int seat = 0; seat < state.seatCount(); seat++) {
      if (seat != state.seat) {
        deal(unseen, view.getPlayers(seat).getHandSize(), state.hands[seat]);
        deal(unseen, view.getPlayers(seat).getTreasureSize(), state.treasures[seat]);
      }
    }
    for (int left = available(unseen, view.getDeckSize()); left > 0; left--) {
      state.deck.putUnder(unseen.draw());
    }

    state.threats = Threats.setOf(view.getThreatsList());
    state.discardedThreats = Threats.setOf(view.getDiscardedThreatsList());
    require((state.threats & state.discardedThreats) == 0, "a threat is both open and discarded");
    int closed = Threats.ALL & ~state.threats & ~state.discardedThreats;
    int faced = state.seatCount() - Integer.bitCount(state.active);
    require(faced <= Integer.bitCount(closed), "this view holds more threats than the game has");
    state.facedThreats = Threats.draw(closed, faced, dice);
    return state;
  }

  private static int take(Pile rest, Card card) {
    require(rest.count(card) > 0, "this view holds a card that the deck lacks");
    rest.remove(Cards.index(card));
    return Cards.index(card);
  }

  private static void deal(Deck unseen, int count, Pile pile) {
    for (int left = available(unseen, count); left > 0; left--) {
      pile.add(unseen.draw());
    }
  }

  private static int available(Deck unseen, int count) {
    require(count >= 0, "this view holds a pile of a negative size");
    require(count <= unseen.size(), "this view holds more cards than the deck has");
    return count;
  }

  /** Makes a table wait for the choice that offers these moves. */
  static void resume(State state, List<Move> moves) {
    require(!moves.isEmpty(), "a decision has at least one move");
    List<Action> offered = moves.stream().map(Action::of).toList();
    state.phase = offered.get(0).kind();
    requirePlayable(state);

    // A view shows neither where the last card was played nor which one was a gift, but the moves
    // do: it is the one that they leave out.
    boolean offersFirst = offered.stream().anyMatch(move -> move.position() == 0);
    state.playedEnd = offersFirst ? Action.RIGHT : Action.LEFT;
    if (state.phase == KindCase.RETURN_CARD) {
      long leftOut = state.ownHand().distinct();
      for (Action move : offered) {
        leftOut &= move.kind() == state.phase ? ~(1L << move.cardIndex()) : -1;
      }
      long gifts = leftOut == 0 ? state.ownHand().twins() : leftOut;
      require(gifts != 0, "the Collector's own card cannot be returned");
      state.gift = Bits.lowest(gifts);
    }
    for (Action move : offered) {
      if (!state.isLegal(move)) {
        throw new IllegalArgumentException("this view does not allow the move: " + move);
      }
    }
  }

  /** Refuses a table from which the game could not go on. */
  private static void requirePlayable(State state) {
    require(state.round >= 1 && state.round <= State.ROUNDS, "a view's round is 1, 2 or 3");
    require(
        state.isActive(state.seat) && state.isActive(state.turnSeat),
        "the seat in turn is not active");
    require(
        state.phase == KindCase.RETURN_CARD ^ state.seat == state.turnSeat,
        "a seat chooses in another's turn when it answers a Collector, and only then");
    require(
        Integer.bitCount(state.threats) >= Integer.bitCount(state.active),
        "there are fewer open threats than active players");
    for (int seat = 0; seat < state.seatCount(); seat++) {
      int held = state.hands[seat].size();
      if (!state.isActive(seat)) {
        require(held == 0 && state.rows[seat].isEmpty(), "a player is out and still holds cards");
      } else if (seat == state.seat && state.phase == KindCase.FACE_THREAT) {
        require(held == 0, "a player faces a threat with cards in hand");
      } else if (seat == state.seat) {
        boolean givesOne = state.phase == KindCase.BURY_CARD || state.phase == KindCase.RETURN_CARD;
        require(held > (givesOne ? 1 : 0), "the hand has too few cards for these moves");
      } else {
        require(held > 0 || seat == state.turnSeat, "an active player has an empty hand");
      }
    }
  }
}
