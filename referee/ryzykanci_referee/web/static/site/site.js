// What every page has: drawn cards, local times, forms, and parts that refresh themselves.

import { drawCard, drawThreat } from "../viewer/cards.js";
import { el } from "../viewer/dom.js";
import { signInAgain } from "./forms.js";

const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Fills in times and cards. CSS sets a card's size with --card-width. */
function finish(root) {
  for (const span of root.querySelectorAll("span[data-card]")) {
    span.replaceChildren(drawCard(Number(span.dataset.card)));
  }
  for (const span of root.querySelectorAll("span[data-threat]")) {
    span.replaceChildren(drawThreat(Number(span.dataset.threat)));
  }
  for (const time of root.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = LOCAL.format(new Date(time.dateTime));
  }
  const owner = document.body.dataset.owner;
  for (const row of root.querySelectorAll(`[data-owner="${owner}"]`)) row.classList.add("own");
}

/** The element with this id in a new copy of the page, if there is one. */
async function fetchPart(id) {
  const response = await fetch(location.href).catch(() => null);
  if (response) showSignedOut(response.redirected && new URL(response.url).pathname === "/sign-in");
  const text = response?.ok ? await response.text().catch(() => "") : "";
  return new DOMParser().parseFromString(text, "text/html").getElementById(id);
}

function showSignedOut(signedOut) {
  const shown = document.getElementById("signed-out");
  if (!signedOut) return shown?.remove();
  const notice = el("p", { id: "signed-out", class: "notice bad", role: "alert" }, signInAgain("and this page will be up to date again."));
  if (!shown) document.querySelector("main").prepend(notice);
}

function replacePart(part, fresh) {
  part.replaceWith(fresh);
  finish(fresh);
}

/** An element with data-live="SECONDS" is replaced that often by the same element from a new copy of the page.
 * If the new element has data-reload, the whole page is loaded again. */
async function keepRefreshing(id) {
  let shown;
  for (let part; (part = document.getElementById(id))?.dataset.live; ) {
    await new Promise((done) => setTimeout(done, 1000 * part.dataset.live));
    if (document.hidden) continue;
    const fresh = await fetchPart(id);
    if (!fresh || fresh.outerHTML === shown || isBusy(part)) continue;
    if ("reload" in fresh.dataset) return location.reload();
    shown = fresh.outerHTML;
    replacePart(part, fresh);
  }
}

/** Whether replacing it would take away the reader's selection or keyboard focus. */
function isBusy(part) {
  const selection = getSelection();
  return part.querySelector(":focus-visible") || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

document.addEventListener("outdated", async ({ target: { id } }) => {
  const fresh = await fetchPart(id);
  if (fresh) replacePart(document.getElementById(id), fresh);
});

finish(document.body);
for (const part of document.querySelectorAll("[data-live]")) keepRefreshing(part.id);
