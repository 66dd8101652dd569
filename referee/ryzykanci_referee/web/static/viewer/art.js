// Every picture is drawn in a box of 48 by 48, and numbered as in the protocol.

export const INK = "#2c2114";
export const PAPER = "#f7edd2";
export const BRASS = "#d9ae52";
const SOLID = 'fill="currentColor"';
const TINT = 'fill="currentColor" fill-opacity=".28"';

export const CHARACTERS = {
  1: {
    name: "Reporter",
    colour: "#565d66",
    art: `<path ${TINT} d="M5 15h9l3-6h14l3 6h9v24H5z"/><circle cx="24" cy="26" r="8.5"/>
      <circle ${SOLID} cx="24" cy="26" r="3"/><path d="M37 20h1M8 11h3"/>`,
  },
  2: {
    name: "Adventurer",
    colour: "#b23a2b",
    art: `<path ${TINT} d="M12 29l3-17q1-4 5-3l4 2 4-2q4-1 5 3l3 17"/><path d="M13 23q11 4 22 0"/>
      <path ${SOLID} d="M2 27q22 9 44 0-4 12-22 12T2 27z"/>`,
  },
  3: {
    name: "Guide",
    colour: "#3b7d2e",
    art: `<circle ${TINT} cx="24" cy="24" r="19"/><path d="M24 5v4M24 39v4M5 24h4M39 24h4M34 14l-6 14-14 6 6-14z"/>
      <path ${SOLID} d="M34 14l-6 14-8-8z"/>`,
  },
  4: {
    name: "Aeronaut",
    colour: "#0f7f92",
    art: `<path ${TINT} d="M19 33C14 28 9 24 9 17a15 14 0 0 1 30 0c0 7-5 11-10 16z"/>
      <path d="M22 33C16 20 17 8 24 3c7 5 8 17 2 30M19 33l2 6M29 33l-2 6"/><path ${SOLID} d="M20 40h8l-1 5h-6z"/>`,
  },
  5: {
    name: "Professor",
    colour: "#324c9e",
    art: `<path ${TINT} d="M11 23v11q13 9 26 0V23"/><path ${SOLID} d="M24 8l22 10-22 10L2 18z"/><path d="M43 20v13m0 0-2 6h4z"/>`,
  },
  6: {
    name: "Collector",
    colour: "#8c3a88",
    art: `<circle ${TINT} cx="19" cy="19" r="14"/><path d="M11 19a8 8 0 0 1 8-8"/><path stroke-width="6.5" d="M31 31l11 11"/>`,
  },
  7: {
    name: "Artifact Hunter",
    colour: "#a5650b",
    art: `<path ${TINT} d="M15 27L33 8l10-3-3 10-19 18z"/><path d="M19 29L35 13"/>
      <path stroke-width="4.5" d="M10 24l14 14M16 32l-8 8"/><circle ${SOLID} cx="7" cy="41" r="2.5"/>`,
  },
};

const gem = (x, y, size) => `<g transform="translate(${x} ${y}) scale(${size})" stroke-width="${1.6 / size}">
  <path fill="#d8344f" d="M-9-13H9l8 9L0 15-17-4z"/><path fill="#f58f9d" stroke="none" d="M-8-12H0l-6 8h-9z"/>
  <path fill="#9f1c38" stroke="none" d="M6-4h10L1 13z"/><path stroke-width="${0.9 / size}" d="M-17-4h34M0-13-6-4 0 15 6-4z"/></g>`;

export const SYMBOLS = {
  1: { name: "1 gem", art: gem(24, 24, 1.15) },
  2: { name: "2 gems", art: gem(6, 24, 0.98) + gem(42, 24, 0.98) },
  3: { name: "3 gems", art: gem(-3, 29, 0.82) + gem(51, 29, 0.82) + gem(24, 17, 0.82) },
  4: {
    name: "ankh",
    art: `<path fill="#2fa79b" fill-rule="evenodd" d="M24 2c11 0 12 13 4 20l12-2v9l-13-2 3 19H18l3-19-13 2v-9l12 2C12 15 13 2 24 2zm0 5c-5 0-5 7 0 12 5-5 5-12 0-12z"/>`,
  },
  5: {
    name: "chalice",
    art: `<path fill="#b9c3cc" d="M9 4h30c0 13-4 20-12 23v10l9 5v3H12v-3l9-5V27C13 24 9 17 9 4z"/>
      <path d="M10 10h28M19 32h10"/><circle fill="#324c9e" cx="24" cy="17" r="3"/>`,
  },
  6: {
    name: "ring",
    art: `<path fill="#edbb3c" fill-rule="evenodd" d="M24 13a16 16 0 1 0 .01 0zm0 6a10 10 0 1 1-.01 0z"/>
      <path fill="#45b36b" d="M19 3h10l4 6-9 8-9-8z"/>`,
  },
  7: {
    name: "statuette",
    art: `<path fill="#c9773c" d="M18 20h12l7 5-2 9h-4l1 7H16l1-7h-4l-2-9z"/><path fill="#c9773c" d="M14 2l5 3 5-3 5 3 5-3-2 15q-8 9-16 0z"/>
      <path fill="#7d4a25" d="M11 41h26v5H11z"/><path d="M19 11h3M26 11h3M22 16h4M17 28l7 4 7-4M24 36v5"/>`,
  },
  8: {
    name: "map",
    art: `<path fill="#e3c787" d="M0 9l16-4 16 4 16-4v34l-16 4-16-4-16 4z"/><path fill="#cfad65" d="M16 5l16 4v34l-16-4z"/>
      <path stroke-dasharray="2 4" d="M6 34c8 0 6-14 14-12s8 6 14 0"/><path stroke="#b3261e" stroke-width="3" d="M36 13l7 7m0-7-7 7"/>`,
  },
};

