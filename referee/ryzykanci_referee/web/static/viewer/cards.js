// Cards and threats as SVG. Only the constants of art.js go into the markup.

import { BRASS, CHARACTERS, INK, PAPER, SYMBOLS, THREATS } from "./art.js";

const drawings = new Map();

function drawing(key, box, label, markup) {
  if (!drawings.has(key)) {
    const template = document.createElement("template");
    template.innerHTML = `<svg class="rz-${key.split(" ")[0]}" viewBox="0 0 ${box}" role="img" aria-label="${label}"
      fill="none" stroke-linecap="round" stroke-linejoin="round" text-anchor="middle"><title>${label}</title>${markup}</svg>`;
    drawings.set(key, template.content.firstChild);
  }
  return drawings.get(key).cloneNode(true);
}

const lineArt = (art, colour, transform = "") =>
  `<g transform="${transform}" color="${colour}" stroke="currentColor" stroke-width="2.6">${art}</g>`;

function lettering(text, y, size, colour) {
  const squeeze = text.length * size > 145 ? 'textLength="86" lengthAdjust="spacingAndGlyphs"' : "";
  return `<text x="50" y="${y}" font-size="${size}" fill="${colour}" ${squeeze}>${text}</text>`;
}

const BACK = `<rect width="100" height="140" rx="9" fill="#5b3320"/>
  <rect x="6" y="6" width="88" height="128" rx="5" stroke="${BRASS}" stroke-width="2"/>
  <path d="M50 18l34 52-34 52-34-52z" stroke="${BRASS}" stroke-opacity=".5" stroke-width="1.5"/>
  <circle cx="50" cy="70" r="17" stroke="${BRASS}" stroke-width="2"/>
  <path d="M50 40l5 25 21 5-21 5-5 25-5-25-21-5 21-5z" fill="${BRASS}"/>`;

/** The card with this number in the protocol. 0 is a card's back. */
export function drawCard(card) {
  if (!card) return drawing("card 0", "100 140", "A hidden card", BACK);
  const { name, colour, art } = CHARACTERS[Math.floor(card / 10)];
  const symbol = SYMBOLS[card % 10];
  return drawing(
    `card ${card}`,
    "100 140",
    `${name}'s ${symbol.name}`,
    `<rect width="100" height="140" rx="9" fill="${PAPER}"/>
    <path d="M3 9q0-6 6-6h82q6 0 6 6v59l-47 7-47-7z" fill="${colour}"/>
    <rect x="3" y="3" width="94" height="134" rx="6" stroke="${colour}" stroke-width="1.5"/>
    ${lineArt(art, PAPER, "translate(28.4 6) scale(.9)")}${lettering(name, 64, 14.5, "#fff")}
    <g transform="translate(27 77) scale(.96)" stroke="${INK}" stroke-width="1.7">${symbol.art}</g>
    ${lettering(symbol.name, 133, 11, INK)}`,
  );
}

export function drawThreat(threat) {
  const { name, art } = THREATS[threat];
  return drawing(
    `card threat ${threat}`,
    "100 140",
    name,
    `<rect width="100" height="140" rx="9" fill="#2a1a16"/>
    <rect x="4" y="4" width="92" height="132" rx="6" stroke="#c8623c" stroke-width="1.5"/>
    <circle cx="50" cy="54" r="39" fill="#4d231a"/>${lineArt(art, "#f4b36a", "translate(21 25) scale(1.21)")}
    ${name.split(" ").map((word, line, all) => lettering(word, 126 - 7 * all.length + 15 * line, 14, PAPER)).join("")}`,
  );
}

export function threatIcon(threat) {
  const { name, art } = THREATS[threat];
  return drawing(`icon threat ${threat}`, "48 48", name, lineArt(art, "inherit"));
}

export function characterIcon(character) {
  const { name, colour, art } = CHARACTERS[character];
  const disc = `<circle cx="24" cy="24" r="24" fill="${colour}"/>`;
  return drawing(`icon character ${character}`, "48 48", name, disc + lineArt(art, PAPER, "translate(8 8) scale(.667)"));
}
