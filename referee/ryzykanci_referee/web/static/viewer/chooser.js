// Turns clicks and keys into one of a prompt's moves.

import { cardStrip } from "./board.js";
import { characterIcon, threatIcon } from "./cards.js";
import { el, fill } from "./dom.js";

const ICONS = { threat: threatIcon, character: characterIcon };
const HINT = "Point at a card in your hand, or at a threat, to see what it does.";

export class Chooser {
  /** `area` holds the table and the controls. The chooser fills their `ask`, `tip` and `choices`. */
  constructor(area, desk, send) {
    Object.assign(this, { area, desk, send, prompt: null, picked: null });
    const targetOf = (event) => event.target.closest("[data-target]")?.dataset.target;
    // The second click of a double click would land on the next choice.
    area.addEventListener("click", (event) => event.detail < 2 && this.pick(targetOf(event)));
    area.addEventListener("pointerdown", () => (this.byKeys = false));
    area.addEventListener("pointerover", (event) => this.explain(targetOf(event)));
    area.addEventListener("focusin", (event) => this.explain(targetOf(event)));
    area.addEventListener("keydown", (event) => {
      this.byKeys = true;
      if (event.key === "Escape" && this.picked) this.pick(this.picked);
      if (!targetOf(event) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) this.pick(targetOf(event));
    });
  }

  offer(prompt) {
    this.prompt = prompt;
    this.picked = null;
    this.draw();
  }

  withdraw() {
    this.prompt = this.picked = null;
    this.mark(new Set(), new Set());
    this.explain();
  }

  /** The option that a click on `target` completes. */
  finishedBy(target) {
    const ends = ({ clicks }) => clicks.at(-1) === target && (clicks.length === 1 || clicks[0] === this.picked);
    return this.prompt.options.find(ends);
  }

  pick(target) {
    if (!this.prompt || !target) return;
    const option = this.finishedBy(target);
    if (option) {
      this.send(option.move);
    } else if (this.prompt.options.some(({ clicks }) => clicks[0] === target)) {
      this.picked = this.picked === target ? null : target;
      this.draw();
    } else this.explain(target);
  }

  draw() {
    const { title, asks, options, buttons } = this.prompt;
    const firsts = new Set(options.map(({ clicks }) => clicks[0]));
    const nexts = this.picked ? new Set(options.filter(({ clicks }) => clicks[0] === this.picked).map(({ clicks }) => clicks[1])) : firsts;
    const drawButton = ({ target, label, words, cards }) => {
      const [kind, number] = target.split(":");
      const text = el("span", {}, el("b", {}, label), el("small", {}, words));
      return el("button", { type: "button", class: "rz-button rz-choice", "data-target": target }, ICONS[kind]?.(number), text, cards.length > 0 && cardStrip(cards, "rz-lost"));
    };
    const back = this.picked && buttons.some(({ target }) => target === this.picked);
    fill(this.desk.ask, el("h2", {}, title), el("p", {}, asks[this.picked ? 1 : 0]));
    fill(
      this.desk.choices,
      buttons.filter(({ target }) => nexts.has(target)).map(drawButton),
      back && el("button", { type: "button", class: "rz-button", "data-target": this.picked }, "Back"),
    );
    this.mark(firsts, nexts);
    this.explain();
    if (this.byKeys) (this.desk.choices.querySelector(".rz-open") ?? this.area.querySelector(".rz-open"))?.focus();
  }

  mark(firsts, nexts) {
    const inHand = [...firsts].some((target) => target.startsWith("hand:"));
    for (const element of this.area.querySelectorAll("[data-target]")) {
      const { target } = element.dataset;
      const live = firsts.has(target) || nexts.has(target);
      const barred = inHand && !live && target.startsWith("hand:");
      element.classList.toggle("rz-open", nexts.has(target));
      element.classList.toggle("rz-picked", target === this.picked);
      element.classList.toggle("rz-barred", barred);
      if (element.tagName === "BUTTON") continue;
      const attributes = {
        role: (live || barred) && "button",
        tabindex: (live || barred) && "0",
        "aria-disabled": barred && "true",
        "aria-pressed": target === this.picked && "true",
        "aria-description": this.prompt?.tips[target],
      };
      for (const [name, value] of Object.entries(attributes)) {
        if (value) element.setAttribute(name, value);
        else element.removeAttribute(name);
      }
    }
  }

  /** Says what a target does, and crosses out the cards that it would cost. */
  explain(target) {
    const { tips = {}, dooms = {} } = this.prompt ?? {};
    fill(this.desk.tip, tips[target] ?? tips[this.picked] ?? (this.prompt && HINT));
    for (const element of this.area.querySelectorAll(".rz-row [data-target]")) {
      element.classList.toggle("rz-doomed", dooms[target]?.includes(element.dataset.target) ?? false);
    }
  }
}
