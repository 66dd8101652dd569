package bot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.TextFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import ryzykanci.v1.Answer;
import ryzykanci.v1.Answers;
import ryzykanci.v1.Decision;
import ryzykanci.v1.Event;
import ryzykanci.v1.GameOver;
import ryzykanci.v1.GameStart;
import ryzykanci.v1.Move;
import ryzykanci.v1.RefereeMessage;

/** The games under way on one stream: turns batches of decisions into calls on one Bot a game. */
final class Games {
  private static final int TEXT_LIMIT = 1000;

  private final Function<GameStart, Bot> newBot;
  private final Map<Integer, Bot> bots = new HashMap<>();

  Games(Function<GameStart, Bot> newBot) {
    this.newBot = newBot;
  }

  Answers answer(RefereeMessage message) {
    long shareNanos = Duration.ofMillis(message.getTimePerDecisionMs()).toNanos();
    for (GameOver over : message.getFinishedList()) {
      finish(over, System.nanoTime() + shareNanos);
    }
    Answers.Builder answers = Answers.newBuilder();
    for (Decision decision : message.getDecisionsList()) {
      long started = System.nanoTime();
      Answer.Builder answer = decide(decision, started + shareNanos);
      answers.addAnswers(answer.setMicroseconds((int) ((System.nanoTime() - started) / 1000)));
    }
    return answers.build();
  }

  private Answer.Builder decide(Decision decision, long deadlineNanos) {
    int gameId = decision.getGameId();
    Answer.Builder answer = Answer.newBuilder().setGameId(gameId);
    try {
      if (decision.hasStart()) {
        bots.put(gameId, newBot.apply(decision.getStart()));
      }
      Bot bot = bots.get(gameId);
      bot.setDeadline(deadlineNanos);
      if (decision.hasStart()) {
        bot.onStart();
      }
      tell(bot, decision.getEventsList());
      answer.setMoveIndex(choose(bot, decision)).setNote(sendable(bot.takeNotes()));
    } catch (Throwable error) { // A failed assertion or a stack overflow also costs only one game.
      bots.remove(gameId);
      error.printStackTrace();
      answer.setError(sendable(error.toString()));
    }
    return answer;
  }

  private void finish(GameOver over, long deadlineNanos) {
    Bot bot = bots.remove(over.getGameId());
    if (bot == null) {
      return;
    }
    try {
      bot.setDeadline(deadlineNanos);
      tell(bot, over.getEventsList());
      bot.onEnd(over.getResult());
    } catch (Throwable error) {
      error.printStackTrace();
    }
  }

  private static void tell(Bot bot, List<Event> events) {
    for (Event event : events) {
      if (event.getKindCase() != Event.KindCase.KIND_NOT_SET) {
        bot.observe(event);
        bot.onEvent(event);
      }
    }
  }

  private static int choose(Bot bot, Decision decision) {
    List<Move> moves = decision.getLegalMovesList();
    Move move = bot.choose(decision.getView(), new ArrayList<>(moves));
    int index = moves.indexOf(move);
    if (index < 0) {
      List<String> legal = moves.stream().map(Games::describe).toList();
      throw new IllegalStateException(
          "choose returned " + describe(move) + ", and must return one of " + legal);
    }
    return index;
  }

  private static String describe(Move move) {
    return move == null
        ? "null"
        : TextFormat.printer().emittingSingleLine(true).printToString(move).strip();
  }

  /** Cuts text to what the referee keeps, and replaces lone surrogates, which UTF-8 cannot hold. */
  private static String sendable(String text) {
    int length = Math.min(TEXT_LIMIT, text.codePointCount(0, text.length()));
    return new String(text.substring(0, text.offsetByCodePoints(0, length)).getBytes(UTF_8), UTF_8);
  }
}
