package simulator;

import static simulator.Checks.require;

import java.util.ArrayList;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Event;
import ryzykanci.v1.ExpeditionEnded;
import ryzykanci.v1.Move;
import ryzykanci.v1.RoundStarted;
import ryzykanci.v1.Threat;

/** Follows one seat's events. */
final class Memory {
  private static final Card HIDDEN = Card.CARD_UNSPECIFIED;
  private static final int NOBODY = -1;

  /** All that lies open. Its hands and its deck stay empty. */
  final State table;

  final Unseen unseen;

  /** The seat that has given a card, until one is returned. */
  private int collector = NOBODY;

  private Card gift = HIDDEN;

  /** The one that is being faced. */
  private Threat threat = Threat.THREAT_UNSPECIFIED;

  Memory(int seatCount, Pile cards, int layoutLimit) {
    table = new State(seatCount);
    table.discards.copyFrom(cards);
    unseen = new Unseen(seatCount, layoutLimit);
  }

  /** Whose turn it is if this seat chooses now. */
  int turnSeat(int seat) {
    return collector == NOBODY ? seat : collector;
  }

  void follow(Event event) {
    switch (event.getKindCase()) {
      case ROUND_STARTED -> startRound(event.getRoundStarted());
      case MOVED -> followMove(active(event.getMoved().getSeat()), event.getMoved().getMove());
      case CARD_DRAWN ->
          unseen.draw(active(event.getCardDrawn().getSeat()), event.getCardDrawn().getCard());
      case HAND_RECEIVED -> {
        var received = event.getHandReceived();
        unseen.show(active(received.getSeat()), received.getCardsList());
      }
      case STUCK -> {
        int seat = active(event.getStuck().getSeat());
        for (Card card : event.getStuck().getCardsList()) {
          unseen.remove(seat, card);
          table.discards.add(Cards.index(card));
        }
      }
      case EXPEDITION_ENDED -> endExpedition(event.getExpeditionEnded());
      case FORFEITED -> table.forfeited |= 1 << table.checked(event.getForfeited().getSeat());
      default -> throw new IllegalArgumentException("an event has no kind");
    }
  }

  private void startRound(RoundStarted start) {
    int seats = table.seatCount();
    require(
        start.getRound() == table.round + 1 && table.active == 0, "a round started out of turn");
    require(
        start.getHandsCount() == seats && start.getThreatsCount() == seats,
        "a round starts with a hand and a threat for each seat");
    int firstSeat = table.checked(start.getFirstSeat());
    Turns.openRound(table, Threats.setOf(start.getThreatsList()));
    if (table.round == 1 || start.getReshuffled()) {
      unseen.shuffleUnder(table.discards);
    }
    for (int dealt = 0; dealt < seats * start.getHands(0).getCardsCount(); dealt++) {
      unseen.draw((firstSeat + dealt) % seats, HIDDEN);
    }
    for (int seat = 0; seat < seats; seat++) {
      unseen.show(seat, start.getHands(seat).getCardsList());
    }
  }

  private void endExpedition(ExpeditionEnded end) {
    int seat = active(end.getSeat());
    List<Card> cards = new ArrayList<>(end.getLostList());
    cards.addAll(end.getBankedList());
    require(
        Pile.of(cards).toList().equals(Pile.of(table.rows[seat].toList()).toList()),
        "an expedition ended with other cards than it held");
    require(
        threat != Threat.THREAT_UNSPECIFIED && table.isOpen(threat),
        "an expedition ended without facing an open threat");
    Pile.of(end.getLostList()).moveTo(table.discards);
    Pile.of(end.getBankedList()).moveTo(table.treasures[seat]);
    Turns.retire(table, seat, threat);
    unseen.tidy();
  }

  /** These three kinds may hide their card, which an {@link Action} cannot. */
  private void followMove(int seat, Move move) {
    switch (move.getKindCase()) {
      case BURY_CARD -> unseen.bury(seat, move.getBuryCard().getCard());
      case GIVE_CARD ->
          give(seat, active(move.getGiveCard().getTargetSeat()), move.getGiveCard().getCard());
      case RETURN_CARD -> giveBack(seat, move.getReturnCard().getCard());
      default -> followOpenMove(seat, Action.of(move));
    }
  }

  private void followOpenMove(int seat, Action move) {
    Row row = table.rows[seat];
    switch (move.kind()) {
      case PLAY_CARD -> {
        unseen.remove(seat, move.card());
        row.add(move.cardIndex(), move.end());
      }
      case SWAP_HANDS -> unseen.swapHands(seat, active(move.targetSeat()));
      case TAKE_BACK -> unseen.add(seat, Cards.at(row.remove(held(row, move.position()))));
      case SWAP_CARDS -> {
        Row theirs = table.rows[active(move.targetSeat())];
        row.swap(held(row, move.position()), theirs, held(theirs, move.targetPosition()));
      }
      case INTIMIDATE -> table.intimidatedCards = Cards.all(move.character());
      default -> threat = move.threat();
    }
  }

  private void give(int seat, int target, Card card) {
    collector = seat;
    gift = card;
    if (card == HIDDEN) {
      unseen.mix(seat); // The card moves with the answer, which cannot be the same one.
    } else {
      unseen.remove(seat, card);
      unseen.add(target, card);
    }
  }

  private void giveBack(int seat, Card card) {
    require(collector != NOBODY && collector != seat, "a card was returned, but none was given");
    require(card == HIDDEN ^ gift != HIDDEN, "only one card of a Collector's trade was seen");
    if (card == HIDDEN) {
      unseen.trade(collector, seat);
    } else {
      unseen.remove(seat, gift); // If they are twins, it held both.
      unseen.remove(seat, card);
      unseen.add(seat, gift);
      unseen.add(collector, card);
    }
    collector = NOBODY;
  }

  private int active(int seat) {
    require(table.isActive(seat), "an event names a seat that is out of the round");
    return seat;
  }

  private static int held(Row row, int position) {
    return Checks.within(position, row.size(), "card at position");
  }
}
