// A game against bots. The server says what may be clicked, and what each click means.

import { drawBoard } from "./board.js";
import { Chooser } from "./chooser.js";
import { el, fill } from "./dom.js";
import { drawEnding } from "./ending.js";
import { caption, journalEntry, journalPanel, markEntry } from "./journal.js";

const POLL_MS = 300;
const RETRY_MS = 3000;
const STEP_MS = 1000;
const THREAT_MS = 2400;

class Play {
  constructor(root) {
    this.links = root.dataset;
    this.steps = [];
    this.shown = 0;
    this.stage = el("div", { class: "rz-stage" });
    this.caption = el("p", { class: "rz-caption" });
    this.recap = el("p", { class: "rz-recap" });
    this.ask = el("div", { class: "rz-ask", "aria-live": "polite" });
    this.choices = el("div", { class: "rz-choices" });
    this.tip = el("p", { class: "rz-tip" });
    this.alerts = el("div", { class: "rz-alerts", role: "alert" });
    this.journal = el("ol", { tabindex: 0, role: "log", "aria-label": "Steps" });
    this.desk = el("div", { class: "rz-desk" }, this.alerts, this.recap, this.ask, this.tip, this.choices);
    const rules = el("button", { type: "button", class: "rz-button", click: () => document.getElementById("rz-rules").showModal() }, "Rules");
    const main = el("div", { class: "rz-main" }, this.stage, this.desk);
    fill(root, el("div", { class: "rz-layout" }, main, journalPanel(this.journal, rules)));
    this.root = root;
    this.chooser = new Chooser(main, this, (move) => this.send(move));
    // Another tab may have made moves.
    addEventListener("focus", () => this.sight?.status === "choosing" && this.sync());
    this.sync();
  }

  send(move) {
    this.sending = true;
    this.say("waiting", el("p", { class: "rz-thinking" }, "…"));
    return this.sync("/moves", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ turn: this.sight.turn, move }),
    });
  }

  /** Only the latest request counts, so a late answer cannot bring back an older state. */
  async sync(path = "", options = {}) {
    if (this.sending && !path) return;
    clearTimeout(this.pollTimer);
    const ticket = (this.ticket = {});
    const since = this.steps.length;
    let response, body;
    try {
      response = await fetch(`${this.links.tableUrl}${path}?since=${since}`, options);
      body = await response.json();
    } catch {
      body = null;
    }
    if (ticket !== this.ticket) return;
    this.sending = false;
    if (body && response.ok) this.take(body);
    else if (response?.status === 409) this.sync();
    else if (!body || response.status >= 500 || response.status === 429) {
      this.warn(["The server does not answer. Trying again…"]);
      this.pollTimer = setTimeout(() => this.sync(), RETRY_MS);
    } else this.giveUp(body.detail);
  }

  take(sight) {
    const first = !this.sight;
    const same = sight.status === this.sight?.status && sight.turn === this.sight.turn;
    this.sight = sight;
    this.steps.push(...sight.steps);
    this.warn([...sight.forfeits, sight.status === "waiting" && sight.trouble].filter(Boolean));
    if (sight.status === "waiting") this.pollTimer = setTimeout(() => this.sync(), sight.trouble ? RETRY_MS : POLL_MS);
    if (same && (sight.status !== "choosing" || this.chooser.prompt)) return;
    if (first) this.skip();
    else if (!this.stepTimer) this.next();
  }

  /** Shows one more step. Each stays up long enough to be read, unless a choice follows it. */
  next() {
    this.stepTimer = null;
    if (this.shown === this.steps.length) return this.settle();
    this.showUpTo(this.shown + 1);
    if (this.shown === this.steps.length && this.sight.status === "choosing") return this.settle();
    const { told, places } = this.steps[this.shown - 1];
    const skip = el("button", { type: "button", class: "rz-button", click: () => this.skip() }, "Skip ahead");
    this.say("waiting", fill(this.caption, caption(told)), skip);
    this.stepTimer = setTimeout(() => this.next(), places[told.actor]?.threat ? THREAT_MS : STEP_MS);
  }

  skip() {
    clearTimeout(this.stepTimer);
    this.stepTimer = null;
    this.showUpTo(this.steps.length);
    this.settle();
  }

  showUpTo(count) {
    this.journal.append(...this.steps.slice(this.shown, count).map(({ told }) => journalEntry(told)));
    this.shown = count;
    fill(this.stage, drawBoard(this.sight, this.steps[count - 1], this.sight.seat));
    markEntry(this.journal, count - 1);
  }

  /** Every step has been shown. */
  settle() {
    const { status, prompt, ending, seat, trouble } = this.sight;
    if (status === "choosing") {
      const { told } = this.steps.at(-1);
      this.say(status, []);
      fill(this.recap, told.actor !== seat && told.lines[0]);
      for (const place of this.stage.querySelectorAll(".rz-place")) place.classList.toggle("rz-acting", place.dataset.seat === String(seat));
      this.chooser.offer(prompt);
      this.uncover(this.stage.querySelector(".rz-acting"));
    } else if (status === "waiting") this.say(status, el("p", { class: "rz-thinking" }, "The bots are thinking…"));
    else if (status === "abandoned") this.giveUp(trouble);
    else {
      const words = ending.finishers.find((finisher) => finisher.seat === seat).why;
      const title = ending.winner === seat ? "You win!" : ending.winner === null ? "Nobody wins" : "You lose this one";
      fill(this.stage, drawEnding(this.sight));
      this.say(status, [el("h2", {}, title), el("p", {}, words)], [
        el("a", { class: "rz-button rz-primary", href: this.links.againUrl }, "Play again"),
        el("a", { class: "rz-button", href: this.links.replayUrl }, "Step through the replay"),
      ]);
    }
    markEntry(this.journal, this.shown - 1);
  }

  /** On a small screen, the controls may cover the element. */
  uncover(element) {
    const hidden = element.getBoundingClientRect().bottom - this.desk.getBoundingClientRect().top;
    if (hidden > 0) this.desk.parentElement.scrollIntoView({ block: "end" });
  }

  say(status, words, choices = []) {
    this.chooser.withdraw();
    this.root.dataset.status = status;
    fill(this.recap);
    fill(this.ask, words);
    fill(this.choices, choices);
  }

  giveUp(why) {
    clearTimeout(this.stepTimer);
    const again = el("a", { class: "rz-button rz-primary", href: this.links.againUrl }, "Start a new game");
    this.say("abandoned", [el("h2", {}, "This game cannot continue"), el("p", {}, why)], again);
  }

  warn(lines) {
    if (this.alerts.textContent !== lines.join("")) fill(this.alerts, lines.map((line) => el("p", {}, line)));
  }
}

new Play(document.querySelector("[data-play]"));
