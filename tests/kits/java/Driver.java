package bot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Threat;

/** Answers the test vectors with the kit's own functions. */
final class Driver {
  public static void main(String[] args) {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    input.lines().map(line -> answer(line.split(" "))).forEach(System.out::println);
  }

  private static String answer(String[] words) {
    return switch (words[0]) {
      case "card" -> {
        Card card = cards(words, 1).get(0);
        yield Rules.character(card).getNumber() + " " + Rules.symbol(card).getNumber();
      }
      case "score" -> String.valueOf(Rules.score(cards(words, 1)));
      case "outcomes" -> {
        Threat threat = Threat.forNumber(Integer.parseInt(words[1]));
        var outcomes = Rules.outcomes(threat, cards(words, 3), Integer.parseInt(words[2]));
        yield outcomes.stream().map(Driver::numbers).collect(joining("|"));
      }
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private static List<Card> cards(String[] words, int from) {
    return Arrays.stream(words).skip(from).map(Integer::parseInt).map(Card::forNumber).toList();
  }

  private static String numbers(List<Card> cards) {
    return cards.stream().map(card -> String.valueOf(card.getNumber())).collect(joining(" "));
  }
}
