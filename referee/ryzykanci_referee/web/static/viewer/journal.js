// The list of steps, as text.

import { classes, el } from "./dom.js";

const noteOf = (told) => told.note !== "" && el("q", { class: "rz-note" }, told.note);

/** A step's short text. The table itself shows the rest of a deal. */
export function caption(told) {
  const [first, ...rest] = told.lines;
  return [el("span", {}, el("b", {}, first), told.actor !== null && ` ${rest.join(" ")}`), noteOf(told)];
}

export function journalEntry(told, href = null) {
  const [first, ...rest] = told.lines;
  return el(
    "li",
    { class: classes(told.actor === null && "rz-deal") },
    el(href ? "a" : "div", { href, tabindex: href && -1 }, el("span", {}, first), rest.map((line) => el("small", {}, line)), noteOf(told)),
  );
}

/** With the role "log", a screen reader reads out each new entry. */
export const journalPanel = (list, tool, role = null) =>
  el(
    "aside",
    { class: "rz-journal", "aria-label": "Journal" },
    el("div", {}, el("header", {}, el("h2", {}, "Journal"), tool), el("div", { role }, list)),
  );

/** Scrolls only the list, never the page. */
export function markEntry(list, index) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const entry = list.children[index];
  entry.setAttribute("aria-current", "step");
  list.scrollTop = entry.offsetTop - Math.max(0, (list.clientHeight - entry.offsetHeight) / 2);
}
