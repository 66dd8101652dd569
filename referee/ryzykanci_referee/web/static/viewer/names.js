// Seats' names where there is little room. On a site, a name is "owner/bot", and the bot matters most.

import { el } from "./dom.js";

export const shownName = (name) => (name === "you" ? "You" : name);

/** A slash after one of these is in a local bot's revision or value, as in "bot@origin/main". */
const LOCAL = /.@|:\w+=/;

function ownerAndBot(name) {
  const [, owner = "", bot] = shownName(name).match(/^(?:([^/]+)\/)?(.*)$/s);
  return bot && !LOCAL.test(owner) ? [owner, bot] : ["", name];
}

/** For a list that cuts off the end. */
export function botFirst(name) {
  const [owner, bot] = ownerAndBot(name);
  return owner ? `${bot} (${owner})` : bot;
}

/** The bot, with its owner below it. A long name keeps its end, such as "-v2" or "#2". */
export function nameTag(name) {
  const [owner, bot] = ownerAndBot(name);
  const [, start, end] = bot.match(/^(.{4,})(.{3})$/su) ?? ["", bot, ""];
  return el(
    "span",
    { class: "rz-name", title: shownName(name) },
    owner !== "" && el("small", {}, owner, el("span", { class: "rz-spoken" }, "/")),
    el("strong", { dir: "auto" }, el("span", {}, start), el("span", {}, end)),
  );
}
