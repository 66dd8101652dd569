// The preview of a class list. Every choice asks the server again, so the page shows what would really happen.

import { el, fill, refill } from "../viewer/dom.js";
import { NO_ANSWER, announce, refuseLarge, signInAgain } from "./forms.js";

const form = document.getElementById("class-list");
const [chooser, place, error, bar] = ["[type=file]", "#preview", "[role=alert]", ".save"].map((part) => form.querySelector(part));
const KINDS = { moved: "Moved", changed: "Changed", "taken out": "Unused accounts that are replaced", new: "New" };
let asked, preview;
let latest = 0;

function post(more) {
  const body = JSON.stringify({ ...asked, ...more });
  return fetch("/api/v1/admin/class-list/import", { method: "POST", body, headers: { "Content-Type": "application/json" } })
    .then(async (response) => ({ ok: response.ok, signedOut: response.status === 401, ...(await response.json()) }))
    .catch(() => ({ ok: false, detail: NO_ANSWER }));
}

function complain(message) {
  fill(error, message);
  error.hidden = !message;
}

/** The file and the choices stay as they are. */
function askToSignIn(then, ...more) {
  form.ariaBusy = null;
  complain([signInAgain(then), ...more]);
  error.scrollIntoView({ block: "center" });
}

async function ask(changes = {}) {
  Object.assign(asked, changes);
  const turn = ++latest;
  form.ariaBusy = "true";
  const answer = await post();
  if (turn !== latest) return;
  if (answer.signedOut) {
    bar.hidden = true; // The preview no longer matches the choices.
    return askToSignIn("and then ", el("button", { type: "button", class: "quiet small", click: () => ask() }, "go on"));
  }
  form.ariaBusy = null;
  preview = answer.ok ? answer : null;
  complain(answer.ok ? answer.problem : answer.detail);
  draw();
}

function draw() {
  const result = preview?.result;
  refill(place, reading(), result && [conflicts(result), missing(result), ...changes(result), unlisted(result), decided(result)]);
  bar.hidden = !result;
  if (!result) return;
  const unsettled = result.conflicts.length > 0;
  bar.querySelector("button").disabled = unsettled || !result.changes.length;
  const summary = result.changes.length ? result.summary : "This list changes nothing.";
  bar.querySelector("span").textContent = unsettled ? "Settle the conflicts first." : summary;
}

function select(key, label, options, value, chosen) {
  const change = (event) => chosen(event.target.value);
  const each = options.map(([own, words]) => el("option", { value: own, selected: own === value && "" }, words));
  return el("select", { "data-key": key, "aria-label": label, change }, each);
}

const panel = (title, ...parts) => el("section", { class: "panel", "aria-label": title.replace(/ \(.*/, "") }, el("h2", {}, title), ...parts);
const table = (rows) => el("table", { class: "list" }, el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))));
const called = (person) => person.name || person.email || person.student_id || person.nickname;
const details = (person) => [person.email, person.student_id, person.team].filter(Boolean).join(" · ");
const who = (person) => [el("b", {}, called(person)), el("small", { class: "block" }, details(person))];
const decide = (line, decision) => ask({ decisions: { ...asked.decisions, [line]: Number(decision) || decision || undefined } });

function reading() {
  const afresh = { columns: {}, decisions: {}, take_out: [] };
  const encoding = preview ? preview.encoding : asked.encoding;
  const encodings = [["", "Choose…"], ...JSON.parse(form.dataset.encodings)];
  const sheets = (preview?.sheets ?? []).map((name) => [name, name]);
  const isWorkbook = asked.file.startsWith("UEs");
  return panel(
    "How the file was read",
    (preview?.notes ?? []).map((note) => el("p", { class: "notice" }, note)),
    el("div", { class: "pair spaced" },
      !isWorkbook && el("label", {}, "Encoding", select("encoding", "Encoding", encodings, encoding, (encoding) => ask({ encoding }))),
      sheets.length > 1 && el("label", {}, "Sheet", select("sheet", "Sheet", sheets, preview.sheet, (sheet) => ask({ sheet, ...afresh })))),
    el("div", { class: "headings" }, (preview?.columns ?? []).map(column)),
  );
}

function column({ heading, meaning, samples }, index) {
  const name = heading || `Column ${index + 1}`;
  const meanings = [["", "Ignore"], ...JSON.parse(form.dataset.meanings)];
  const chosen = (meaning) => {
    const others = Object.entries(asked.columns).filter(([, other]) => !meaning || other !== meaning);
    ask({ columns: { ...Object.fromEntries(others), [index]: meaning }, decisions: {} });
  };
  return el("label", { class: !meaning && "faint" }, name, select(`column-${index}`, `Meaning of ${name}`, meanings, meaning, chosen), samples.map((cell) => el("small", {}, cell)));
}

