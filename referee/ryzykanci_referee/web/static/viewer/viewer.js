// The replay viewer. It adds one step after the game's last: the final scoring.

import { drawBoard } from "./board.js";
import { el, fill, refill, signInLink } from "./dom.js";
import { drawEnding } from "./ending.js";
import { caption, journalEntry, journalPanel, markEntry } from "./journal.js";
import { botFirst } from "./names.js";
import { ReviewPanel } from "./review.js";

const STEP_MS = 1400;
const SPEEDS = [0.5, 1, 2, 4];
const KEYS_HELP = [["← →", "step"], ["Shift ← →", "round"], ["Space", "play"], ["V", "view"]];
const REVIEW_KEYS_HELP = [["M", "mistake"]];

class Viewer {
  constructor(root, story) {
    this.story = story;
    this.last = story.views[0].steps.length;
    this.rounds = story.views[0].steps.flatMap(([told], at) => (story.pieces[told].actor === null ? [at] : []));
    this.rounds.push(this.last);
    this.review = story.review && new ReviewPanel(story, this.rounds, (at) => this.go(at), (at) => this.visit(at));
    this.build(root);
    this.followLink();
    addEventListener("hashchange", () => this.followLink());
    addEventListener("keydown", (event) => this.press(event));
  }

  build(root) {
    const { names, viewers } = this.story;
    const button = (label, shape, click) =>
      el("button", { type: "button", class: "rz-button rz-key", "aria-label": label, title: label, click }, el("i", { class: `rz-${shape}` }));
    this.stage = el("div", { class: "rz-stage" });
    this.caption = el("p", { class: "rz-caption", "aria-live": "polite", tabindex: 0 });
    this.journal = el("ol", { tabindex: 0, "aria-label": "Steps", click: (event) => this.followEntry(event) });
    this.counter = el("a", { class: "rz-counter", title: "A link to this step" });
    this.playButton = button("Play", "play", () => this.toggle());
    this.playButton.classList.add("rz-primary");
    this.scrubber = el("input", { type: "range", min: 0, max: this.last, "aria-label": "Step", input: () => this.go(this.scrubber.valueAsNumber) });
    this.speed = el("select", { "aria-label": "Speed" }, SPEEDS.map((speed) => el("option", { value: speed, selected: speed === 1 }, `${speed}×`)));
    this.viewChoice = el(
      "select",
      { "aria-label": "View", disabled: viewers.length === 1, change: () => this.look(this.viewChoice.selectedIndex) },
      viewers.map((seat) => el("option", {}, seat === null ? "All hands" : `As ${botFirst(names[seat])}`)),
    );
    const controls = el(
      "div",
      { class: "rz-controls" },
      button("Previous round", "first", () => this.go(this.roundBefore())),
      button("Previous step", "previous", () => this.go(this.at - 1)),
      this.playButton,
      button("Next step", "next", () => this.go(this.at + 1)),
      button("Next round", "last", () => this.go(this.roundAfter())),
      this.scrubber,
      this.counter,
      this.speed,
      this.viewChoice,
    );
    const keysHelp = this.review ? [...KEYS_HELP, ...REVIEW_KEYS_HELP] : KEYS_HELP;
    fill(
      root,
      el(
        "div",
        { class: "rz-layout" },
        el("div", { class: "rz-main" }, this.stage, el("div", { class: "rz-desk" }, this.caption, controls), this.review?.element),
        journalPanel(this.journal, el("small", { class: "rz-keys" }, keysHelp.map(([keys, does]) => el("span", {}, el("kbd", {}, keys), ` ${does}`)))),
      ),
    );
  }

  step(at) {
    const [told, middle, ...places] = this.view.steps[at].map((index) => this.story.pieces[index]);
    return { told, middle, places };
  }

  told(at) {
    return at < this.last ? this.step(at).told : { actor: null, lines: [this.story.ending.verdict], note: "" };
  }

  link(at, seat = this.view.seat) {
    return `#step=${at}${seat === null ? "" : `&seat=${seat}`}`;
  }

  roundBefore() {
    return this.rounds.findLast((at) => at < this.at) ?? 0;
  }

  roundAfter() {
    return this.rounds.find((at) => at > this.at) ?? this.last;
  }

  async followLink() {
    const asked = new URLSearchParams(location.hash.slice(1));
    if (this.view && location.hash && !asked.has("step")) return;
    const index = this.story.viewers.findIndex((seat) => String(seat) === asked.get("seat"));
    const at = Number.parseInt(asked.get("step"), 10) || 0;
    await this.setView(Math.max(0, index), at);
    this.pause();
    this.show(at);
  }

  /** A step is not a page, so it gets no entry in the browser's history. */
  followEntry(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.visit([...this.journal.children].indexOf(link.parentElement));
  }

