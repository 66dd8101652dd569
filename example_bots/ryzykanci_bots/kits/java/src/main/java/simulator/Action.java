package simulator;

import static simulator.Checks.within;

import ryzykanci.v1.BuryCard;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.FaceThreat;
import ryzykanci.v1.GiveCard;
import ryzykanci.v1.Intimidate;
import ryzykanci.v1.Move;
import ryzykanci.v1.Move.KindCase;
import ryzykanci.v1.PlayCard;
import ryzykanci.v1.ReturnCard;
import ryzykanci.v1.Side;
import ryzykanci.v1.SwapCards;
import ryzykanci.v1.SwapHands;
import ryzykanci.v1.TakeBack;
import ryzykanci.v1.Threat;

/**
 * A {@link Move} as the simulator has it: see {@link #of} and {@link #toMove}. There is one object
 * for each, so {@code ==} compares them. What its kind lacks is 0 or UNSPECIFIED.
 */
public final class Action {
  static final int LEFT = 0;
  static final int RIGHT = 1;

  /** Everyone but the Artifact Hunter can be intimidated. */
  static final int INTIMIDATION_COUNT = 6;

  private static final int SEATS = State.MAX_SEATS;
  private static final int POSITIONS = Row.CAPACITY;
  private static final int NO_CARD = -1;

  // Every action, by its fields in the protocol's order.
  static final Action[][] PLAYS = new Action[Cards.KINDS][2];
  static final Action[] HAND_SWAPS = new Action[SEATS];
  static final Action[] TAKE_BACKS = new Action[POSITIONS];
  static final Action[][][] CARD_SWAPS = new Action[POSITIONS][SEATS][POSITIONS];
  static final Action[] BURIALS = new Action[Cards.KINDS];
  static final Action[][] GIFTS = new Action[SEATS][Cards.KINDS];
  static final Action[] RETURNS = new Action[Cards.KINDS];
  static final Action[] INTIMIDATIONS = new Action[INTIMIDATION_COUNT];
  static final Action[][] FACINGS = new Action[Threats.COUNT][POSITIONS];

  static {
    for (int card = 0; card < Cards.KINDS; card++) {
      for (int end = LEFT; end <= RIGHT; end++) {
        PLAYS[card][end] = new Action(KindCase.PLAY_CARD, card, 0, 0);
        PLAYS[card][end].end = end;
      }
      BURIALS[card] = new Action(KindCase.BURY_CARD, card, 0, 0);
      RETURNS[card] = new Action(KindCase.RETURN_CARD, card, 0, 0);
      for (int seat = 0; seat < SEATS; seat++) {
        GIFTS[seat][card] = new Action(KindCase.GIVE_CARD, card, seat, 0);
      }
    }
    for (int seat = 0; seat < SEATS; seat++) {
      HAND_SWAPS[seat] = new Action(KindCase.SWAP_HANDS, NO_CARD, seat, 0);
      for (int here = 0; here < POSITIONS; here++) {
        for (int there = 0; there < POSITIONS; there++) {
          CARD_SWAPS[here][seat][there] = new Action(KindCase.SWAP_CARDS, NO_CARD, seat, here);
          CARD_SWAPS[here][seat][there].targetPosition = there;
        }
      }
    }
    for (int position = 0; position < POSITIONS; position++) {
      TAKE_BACKS[position] = new Action(KindCase.TAKE_BACK, NO_CARD, 0, position);
      for (int threat = 0; threat < Threats.COUNT; threat++) {
        FACINGS[threat][position] = new Action(KindCase.FACE_THREAT, NO_CARD, 0, position);
        FACINGS[threat][position].threat = Threats.at(threat);
      }
    }
    for (int index = 0; index < INTIMIDATION_COUNT; index++) {
      INTIMIDATIONS[index] = new Action(KindCase.INTIMIDATE, NO_CARD, 0, 0);
      INTIMIDATIONS[index].character = Character.forNumber(index + 1);
    }
  }

  private final KindCase kind;
  private final int cardIndex;
  private final Card card;
  private final int targetSeat;
  private final int position;
  private Character character;
  private int end;
  private int targetPosition;
  private Threat threat = Threat.THREAT_UNSPECIFIED;

  private Action(KindCase kind, int cardIndex, int targetSeat, int position) {
    this.kind = kind;
    this.cardIndex = cardIndex;
    this.card = cardIndex == NO_CARD ? Card.CARD_UNSPECIFIED : Cards.at(cardIndex);
    this.character = Cards.character(card);
    this.targetSeat = targetSeat;
    this.position = position;
  }

