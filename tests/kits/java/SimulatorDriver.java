package bot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.MessageLite;
import com.google.protobuf.ProtocolMessageEnum;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ryzykanci.v1.Card;
import ryzykanci.v1.Decision;
import ryzykanci.v1.GameResult;
import ryzykanci.v1.Move;
import ryzykanci.v1.SeatResult;
import ryzykanci.v1.View;
import simulator.Action;
import simulator.Dice;
import simulator.Knowledge;
import simulator.Pile;
import simulator.Scoring;
import simulator.State;

/** Drives the kit's simulator. tests/support/simulators.py describes the commands. */
final class SimulatorDriver {
  private final Dice dice = new Dice(1);
  private State state;
  private Bot bot;

  private record Draws(Iterator<Integer> left) implements RandomGenerator {
    Draws(String text) {
      this(numbers(text).iterator());
    }

    @Override
    public int nextInt(int bound) {
      int draw = left.next();
      if (draw >= bound) {
        throw new AssertionError(draw + " is not below " + bound);
      }
      return draw;
    }

    @Override
    public long nextLong() {
      throw new AssertionError("the rules draw only numbers below a bound");
    }
  }

  public static void main(String[] args) throws IOException {
    var driver = new SimulatorDriver();
    try (var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var output = new PrintWriter(System.out, false, UTF_8)) {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        try {
          output.println(driver.answer(line.split(";", -1)));
        } catch (IllegalArgumentException error) {
          output.println("error " + error.getMessage());
        }
      }
    }
  }

  private String answer(String[] parts) throws IOException {
    return switch (parts[0]) {
      case "new" -> {
        state = new State(Integer.parseInt(parts[1]), cards(parts[2]), new Draws(parts[3]));
        yield shown(state);
      }
      case "apply" -> {
        state.apply(Move.parseFrom(HexFormat.of().parseHex(parts[1])), new Draws(parts[2]));
        yield shown(state);
      }
      case "show" -> shown(state);
      case "view" -> hex(state.view(Integer.parseInt(parts[1])));
      case "result" -> ranked(state.result());
      case "rank" -> {
        var piles = Arrays.stream(parts).skip(2).map(text -> Pile.of(cards(text))).toList();
        yield ranked(Scoring.rank(piles, Set.copyOf(numbers(parts[1]))));
      }
      case "random" ->
          moves(Stream.generate(() -> state.randomMove(dice)).limit(Integer.parseInt(parts[1])));
      case "play_out" -> {
        State copy = state.copy();
        copy.playOutRandomly(Integer.parseInt(parts[1]), dice);
        yield shown(copy);
      }
      case "play_last" -> {
        State copy = state.copy();
        var asked = new AtomicInteger();
        copy.playOut(
            Integer.parseInt(parts[1]), new Draws(parts[2]), (at, move) -> asked.incrementAndGet());
        yield shown(copy);
      }
      case "decide" ->
          decide(Integer.parseInt(parts[1]), Decision.parseFrom(HexFormat.of().parseHex(parts[2])));
      default -> throw new AssertionError("unknown command: " + parts[0]);
    };
  }

  private String decide(int count, Decision decision) {
    if (decision.hasStart()) {
      bot =
          new Bot(decision.getStart()) {
            @Override
            Move choose(View view, List<Move> moves) {
              return moves.get(0);
            }
          };
    }
    decision.getEventsList().forEach(bot::observe);
    Knowledge knowledge = bot.knowledge();
    var said = new StringBuilder(enums(knowledge.deck()));
    for (int seat = 0; seat < bot.seatCount(); seat++) {
      said.append(';').append(enums(knowledge.hand(seat)));
      said.append(';').append(enums(knowledge.treasure(seat).toList()));
    }
    for (int done = 0; done < count; done++) {
      said.append('|').append(shown(bot.sample(decision.getView(), decision.getLegalMovesList())));
    }
    return said.toString();
  }

  private static String shown(State state) {
    List<String> parts = new ArrayList<>();
    int intimidated = state.intimidated().getNumber();
    parts.add(joined(Stream.of(state.round(), state.seat(), state.turnSeat(), intimidated)));
    parts.add(seats(state.seatCount(), state::isActive));
    parts.add(seats(state.seatCount(), state::hasForfeited));
    parts.add(enums(state.threats()));
    parts.add(enums(state.facedThreats()));
    parts.add(enums(state.discardedThreats()));
    parts.add(enums(state.deck()));
    parts.add(enums(state.discards().toList()));
    for (int seat = 0; seat < state.seatCount(); seat++) {
      parts.add(enums(state.hand(seat).toList()));
      parts.add(enums(state.expedition(seat).toList()));
      parts.add(enums(state.treasure(seat).toList()));
    }
    parts.add(moves(state.legalMoves().stream()));
    return String.join(";", parts);
  }

  private static String ranked(GameResult result) {
    return String.join(
        ";",
        result.hasWinner() ? String.valueOf(result.getWinner()) : "",
        joined(result.getSeatsList().stream().map(SeatResult::getPlace)),
        joined(result.getSeatsList().stream().map(SeatResult::getScore)),
        seats(result.getSeatsCount(), seat -> result.getSeats(seat).getDisqualified()));
  }

  private static List<Integer> numbers(String text) {
    return text.isEmpty() ? List.of() : Stream.of(text.split(" ")).map(Integer::valueOf).toList();
  }

  /** As protobuf reads them. */
  private static List<Card> cards(String text) {
    return View.newBuilder().addAllHandValue(numbers(text)).build().getHandList();
  }

  private static String seats(int count, IntPredicate isListed) {
    return joined(IntStream.range(0, count).filter(isListed).boxed());
  }

  private static String enums(List<? extends ProtocolMessageEnum> members) {
    return joined(members.stream().map(ProtocolMessageEnum::getNumber));
  }

  private static String moves(Stream<Action> moves) {
    return joined(moves.map(move -> hex(move.toMove())));
  }

  private static String hex(MessageLite message) {
    return HexFormat.of().formatHex(message.toByteArray());
  }

  private static String joined(Stream<?> things) {
    return things.map(String::valueOf).collect(joining(" "));
  }
}
