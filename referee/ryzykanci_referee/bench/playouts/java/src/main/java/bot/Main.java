package bot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import simulator.Cards;
import simulator.Dice;
import simulator.State;

/** Times the simulator. bench/simulators.py says what it reads and prints. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    Dice dice = new Dice(1);
    State[] starts = new State[100];
    Arrays.setAll(starts, index -> new State(4, Cards.standardDeck(), dice));
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      int playouts = Integer.parseInt(line.strip());
      long started = System.nanoTime();
      long cards = 0;
      for (int done = 0; done < playouts; done++) {
        cards += playOut(starts[done % starts.length], dice);
      }
      System.out.println((System.nanoTime() - started) / 1e9 + " " + cards);
      System.out.flush();
    }
  }

  /** A method of its own, so that what one line has compiled serves the next. */
  private static int playOut(State start, Dice dice) {
    State state = start.copy();
    state.playOutRandomly(1, dice);
    return state.treasure(0).size();
  }
}
