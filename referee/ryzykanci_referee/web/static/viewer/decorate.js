// Draws <span data-card="38"> and <span data-threat="4">. CSS sets their size with --card-width.

import { drawCard, drawThreat } from "./cards.js";
import { el } from "./dom.js";

export function decorate(root = document) {
  for (const span of root.querySelectorAll("span[data-card]")) {
    span.replaceChildren(drawCard(Number(span.dataset.card)));
  }
  for (const span of root.querySelectorAll("span[data-threat]")) {
    span.replaceChildren(drawThreat(Number(span.dataset.threat)));
  }
}

if (document.querySelector('link[href*="viewer/cards.css"]')) decorate();
else {
  const href = new URL("cards.css", import.meta.url);
  document.head.append(el("link", { rel: "stylesheet", href, load: () => decorate() }));
}
