// The final scoring.

import { cardStrip, scoreCoin } from "./board.js";
import { classes, el } from "./dom.js";
import { nameTag } from "./names.js";

const ORDINALS = ["", "1st", "2nd", "3rd", "4th", "5th"];

export function drawEnding({ names, ending }) {
  const drawHeap = ({ cards, words, points }) =>
    el("li", {}, cardStrip(cards), el("small", {}, `${words} = `, el("b", {}, points)));
  const drawFinisher = ({ seat, place, score, why, heaps }) =>
    el(
      "section",
      { class: classes("rz-finisher", seat === ending.winner && "rz-acting") },
      el(
        "div",
        { class: "rz-who" },
        scoreCoin(score),
        el("span", {}, el("span", { class: "rz-placing" }, el("b", {}, `${ORDINALS[place]} · `), nameTag(names[seat])), el("small", {}, why)),
      ),
      el("ul", { class: "rz-heaps" }, heaps.map(drawHeap)),
    );
  return el(
    "div",
    { class: "rz-board rz-ending" },
    el("h2", { class: "rz-round" }, ending.verdict),
    ending.finishers.map(drawFinisher),
    el("small", { class: "rz-legend" }, ending.legend),
  );
}