function conflicts({ conflicts, known }) {
  const byId = new Map(known.map((member) => [member.account_id, member]));
  const rows = conflicts.map(({ person, why, candidates }) => {
    const same = candidates.map((id) => [String(id), `The same person as ${called(byId.get(id))}`]);
    const options = [["", "Choose…"], ...same, ["new", "Someone new"], ["skip", "Skip this line"]];
    const choice = select(`line-${person.line}`, `Line ${person.line}`, options, String(asked.decisions[person.line] ?? ""), (decision) => decide(person.line, decision));
    return [who(person), [el("p", {}, `Line ${person.line}: ${why}`), choice]];
  });
  const advice = "If a column was misunderstood, change its meaning above. Otherwise decide for each line, or correct the file.";
  return rows.length > 0 && panel(`In conflict (${rows.length})`, el("p", { class: "notice bad" }, advice), table(rows));
}

function missing({ missing, changes }) {
  const effects = new Map(changes.map((change) => [change.person.account_id, change.effects.join(" ")]));
  const tick = (key, label, ids) => {
    const others = asked.take_out.filter((id) => !ids.includes(id));
    const change = (event) => ask({ take_out: event.target.checked ? [...others, ...ids] : others });
    const checked = ids.every((id) => asked.take_out.includes(id)) && "";
    return el("label", { class: "tick" }, el("input", { type: "checkbox", "data-key": key, checked, change }), label);
  };
  const rows = missing.map((member) => {
    const id = member.account_id;
    return [who(member), [tick(`out-${id}`, `Take ${called(member)} out`, [id]), asked.take_out.includes(id) && el("small", {}, effects.get(id))]];
  });
  const about = "They were on an earlier list, and are not on this one. They keep their team and their grade unless you take them out of the course.";
  const all = rows.length > 1 && tick("out-all", "Take them all out", missing.map((member) => member.account_id));
  return rows.length > 0 && panel(`Missing (${rows.length})`, el("p", {}, about), all, table(rows));
}

function changes({ changes, warnings, missing }) {
  // Those who are missing and taken out are shown in that panel.
  const absent = new Set(missing.map((member) => member.account_id).filter((id) => asked.take_out.includes(id)));
  const lists = Object.entries(KINDS).map(([kind, title]) => {
    const rows = changes.filter((change) => change.kind === kind && !absent.has(change.person.account_id)).map(({ person, effects }) => [who(person), effects.join(" ")]);
    return rows.length > 0 && panel(`${title} (${rows.length})`, table(rows));
  });
  return [...warnings.map((warning) => el("p", { class: "notice bad" }, warning)), ...lists];
}

/** People who signed up by themselves have only a nickname, so the admin says who they are. */
function unlisted({ known, people, lines }) {
  const matched = new Set(Object.values(lines));
  const accounts = known.filter((member) => !(member.name || member.email || member.student_id || member.admin || member.taken_out || matched.has(member.account_id)));
  const unused = new Set(known.filter((member) => !member.joined).map((member) => member.account_id));
  const fresh = people.filter((person) => lines[person.line] === null || unused.has(lines[person.line]));
  if (!accounts.length || !fresh.length) return false;
  const account = select("account", "Account", accounts.map((member) => [member.account_id, member.nickname]), null, () => {});
  const person = select("person", "Person on the list", fresh.map((each) => [each.line, `${called(each)} (line ${each.line})`]), null, () => {});
  return panel(
    `Accounts that are on no list (${accounts.length})`,
    el("p", {}, "If one of these belongs to someone on the list, match the two. That person then keeps the account and its bots."),
    el("div", { class: "pair spaced" }, el("label", {}, "Account", account), el("label", {}, "Person on the list", person)),
    el("button", { type: "button", class: "quiet small", click: () => decide(person.value, account.value) }, "Match them"),
  );
}

function decided({ known, people }) {
  const rows = people.filter((person) => asked.decisions[person.line]).map((person) => {
    const decision = asked.decisions[person.line];
    const account = known.find((member) => member.account_id === decision);
    const words = account ? `The same person as ${called(account)}` : { new: "Someone new", skip: "Skipped" }[decision];
    return [who(person), words, el("button", { type: "button", class: "quiet small", click: () => decide(person.line, "") }, "Undo")];
  });
  return rows.length > 0 && panel(`Your decisions (${rows.length})`, table(rows));
}

function readFile() {
  latest += 1;
  fill(place);
  bar.hidden = true;
  if (!chooser.files.length) return;
  try {
    refuseLarge(chooser);
  } catch (failure) {
    return complain(failure.message);
  }
  const reader = new FileReader();
  reader.addEventListener("load", () => {
    asked = { file: reader.result.split("base64,")[1] ?? "", encoding: "", sheet: "", columns: {}, decisions: {}, take_out: [] };
    ask();
  });
  reader.readAsDataURL(chooser.files[0]);
}

// Without this, choosing the same file again after correcting it would do nothing.
chooser.addEventListener("click", () => (chooser.value = ""));
chooser.addEventListener("change", readFile);
readFile(); // One may have been chosen while this script was on its way.

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy || !preview?.result) return;
  form.ariaBusy = "true";
  const answer = await post({ confirmed: preview.result.fingerprint });
  if (answer.ok) {
    announce(`The list is imported: ${answer.result.summary}`);
    return location.assign("/admin/people");
  }
  if (answer.signedOut) return askToSignIn("and then confirm again. Nothing here is lost.");
  await ask();
  complain(`${answer.detail} Check the preview above, and confirm again.`);
});
