// Your bot. Edit `choose`.
//
// A move's `kind` is "playCard", "swapHands", "takeBack", "swapCards", "buryCard", "giveCard",
// "returnCard", "intimidate" or "faceThreat". Helpers: characterOf(card), symbolOf(card),
// score(pile), outcomes(threat, row), without(pile, cards) and nameOf(Card, card). To remember
// things, add fields and override onStart(), onEvent(event) and onEnd(result). this.timeLeftMs
// has the time left for this move. To look ahead, see "The simulator" in README.md.

import {
  Bot,
  type Card,
  type Move,
  outcomes,
  Side,
  score,
  type Threat,
  type View,
  without,
} from "./kit/index.js";

/** Each game gets an object of its own. */
export class Strategy extends Bot {
  private bestHope = 0;

  /** Return one of `moves`: two or more, all of one kind. */
  override choose(view: View, moves: Move[]): Move {
    const values = moves.map((move) => value(view, move));
    const best = Math.max(...values);
    if (best > this.bestHope) {
      this.bestHope = best;
      this.note(`now hoping for ${best.toFixed(1)} points`);
    }
    return this.random.choice(moves.filter((_, i) => values[i] === best));
  }
}

/** Our score if the round ended after this move. Characters' effects are left to chance. */
function value(view: View, move: Move): number {
  const row = view.players[view.seat].expedition;
  switch (move.kind) {
    case "faceThreat":
      return scoreAfter(view, row, move.threat, move.position);
    case "playCard": {
      const longer = move.side === Side.LEFT ? [move.card, ...row] : [...row, move.card];
      return Math.max(...view.threats.map((threat) => scoreAfter(view, longer, threat)));
    }
    default:
      return 0;
  }
}

/** Our mean score after facing a threat with this row. */
function scoreAfter(view: View, row: Card[], threat: Threat, position = 0): number {
  const losses = outcomes(threat, row, position);
  const scores = losses.map((lost) => score([...view.treasure, ...without(row, lost)]));
  return scores.reduce((a, b) => a + b) / scores.length;
}