  /** The site leaves the seats' views out until one is wanted. */
  async setView(index, at) {
    this.viewChoice.selectedIndex = index;
    if (!this.story.views[index]) this.story = await loadStory("?seats=true", this.link(at, this.story.viewers[index]));
    const view = this.story.views[this.viewChoice.selectedIndex];
    if (this.view === view) return;
    this.view = view;
    this.review?.setView(view.seat);
    fill(this.journal, Array.from({ length: this.last + 1 }, (_, at) => journalEntry(this.told(at), this.link(at))));
  }

  async look(index) {
    await this.setView(index, this.at);
    this.show(this.at);
    this.remember();
  }

  go(at) {
    this.pause();
    this.show(at);
    this.remember();
  }

  /** The review and the journal may be below the table, which has then scrolled out of sight. */
  visit(at) {
    this.go(at);
    if (this.stage.getBoundingClientRect().top < 0) this.stage.scrollIntoView();
  }

  show(at) {
    const { top, bottom } = this.stage.getBoundingClientRect();
    this.at = Math.min(this.last, Math.max(0, at));
    refill(this.stage, this.at < this.last ? drawBoard(this.story, this.step(this.at)) : drawEnding(this.story));
    const [words, note] = caption(this.told(this.at));
    fill(this.caption, words, this.review?.verdict(this.at), note);
    this.review?.show(this.at);
    fill(this.counter, `${this.at} / ${this.last}`).href = this.link(this.at);
    for (const link of document.querySelectorAll("a[data-keeps-step]")) link.hash = this.link(this.at);
    this.scrubber.value = this.at;
    this.scrubber.ariaValueText = `Step ${this.at} of ${this.last}`;
    this.scrubber.style.setProperty("--rz-done", `${(100 * this.at) / this.last}%`);
    markEntry(this.journal, this.at);
    // The verdict is at the table's top. Someone who has scrolled past the whole table is left there.
    if (this.at === this.last && top < 0 && bottom > 0) this.stage.scrollIntoView();
  }

  /** Browsers refuse to change the address as often as the slider moves. */
  remember() {
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => history.replaceState(null, "", this.link(this.at)), 150);
  }

  toggle() {
    if (this.playTimer) return this.pause();
    this.labelPlayButton("Pause", "pause");
    this.playFrom(this.at === this.last ? 0 : this.at + 1);
  }

  playFrom(at) {
    this.show(at);
    this.remember();
    if (this.at === this.last) this.pause();
    else this.playTimer = setTimeout(() => this.playFrom(this.at + 1), STEP_MS / this.speed.value);
  }

  pause() {
    clearTimeout(this.linkTimer);
    clearTimeout(this.playTimer);
    if (this.playTimer) this.remember();
    this.playTimer = null;
    this.labelPlayButton("Play", "play");
  }

  labelPlayButton(label, shape) {
    this.playButton.title = this.playButton.ariaLabel = label;
    this.playButton.firstChild.className = `rz-${shape}`;
  }

  press(event) {
    const within = (selector) => event.target.closest?.(selector);
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (document.querySelector("dialog[open]") || within("textarea, input:not([type=range])")) return;
    if (event.key === " " && within("button, summary, select")) return;
    const action = {
      arrowleft: () => this.go(event.shiftKey ? this.roundBefore() : this.at - 1),
      arrowright: () => this.go(event.shiftKey ? this.roundAfter() : this.at + 1),
      home: () => this.go(0),
      end: () => this.go(this.last),
      " ": () => this.toggle(),
      m: this.review && (() => this.go(this.review.nextMistake(this.at, event.shiftKey ? -1 : 1))),
      v: () => this.look((this.viewChoice.selectedIndex + 1) % this.story.viewers.length),
    }[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}

/** A review of several games holds a story for each. The address says which to show, as in ?game=2. */
function chosenStory() {
  const asked = new URLSearchParams(location.search).get("game");
  const stories = document.querySelectorAll("[data-story]");
  const story = stories[Number(asked)] ?? stories[0];
  fill(document.querySelector("[data-file]"), story.dataset.story);
  const contents = document.querySelector("[data-contents]");
  if (asked !== null) contents?.removeAttribute("open");
  contents?.addEventListener("click", (event) => event.target.closest("a") && contents.removeAttribute("open"));
  return story;
}

/** `hash` is where to come back to, if the reader must sign in first. */
async function loadStory(query = "", hash = location.hash) {
  const url = viewerRoot.dataset.storyUrl;
  if (!url) return JSON.parse((document.getElementById("story") ?? chosenStory()).textContent);
  let signedOut = false;
  try {
    const response = await fetch(url + query);
    signedOut = response.status === 401 || response.redirected;
    if (signedOut) throw new Error("you are signed out");
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.json();
  } catch (error) {
    fill(viewerRoot, el("p", { role: "alert" }, `The replay did not load: ${error.message}. `, signedOut ? signInLink(hash) : "Reload the page to try again."));
    throw error;
  }
}

const viewerRoot = document.querySelector("[data-viewer]");
loadStory().then((story) => new Viewer(viewerRoot, story));