  /** Throws if no game has such a move. */
  public static Action of(Move move) {
    return switch (move.getKindCase()) {
      case PLAY_CARD -> {
        PlayCard play = move.getPlayCard();
        int side = play.getSideValue();
        Checks.require(
            side == Side.SIDE_LEFT_VALUE || side == Side.SIDE_RIGHT_VALUE,
            "a card is played on the left or on the right");
        yield PLAYS[Cards.index(play.getCard())][side == Side.SIDE_LEFT_VALUE ? LEFT : RIGHT];
      }
      case SWAP_HANDS -> HAND_SWAPS[checkedSeat(move.getSwapHands().getTargetSeat())];
      case TAKE_BACK -> TAKE_BACKS[checkedPosition(move.getTakeBack().getPosition())];
      case SWAP_CARDS -> {
        SwapCards swap = move.getSwapCards();
        int here = checkedPosition(swap.getPosition());
        int there = checkedPosition(swap.getTargetPosition());
        yield CARD_SWAPS[here][checkedSeat(swap.getTargetSeat())][there];
      }
      case BURY_CARD -> BURIALS[Cards.index(move.getBuryCard().getCard())];
      case GIVE_CARD -> {
        GiveCard give = move.getGiveCard();
        yield GIFTS[checkedSeat(give.getTargetSeat())][Cards.index(give.getCard())];
      }
      case RETURN_CARD -> RETURNS[Cards.index(move.getReturnCard().getCard())];
      case INTIMIDATE -> {
        int index = move.getIntimidate().getCharacterValue() - 1;
        Checks.require(
            index >= 0 && index < INTIMIDATION_COUNT, "no such character can be intimidated");
        yield INTIMIDATIONS[index];
      }
      case FACE_THREAT -> {
        FaceThreat face = move.getFaceThreat();
        yield FACINGS[Threats.index(face.getThreat())][checkedPosition(face.getPosition())];
      }
      case KIND_NOT_SET -> throw new IllegalArgumentException("a move has no kind");
    };
  }

  public Move toMove() {
    Move.Builder move = Move.newBuilder();
    switch (kind) {
      case PLAY_CARD -> move.setPlayCard(PlayCard.newBuilder().setCard(card).setSide(side()));
      case SWAP_HANDS -> move.setSwapHands(SwapHands.newBuilder().setTargetSeat(targetSeat));
      case TAKE_BACK -> move.setTakeBack(TakeBack.newBuilder().setPosition(position));
      case SWAP_CARDS ->
          move.setSwapCards(
              SwapCards.newBuilder()
                  .setPosition(position)
                  .setTargetSeat(targetSeat)
                  .setTargetPosition(targetPosition));
      case BURY_CARD -> move.setBuryCard(BuryCard.newBuilder().setCard(card));
      case GIVE_CARD ->
          move.setGiveCard(GiveCard.newBuilder().setTargetSeat(targetSeat).setCard(card));
      case RETURN_CARD -> move.setReturnCard(ReturnCard.newBuilder().setCard(card));
      case INTIMIDATE -> move.setIntimidate(Intimidate.newBuilder().setCharacter(character));
      default ->
          move.setFaceThreat(FaceThreat.newBuilder().setThreat(threat).setPosition(position));
    }
    return move.build();
  }

  /** Never KIND_NOT_SET. */
  public KindCase kind() {
    return kind;
  }

  /** The card that is played, buried, given or returned. */
  public Card card() {
    return card;
  }

  /** The one that is intimidated, or the card's. */
  public Character character() {
    return character;
  }

  public Side side() {
    if (kind != KindCase.PLAY_CARD) {
      return Side.SIDE_UNSPECIFIED;
    }
    return end == LEFT ? Side.SIDE_LEFT : Side.SIDE_RIGHT;
  }

  public int targetSeat() {
    return targetSeat;
  }

  /** In the mover's own expedition. For a Rope bridge, the left one of the two cards to lose. */
  public int position() {
    return position;
  }

  public int targetPosition() {
    return targetPosition;
  }

  public Threat threat() {
    return threat;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case PLAY_CARD -> "play " + card + " on " + side();
      case SWAP_HANDS -> "swap hands with seat " + targetSeat;
      case TAKE_BACK -> "take back position " + position;
      case SWAP_CARDS ->
          "swap position %d with position %d of seat %d"
              .formatted(position, targetPosition, targetSeat);
      case BURY_CARD -> "bury " + card;
      case GIVE_CARD -> "give " + card + " to seat " + targetSeat;
      case RETURN_CARD -> "return " + card;
      case INTIMIDATE -> "intimidate " + character;
      default -> "face " + threat + " at position " + position;
    };
  }

  int cardIndex() {
    return cardIndex;
  }

  /** {@link #LEFT} or {@link #RIGHT}. */
  int end() {
    return end;
  }

  private static int checkedSeat(int seat) {
    return within(seat, SEATS, "seat");
  }

  private static int checkedPosition(int position) {
    return within(position, POSITIONS, "position");
  }
}
