package bot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import ryzykanci.v1.Card;
import ryzykanci.v1.FaceThreat;
import ryzykanci.v1.GameStart;
import ryzykanci.v1.Move;
import ryzykanci.v1.Player;
import ryzykanci.v1.Threat;
import ryzykanci.v1.View;

class StrategyTest {
  @Test
  void facesTheThreatThatSparesItsGems() {
    Strategy strategy = new Strategy(GameStart.newBuilder().setSeat(0).setSeatCount(2).build());
    List<Card> row = List.of(Card.CARD_GUIDE_THREE_GEMS, Card.CARD_REPORTER_RING);
    View view =
        View.newBuilder()
            .setSeat(0)
            .addPlayers(Player.newBuilder().addAllExpedition(row).setActive(true))
            .addPlayers(Player.newBuilder().setActive(true))
            .build();
    List<Move> moves = List.of(face(Threat.THREAT_VOLCANO), face(Threat.THREAT_NATIVE));

    assertEquals(face(Threat.THREAT_VOLCANO), strategy.choose(view, moves));
  }

  private static Move face(Threat threat) {
    return Move.newBuilder().setFaceThreat(FaceThreat.newBuilder().setThreat(threat)).build();
  }
}
