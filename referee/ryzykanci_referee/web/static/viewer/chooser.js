// Turns clicks and keys into one of a prompt's moves.

import { cardStrip } from "./board.js";
import { characterIcon, threatIcon } from "./cards.js";
import { el, fill } from "./dom.js";
import { nameTag } from "./names.js";

const ICONS = { threat: threatIcon, character: characterIcon };
const HINT = `${matchMedia("(pointer: coarse)").matches ? "Tap" : "Point at"} a card or a threat to see what it does.`;

export class Chooser {
  /** `area` holds the table and the controls. The chooser fills the desk's `recap`, `ask`, `tip` and `choices`, and calls its `frame`. */
  constructor(area, desk, send) {
    Object.assign(this, { area, desk, send, prompt: null, picked: null, tapped: null });
    const targetOf = (event) => event.target.closest("[data-target]")?.dataset.target;
    area.addEventListener("click", (event) => {
      // A button says what it does. A card does not, and a finger cannot point at it to find out.
      const unseen = this.device !== "mouse" && this.device !== "keys" && !event.target.closest("button, .rz-end");
      // The second click of a double click would land on the next choice.
      if (event.detail < 2) this.pick(targetOf(event), unseen);
    });
    area.addEventListener("pointerdown", (event) => (this.device = event.pointerType));
    // A tap is explained only when it is over. Or else the tip could move a button from under the finger.
    area.addEventListener("pointerover", (event) => event.pointerType !== "touch" && this.explain(targetOf(event)));
    area.addEventListener("focusin", (event) => {
      if (this.device === "touch") return;
      this.explain(targetOf(event));
      if (this.device !== "keys" || !targetOf(event)) return;
      // A long tip makes the controls taller, and the threats may cover a seat.
      this.desk.frame();
      event.target.scrollIntoView({ block: "nearest" });
    });
    area.addEventListener("keydown", (event) => {
      this.device = "keys";
      if (event.key === "Escape" && (this.tapped || this.picked)) this.undo();
      if (!targetOf(event) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) this.pick(targetOf(event));
    });
  }

  offer(prompt) {
    this.prompt = prompt;
    this.picked = this.tapped = null;
    this.draw();
  }

  /** Moves the focus for someone who plays by keyboard, unless they have left the table. */
  lead(element) {
    const free = document.activeElement === document.body || this.area.contains(document.activeElement);
    if (this.device === "keys" && free) element?.focus({ preventScroll: true });
  }

  withdraw() {
    this.prompt = this.picked = this.tapped = null;
    this.mark(new Set(), new Set());
    this.explain();
  }

  /** The option that a click on `target` completes. */
  finishedBy(target) {
    const ends = ({ clicks }) => clicks.at(-1) === target && (clicks.length === 1 || clicks[0] === this.picked);
    return this.prompt.options.find(ends);
  }

  /** If the target is `unseen`, it makes a move only the second time. */
  pick(target, unseen = false) {
    if (!this.prompt || !target) return;
    const option = this.finishedBy(target);
    if (option && (!unseen || target === this.tapped)) return this.send(option.move);
    if (option) this.tapped = target;
    else if (this.prompt.options.some(({ clicks }) => clicks[0] === target)) {
      this.picked = this.picked === target ? null : target;
      this.tapped = null;
    } else if (this.device === "keys") return;
    else this.tapped = null;
    this.draw(target);
  }

  undo() {
    if (this.tapped) this.tapped = null;
    else this.picked = null;
    this.draw();
  }

  draw(explained = null) {
    const { title, asks, confirm, options, buttons } = this.prompt;
    const firsts = new Set(options.map(({ clicks }) => clicks[0]));
    const nexts = this.picked ? new Set(options.filter(({ clicks }) => clicks[0] === this.picked).map(({ clicks }) => clicks[1])) : firsts;
    const drawButton = ({ target, label, words, cards }) => {
      const [kind, number] = target.split(":");
      const text = el("span", {}, kind === "seat" ? nameTag(label) : el("b", {}, label), " ", el("small", {}, words));
      return el("button", { type: "button", class: "rz-button rz-choice", "data-target": target }, ICONS[kind]?.(number), text, cards.length > 0 && cardStrip(cards, "rz-lost"));
    };
    const back = this.tapped || buttons.some(({ target }) => target === this.picked);
    if (this.picked || this.tapped) fill(this.desk.recap);
    fill(this.desk.ask, el("h2", {}, title), !this.tapped && el("p", {}, asks[this.picked ? 1 : 0]));
    fill(
      this.desk.choices,
      this.tapped
        ? el("button", { type: "button", class: "rz-button rz-primary", "data-target": this.tapped }, confirm)
        : buttons.filter(({ target }) => nexts.has(target)).map(drawButton),
      back && el("button", { type: "button", class: "rz-button", click: () => this.undo() }, "Back"),
    );
    this.mark(firsts, nexts);
    this.explain(explained);
    this.desk.frame();
    this.lead(this.desk.choices.querySelector(".rz-open") ?? this.area.querySelector(".rz-open"));
  }

  mark(firsts, nexts) {
    const inHand = [...firsts].some((target) => target.startsWith("hand:"));
    for (const element of this.area.querySelectorAll("[data-target]")) {
      const { target } = element.dataset;
      const live = firsts.has(target) || nexts.has(target);
      const barred = inHand && !live && target.startsWith("hand:");
      const chosen = target === this.picked || target === this.tapped;
      // The focus shows a tip, so a threat takes it even when it cannot be chosen.
      const reachable = live || barred || (target.startsWith("threat:") && Boolean(this.prompt?.tips[target]));
      element.classList.toggle("rz-open", nexts.has(target));
      element.classList.toggle("rz-picked", chosen && element.tagName !== "BUTTON");
      element.classList.toggle("rz-barred", barred);
      if (element.tagName === "BUTTON") continue;
      const attributes = {
        role: reachable && "button",
        tabindex: reachable && "0",
        "aria-disabled": barred && "true",
        "aria-pressed": chosen && "true",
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
    target = this.tapped ?? target;
    // Buttons explain themselves, so beside them only a selected card or tile has a tip.
    const wanted = this.tapped || this.picked?.startsWith("hand:") || !this.desk.choices.hasChildNodes();
    fill(this.desk.tip, this.prompt && wanted && (tips[target] ?? tips[this.picked] ?? HINT));
    for (const element of this.area.querySelectorAll(".rz-row [data-target]")) {
      element.classList.toggle("rz-doomed", dooms[target]?.includes(element.dataset.target) ?? false);
    }
  }
}
