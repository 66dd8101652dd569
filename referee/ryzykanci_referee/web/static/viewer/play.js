// A game against bots. The server says what may be clicked, and what each click means.

import { drawBoard } from "./board.js";
import { Chooser } from "./chooser.js";
import { Connection } from "./connection.js";
import { el, fill, refill, signInLink } from "./dom.js";
import { drawEnding } from "./ending.js";
import { caption, journalEntry, journalPanel, markEntry } from "./journal.js";

const POLL_MS = 300;
const TROUBLE_POLL_MS = 3000;
const STEP_MS = 1000;
const THREAT_MS = 2400;
/** Between "Skip ahead" and a choice. Or else a press that comes a moment late would make a move. */
const GAP_MS = 500;

class Play {
  constructor(root) {
    this.links = root.dataset;
    this.steps = [];
    this.shown = 0;
    this.stage = el("div", { class: "rz-stage" });
    this.caption = el("p", { class: "rz-caption" });
    this.recap = el("p", { class: "rz-recap" });
    this.ask = el("div", { class: "rz-ask", "aria-live": "polite", tabindex: -1 });
    this.choices = el("div", { class: "rz-choices" });
    this.tip = el("p", { class: "rz-tip" });
    this.alerts = el("div", { class: "rz-alerts", role: "alert" });
    this.journal = el("ol", { tabindex: 0, "aria-label": "Steps" });
    this.skipButton = el("button", { type: "button", class: "rz-button", click: () => this.skip() }, "Skip ahead");
    this.desk = el("div", { class: "rz-desk" }, this.alerts, this.recap, this.ask, this.tip, this.choices);
    this.main = el("div", { class: "rz-main" }, this.stage, this.desk);
    const rules = el("button", { type: "button", class: "rz-button", click: () => document.getElementById("rz-rules").showModal() }, "Rules");
    fill(root, el("div", { class: "rz-layout" }, this.main, journalPanel(this.journal, rules, "log")));
    this.root = root;
    this.chooser = new Chooser(this.main, this, (move) => this.send(move));
    this.connection = new Connection(this.links.tableUrl, () => this.warn(["The server does not answer. Trying again…"]));
    // In another tab, the player may have made moves or signed in.
    addEventListener("focus", () => ["choosing", "signed-out"].includes(root.dataset.status) && this.sync());
    this.sync();
  }

  send(move) {
    this.say("waiting", el("p", { class: "rz-thinking" }, "Sending your move…"));
    this.frame();
    this.hear(this.connection.move(this.sight.turn, move, this.steps.length));
  }

  sync() {
    this.hear(this.connection.look(this.steps.length));
  }

  async hear(request) {
    clearTimeout(this.pollTimer);
    const answer = await request;
    if (!answer) return;
    if (answer.status === 200) this.take(answer.body);
    else if (answer.status === 409) this.sync();
    else if (answer.status === 401) this.stop("signed-out", "You are signed out", "Your game is safe. Sign in to continue it.", signInLink());
    else this.giveUp(answer.body.detail);
  }

  take(sight) {
    const first = !this.sight;
    const same = sight.status === this.sight?.status && sight.turn === this.sight.turn && sight.status === this.root.dataset.status;
    this.sight = sight;
    this.steps.push(...sight.steps);
    this.warn([...sight.forfeits, sight.status === "waiting" && sight.trouble].filter(Boolean));
    if (sight.status === "waiting") this.pollTimer = setTimeout(() => this.sync(), sight.trouble ? TROUBLE_POLL_MS : POLL_MS);
    if (first) this.skip();
    else if (!same && !this.stepTimer) this.next();
  }

  /** Shows one more step. Each stays up long enough to be read, unless a choice follows it. */
  next() {
    this.stepTimer = null;
    if (this.shown < this.steps.length) {
      this.showUpTo(this.shown + 1);
      const { told, places } = this.steps[this.shown - 1];
      fill(this.caption, caption(told));
      if (this.shown < this.steps.length || this.sight.status !== "choosing") {
        this.say("waiting", this.caption, this.skipButton);
        return this.nextIn(places[told.actor]?.threat ? THREAT_MS : STEP_MS);
      }
    }
    if (!this.skipButton.isConnected) return this.settle();
    this.say("waiting", this.caption);
    this.nextIn(GAP_MS);
  }

  nextIn(ms) {
    this.stepTimer = setTimeout(() => this.next(), ms);
  }

  stopSteps() {
    clearTimeout(this.stepTimer);
    this.stepTimer = null;
  }

  skip() {
    this.stopSteps();
    this.showUpTo(this.steps.length);
    this.settle();
  }

  showUpTo(count) {
    this.journal.append(...this.steps.slice(this.shown, count).map(({ told }) => journalEntry(told)));
    this.shown = count;
    refill(this.stage, drawBoard(this.sight, this.steps[count - 1], this.sight.seat));
    markEntry(this.journal, count - 1);
  }

  /** Every step has been shown. */
  settle() {
    const { status, prompt, seat, trouble } = this.sight;
    if (status === "choosing") {
      const { told } = this.steps.at(-1);
      this.say(status, []);
      fill(this.recap, told.actor !== seat && told.lines[0]);
      for (const place of this.stage.querySelectorAll(".rz-place")) place.classList.toggle("rz-acting", place.dataset.seat === String(seat));
      this.chooser.offer(prompt);
    } else if (status === "waiting") this.say(status, el("p", { class: "rz-thinking" }, "The bots are thinking…"));
    else if (status === "abandoned") this.giveUp(trouble);
    else this.showResult();
    markEntry(this.journal, this.shown - 1);
  }

  showResult() {
    const { ending, seat } = this.sight;
    const words = ending.finishers.find((finisher) => finisher.seat === seat).why;
    const title = ending.winner === seat ? "You win!" : ending.winner === null ? "Nobody wins" : "You lose this one";
    fill(this.stage, drawEnding(this.sight));
    this.say("over", [el("h2", {}, title), el("p", {}, words)], [
      el("a", { class: "rz-button rz-primary", href: this.links.againUrl }, "Play again"),
      el("a", { class: "rz-button", href: this.links.replayUrl }, "Step through the replay"),
    ]);
    scrollTo(0, 0);
  }

  /** In a small window, this shows the player's own cards, and as many other seats as there is room for. */
  frame() {
    const { top, bottom } = this.main.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) this.main.scrollIntoView({ block: "end" });
  }

  say(status, words, choices = []) {
    this.chooser.withdraw();
    this.root.dataset.status = status;
    fill(this.recap);
    fill(this.ask, words);
    // A button that is put in again loses the focus, and a click that has begun.
    if (choices === this.skipButton && choices.isConnected) return;
    fill(this.choices, choices);
    this.chooser.lead(this.skipButton.isConnected ? this.skipButton : this.ask);
  }

  giveUp(why) {
    this.stop("abandoned", "This game cannot continue", why, el("a", { class: "rz-button rz-primary", href: this.links.againUrl }, "Start a new game"));
  }

  stop(status, title, why, link) {
    this.stopSteps();
    this.warn([]);
    this.say(status, [el("h2", {}, title), el("p", {}, why)], link);
  }

  warn(lines) {
    if (this.alerts.textContent !== lines.join("")) fill(this.alerts, lines.map((line) => el("p", {}, line)));
  }
}

new Play(document.querySelector("[data-play]"));