export const THREATS = {
  1: { name: "Trap", art: `<path d="M2 12h6v30h32V12h6"/><path ${SOLID} d="M11 42l4-19 4 19 5-25 5 25 4-19 4 19z"/>` },
  2: {
    name: "Sandstorm",
    art: `<path d="M4 14h24a5 5 0 1 0-5-6M8 22h31a5 5 0 1 0-5-7M4 29h16M26 29h1M33 29h1M40 28h1"/><path ${TINT} d="M3 44q10-13 21-6 11-8 21 6z"/>`,
  },
  3: {
    name: "Rope bridge",
    art: `<path d="M5 8v34M43 8v34M5 12q19 16 38 0M5 28q7 6 15 7M43 28q-6 5-13 7M12 17v15M19 20v14M30 20v14M37 17v15M23 40l3 5"/>`,
  },
  4: {
    name: "Swamp",
    art: `<path d="M14 36V5M27 36q0-14 4-27M20 36q0-8-2-12M35 36q1-9 8-13M9 36q0-7-5-11M3 37q5-3 10 0t11 0 11 0 10 0M10 44q5-3 10 0t10 0 9 0"/>
      <path stroke-width="6" d="M14 10v9M30 13l-1.5 8"/>`,
  },
  5: {
    name: "Spider nest",
    art: `<ellipse ${SOLID} cx="24" cy="22" rx="6" ry="8"/><circle ${SOLID} cx="24" cy="34" r="3.5"/>
      <path d="M24 2v12M19 22l-8-6-2-9M29 22l8-6 2-9M18 26L8 23l-5 4M30 26l10-3 5 4M20 29l-10 3-3 8M28 29l10 3 3 8M21 33l-5 5v7M27 33l5 5v7"/>`,
  },
  6: {
    name: "Collapsing temple",
    art: `<path ${TINT} d="M4 17L22 5l-2 6 3 6zM29 7l16 15-17-3 1-6z"/><path stroke-width="4" d="M10 23v16M21 23v16M35 26l3 4M37 36v3M4 44h40"/>`,
  },
  7: {
    name: "Volcano",
    art: `<path ${TINT} d="M3 44l15-25h12l15 25z"/><path ${SOLID} d="M18 19h12l5 9-5 3-4-4-4 6-3-5-6-1z"/><path d="M24 13V3M17 13l-5-7M31 13l5-7M7 14h1M40 14h1"/>`,
  },
  8: {
    name: "Jaguar",
    art: `<path ${SOLID} d="M24 27c6 0 7 6 11 10 2 6-5 7-11 5-6 2-13 1-11-5 4-4 5-10 11-10z"/>
      <path stroke-width="8" d="M8 24l1 4M18 14l.5 5M30 14l-.5 5M40 24l-1 4"/><path d="M6 15l1 5M17 4l.5 6M31 4l-.5 6M42 15l-1 5"/>`,
  },
  9: {
    name: "Crash landing",
    art: `<path ${TINT} transform="rotate(135 24 22)" d="M24 0q3 2 3 8v6l16 9v4l-16-4v10l6 5v3l-9-2-9 2v-3l6-5V23L5 27v-4l16-9V8q0-6 3-8z"/><path d="M4 45h41M44 38l2-3"/>`,
  },
  10: {
    name: "Native",
    art: `<path ${TINT} d="M19 4c16 10 16 30 0 40C3 34 3 14 19 4z"/><path d="M19 12l6 12-6 12-6-12zM40 17v28"/><path ${SOLID} d="M40 3l4 10-4 4-4-4z"/>`,
  },
  11: {
    name: "Avalanche",
    art: `<path ${TINT} d="M3 44V18L12 6l27 38z"/><path d="M5 17l6 4 4-4 6 2M25 9l4 5"/><circle ${SOLID} cx="39" cy="30" r="5"/><circle ${SOLID} cx="32" cy="19" r="2"/><path d="M41 18h.5"/>`,
  },
  12: {
    name: "Storm",
    art: `<path ${TINT} d="M13 27a8 8 0 0 1 0-16 12 12 0 0 1 22 1 7.5 7.5 0 0 1 1 15z"/><path ${SOLID} d="M25 23l-6 12h6l-2 10 9-14h-6l3-8z"/><path d="M12 33l-3 7M40 33l-3 7"/>`,
  },
};
