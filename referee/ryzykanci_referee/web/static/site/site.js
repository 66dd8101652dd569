// What every page has: drawn cards, local times, forms, and parts that keep themselves fresh.

import { decorate } from "../viewer/decorate.js";
import "./forms.js";

const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function finish(root) {
  for (const time of root.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = LOCAL.format(new Date(time.dateTime));
  }
  const owner = document.body.dataset.owner;
  for (const row of root.querySelectorAll(`[data-owner="${owner}"]`)) row.classList.add("own");
}

/** An element with data-live="SECONDS" is replaced by its twin in a new copy of the page. */
async function keepFresh(id) {
  let shown;
  for (let part; (part = document.getElementById(id))?.dataset.live; ) {
    await new Promise((done) => setTimeout(done, 1000 * part.dataset.live));
    if (document.hidden) continue;
    const response = await fetch(location.href).catch(() => null);
    const text = response?.ok ? await response.text().catch(() => "") : "";
    const twin = new DOMParser().parseFromString(text, "text/html").getElementById(id);
    if (!twin || twin.outerHTML === shown || isBusy(part)) continue;
    shown = twin.outerHTML;
    part.replaceWith(twin);
    finish(twin);
    decorate(twin);
  }
}

/** Whether replacing it would take away the reader's selection or keyboard focus. */
function isBusy(part) {
  const selection = getSelection();
  return part.querySelector(":focus-visible") || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

finish(document.body);
for (const part of document.querySelectorAll("[data-live]")) keepFresh(part.id);
