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
  void leavesAnOpponentTheThreatThatHurts() {
    Strategy strategy = new Strategy(GameStart.newBuilder().setSeatCount(2).build(), 200);
    View view =
        View.newBuilder()
            .setSeat(0)
            .setRound(3)
            .addPlayers(Player.newBuilder().setActive(true))
            .addPlayers(
                Player.newBuilder()
                    .addExpedition(Card.CARD_GUIDE_THREE_GEMS)
                    .setHandSize(1)
                    .setActive(true))
            .addThreats(Threat.THREAT_JAGUAR)
            .addThreats(Threat.THREAT_NATIVE)
            .build();
    List<Move> moves = List.of(face(Threat.THREAT_NATIVE), face(Threat.THREAT_JAGUAR));

    assertEquals(face(Threat.THREAT_JAGUAR), strategy.choose(view, moves));
  }

  private static Move face(Threat threat) {
    return Move.newBuilder().setFaceThreat(FaceThreat.newBuilder().setThreat(threat)).build();
  }
}
