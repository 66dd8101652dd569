// A game's review: the chart of each seat's chance to win, and the list of mistakes.

import { counted, el, fill, refill } from "./dom.js";
import { nameTag } from "./names.js";

const SVG = "http://www.w3.org/2000/svg";
/** Only the costliest are marked, or they would hide the lines. The list has them all. */
const MOST_MARKS = 10;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

const percent = (share) => `${Math.round(100 * share)}%`;

/** A line is a list of [step, chance]. A chance holds until the next. */
const chanceAt = (line, at) => line.findLast(([step]) => step <= at)[1];

/** The page's security policy forbids style attributes, but not this. */
function placed(element, left, top = null) {
  element.style.left = `${100 * left}%`;
  if (top !== null) element.style.top = `${100 * top}%`;
  return element;
}

export class ReviewPanel {
  /** `rounds` are the steps of the deals, and then the last step. `go` shows a step, and `visit` also scrolls to the table. */
  constructor({ review, names }, rounds, go, visit) {
    Object.assign(this, { review, names, rounds, go, visit, last: rounds.at(-1), mistakes: [] });
    this.element = el("section", { class: "rz-review", "aria-label": "Review" });
  }

  /** With all hands shown, each line is what its own seat could know. One seat's view has only its own knowledge. */
  setView(viewer) {
    const { charts, mistakes, seats, legend } = this.review;
    this.lines = this.names.map((_, seat) =>
      charts.find((chart) => chart.seat === (viewer ?? seat)).points.map(([step, ...wins]) => [step, wins[seat]]),
    );
    this.mistakes = mistakes.filter((mistake) => viewer === null || mistake.seat === viewer);
    this.chances = this.names.map(() => el("b"));
    this.cursor = el("i", { class: "rz-cursor" });
    const judged = seats.filter((seat) => viewer === null || seat === viewer);
    const whose = judged.length === this.names.length ? "" : ` by ${judged.map((seat) => this.names[seat]).join(", ")}`;
    refill(
      this.element,
      el(
        "header",
        {},
        el("h2", {}, "Chance to win"),
        el("small", {}, viewer === null ? "Each line is from what that seat could know, so they need not add up to 100%." : `From what ${this.names[viewer]} could know.`),
      ),
      el("ul", { class: "rz-lines" }, this.names.map((name, seat) => el("li", {}, this.sample(seat), nameTag(name), this.chances[seat]))),
      this.chart(),
      el("h2", {}, judged.length ? `${counted(this.mistakes.length, "mistake")}${whose}` : `The moves of ${this.names[viewer]} were not judged`),
      this.mistakes.length > 0 && [el("ol", { class: "rz-mistakes" }, this.mistakes.map((mistake, index) => this.entry(mistake, index))), el("small", {}, legend)],
    );
  }

  sample(seat) {
    return svg("svg", { viewBox: "0 0 36 8", "aria-hidden": true }, svg("path", { class: `rz-line rz-seat-${seat}`, d: "M0 4H36" }));
  }

  chart() {
    const { last } = this;
    const path = (line) => line.map(([step, chance], index) => `${index ? "L" : "M"}${step} ${1 - chance}`).join("");
    const grid = [0, 0.5, 1].map((y) => `M0 ${y}H${last}`).join("") + this.rounds.map((step) => `M${step} 0V1`).join("");
    const drawing = svg(
      "svg",
      { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", role: "img", "aria-label": "Each seat's chance to win through the game. The list above gives the numbers at this step." },
      svg("path", { class: "rz-grid", d: grid }),
      this.lines.map((line, seat) => svg("path", { class: `rz-line rz-seat-${seat}`, d: `${path(line)}H${last}` })),
    );
    drawing.addEventListener("click", (event) => {
      const { left, width } = drawing.getBoundingClientRect();
      this.go(Math.round(((event.clientX - left) / width) * last));
    });
    return el(
      "div",
      { class: "rz-chart" },
      [1, 0.5, 0].map((share) => placed(el("small", { class: "rz-share", "aria-hidden": true }, percent(share)), 0, 1 - share)),
      this.rounds.slice(0, -1).map((step, index) => placed(el("small", { class: "rz-when", "aria-hidden": true }, `Round ${index + 1}`), step / last)),
      drawing,
      this.cursor,
      this.mistakes.slice(0, MOST_MARKS).map((mistake, index) => this.mark(mistake, index)),
    );
  }

  mark({ step, seat, cost, played }, index) {
    const label = `Mistake ${index + 1}, cost ${cost}: ${this.names[seat]} chose to ${played}`;
    const attributes = { type: "button", class: `rz-rank rz-mark rz-seat-${seat}`, "aria-label": label, title: label };
    const button = el("button", { ...attributes, "data-step": step, "data-key": `mark ${step}`, click: () => this.go(step) }, index + 1);
    button.style.setProperty("--rz-layer", MOST_MARKS - index);
    return placed(button, step / this.last, 1 - chanceAt(this.lines[seat], step));
  }

  entry({ step, seat, round, cost, played, better, effect }, index) {
    return el(
      "li",
      {},
      el(
        "button",
        { type: "button", "data-step": step, "data-key": `mistake ${step}`, click: () => this.visit(step) },
        el("b", { class: `rz-rank rz-seat-${seat}` }, index + 1),
        el(
          "span",
          {},
          el("b", {}, `${this.names[seat]}, round ${round}: cost ${cost}`),
          el("span", {}, `Played: ${played}.`),
          el("span", {}, `Better: ${better}.`),
          el("small", {}, effect),
        ),
      ),
    );
  }

  show(at) {
    placed(this.cursor, at / this.last);
    this.lines.forEach((line, seat) => fill(this.chances[seat], percent(chanceAt(line, at))));
    for (const button of this.element.querySelectorAll("[data-step]")) button.ariaCurrent = Number(button.dataset.step) === at ? "step" : null;
  }

  /** What to say beside a step's caption. */
  verdict(at) {
    const mistake = this.mistakes.find(({ step }) => step === at);
    return mistake && el("span", { class: "rz-verdict" }, el("b", {}, `Mistake, cost ${mistake.cost}.`), ` Better: ${mistake.better}.`);
  }

  /** The step of the next mistake in this direction, 1 or -1, or `at` if there is none. */
  nextMistake(at, direction) {
    const steps = this.mistakes.map(({ step }) => step).filter((step) => direction * (step - at) > 0);
    return steps.sort((a, b) => direction * (a - b))[0] ?? at;
  }
}
