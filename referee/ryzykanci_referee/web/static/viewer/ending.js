// The final scoring.

import { cardStrip } from "./board.js";
import { classes, el } from "./dom.js";

const ORDINALS = ["", "1st", "2nd", "3rd", "4th", "5th"];

export function drawEnding({ names, ending }, you = null) {
  const drawHeap = ({ cards, words, points }) =>
    el("li", {}, cardStrip(cards), el("small", {}, el("b", {}, `+${points}`), ` ${words}`));
  const drawFinisher = ({ seat, place, score, why, heaps }) =>
    el(
      "section",
      { class: classes("rz-finisher", seat === ending.winner && "rz-acting") },
      el(
        "div",
        { class: "rz-who" },
        el("span", { class: "rz-score" }, score),
        el("span", {}, el("b", {}, `${ORDINALS[place]} · ${names[seat]}`, seat === you && " (you)"), el("small", {}, why)),
      ),
      el("ul", { class: "rz-heaps" }, heaps.map(drawHeap)),
    );
  return el(
    "div",
    { class: "rz-board rz-ending" },
    el("h2", { class: "rz-round" }, ending.verdict),
    ending.finishers.map(drawFinisher),
  );
}
