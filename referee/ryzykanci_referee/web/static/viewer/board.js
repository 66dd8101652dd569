// The table at one step. Whatever can be chosen in a game carries a data-target.

import { CHARACTERS, THREATS } from "./art.js";
import { characterIcon, drawCard, threatIcon } from "./cards.js";
import { classes, counted, el } from "./dom.js";
import { nameTag, shownName } from "./names.js";

/** `game` has `names` and `threats`. `you` is the seat of someone who plays, which is drawn last. */
export function drawBoard(game, step, you = null) {
  const seats = step.places.map((_, seat) => seat);
  const order = you === null ? seats : [...seats.slice(you + 1), ...seats.slice(0, you + 1)];
  const roomy = (seat) => (you === null ? seats.length === 2 : seat === you);
  return el(
    "div",
    { class: "rz-board", "data-seats": seats.length },
    drawMiddle(game, step.middle),
    order.map((seat) => drawPlace(game, step, seat, seat === you, roomy(seat))),
  );
}

export const cardStrip = (cards, marks = "") =>
  el("span", { class: "rz-cards" }, cards.map((card) => slot(card, marks)));

export const scoreCoin = (score) => el("span", { class: "rz-score", title: "Points" }, score, spoken(" points"));

const spoken = (words) => el("span", { class: "rz-spoken" }, words);

const slot = (card, marks = "", target = null) =>
  el("span", { class: classes("rz-slot", marks), "data-target": target }, drawCard(card), marks.includes("rz-lost") && spoken("lost"));

function drawMiddle(game, { round, threats, faced, intimidated, deck, discards }) {
  const fact = (label, value) => el("span", {}, el("small", {}, label), el("b", {}, value));
  const pile = (size, card) => el("span", { "aria-hidden": true }, size ? slot(card) : el("span", { class: "rz-slot rz-gap" }));
  const tile = (threat) =>
    el(
      "div",
      { class: classes("rz-threat", faced.includes(threat) && "rz-faced"), "data-target": `threat:${threat}` },
      threatIcon(threat),
      el("span", {}, el("b", {}, THREATS[threat].name), " ", el("small", {}, `takes ${game.threats[threat]}`)),
      faced.includes(threat) && spoken("faced already"),
    );
  return [
    el(
      "div",
      { class: "rz-facts" },
      el("span", { class: "rz-round" }, `Round ${round}`, el("small", {}, " of 3")),
      el(
        "span",
        { class: classes("rz-fact", intimidated && "rz-ban") },
        Boolean(intimidated) && characterIcon(intimidated),
        fact("Intimidated", intimidated ? CHARACTERS[intimidated].name : "nobody"),
      ),
      el("span", { class: "rz-fact" }, pile(deck, 0), fact("Deck", deck)),
      el(
        "button",
        { type: "button", class: "rz-fact", "data-key": "discards", click: (event) => showPile(event.target, "Discards", discards) },
        pile(discards.length, discards[0]),
        fact("Discards", discards.length),
      ),
    ),
    el("div", { class: "rz-threats", role: "group", "aria-label": "Threats, and what each takes" }, threats.map(tile)),
  ];
}

function drawPlace(game, step, seat, yours, roomy) {
  const place = step.places[seat];
  const name = shownName(game.names[seat]);
  const treasure = name === "You" ? "Your treasure" : `Treasure of ${name}`;
  const row = place.row.map((card, at) => {
    const marks = classes(place.new_in_row.includes(at) && "rz-new", place.lost.includes(at) && "rz-lost");
    return slot(card, marks, `row:${seat}:${at}`);
  });
  const hand = place.hand.map((card, at) =>
    slot(card, classes(place.new_in_hand.includes(at) && "rz-new", !card && "rz-back"), yours && `hand:${at}`),
  );
  const end = (side) =>
    yours && el("span", { class: "rz-slot rz-gap rz-end", "data-target": `end:${side}`, "aria-label": `The ${side} end` }, "+");
  const marks = classes("rz-place", roomy && "rz-roomy", step.told.actor === seat && "rz-acting", place.threat && "rz-out");
  return el(
    "section",
    { class: marks, "aria-label": name, "data-seat": seat },
    el(
      "div",
      { class: "rz-who", "data-target": `seat:${seat}` },
      scoreCoin(place.score),
      nameTag(name),
    ),
    el(
      "button",
      { type: "button", class: "rz-treasure", "data-key": `treasure ${seat}`, click: (event) => showPile(event.target, treasure, place.treasure) },
      place.forfeited ? el("b", { class: "rz-flag" }, "forfeited") : `${counted(place.treasure.length, "card")} banked`,
    ),
    el("div", { class: "rz-cards rz-row", role: "group", "aria-label": "Row" }, end("left"), row, end("right")),
    place.threat
      ? el(
          "div",
          { class: "rz-hand rz-fate" },
          threatIcon(place.threat),
          el("span", {}, el("b", {}, THREATS[place.threat].name), el("small", {}, `took ${place.lost.length}, spared ${row.length - place.lost.length}`)),
        )
      : el(
          "div",
          { class: "rz-cards rz-hand", role: "group", "aria-label": "Hand" },
          hand,
          place.stuck.map((card) => slot(card, "rz-lost")),
        ),
  );
}

function showPile(from, title, cards) {
  const dialog = el(
    "dialog",
    { class: "rz-pile", "aria-label": title, click: () => dialog.close(), close: () => dialog.remove() },
    el("h2", {}, title),
    cards.length ? cardStrip(cards) : el("p", {}, "No cards yet."),
    el("button", { type: "button", class: "rz-button" }, "Close"),
  );
  from.closest(".rz").append(dialog);
  dialog.showModal();
}
