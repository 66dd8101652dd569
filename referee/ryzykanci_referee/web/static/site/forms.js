// Sends the forms of parts.html to the API. An error is shown in the form, which keeps its input.

import { el } from "../viewer/dom.js";

export const NO_ANSWER = "The server did not answer. Try again.";
const JSON_BODY = { "Content-Type": "application/json" };

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
  if (field.type === "datetime-local") {
    const zone = field.closest(".pair").querySelector("[data-zone]").value.trim();
    return field.value && `${field.value.replace("T", " ")} ${zone}`.trim();
  }
  return "json" in field.dataset ? JSON.parse(field.value) : field.value;
}

function valuesOf(form) {
  const values = {};
  for (const field of form.querySelectorAll("[name]:not([type=file])")) {
    if (!("list" in field.dataset)) values[field.name] = valueOf(field);
    else values[field.name] = [...(values[field.name] ?? []), ...(field.value ? [valueOf(field)] : [])];
  }
  return values;
}

/** A form with data-changes sends only what was changed, and what it was, so that two admins cannot overwrite each other. */
function bodyOf(form) {
  if (!("changes" in form.dataset)) return valuesOf(form);
  const original = form.cloneNode(true);
  original.reset();
  const [now, before] = [valuesOf(form), valuesOf(original)];
  const changed = Object.keys(now).filter((key) => now[key] !== before[key]);
  const only = (values) => Object.fromEntries(changed.map((key) => [key, values[key]]));
  return { values: only(now), seen: only(before) };
}

/** Signing in is done in another tab, so that this one keeps what was typed or chosen. */
export function signInAgain(then) {
  const href = `/sign-in?${new URLSearchParams({ next: location.pathname })}`;
  return el("span", {}, "You are no longer signed in. ", el("a", { href, target: "_blank" }, "Sign in in a new tab"), `, ${then}`);
}

export function refuseLarge(chooser) {
  const [[file], { megabytes }] = [chooser.files, chooser.dataset];
  if (file.size > megabytes * 2 ** 20) throw new RangeError(`${file.name} is larger than the limit of ${megabytes} MB.`);
}

/** A file is the whole body, with the other fields in the query. A button with data-asks sends a GET to that address instead. */
function send(form, submitter, more = {}) {
  const { method, url } = form.dataset;
  const chooser = form.querySelector("[type=file]");
  if (submitter?.dataset.asks) {
    const given = Object.entries(valuesOf(form)).filter(([, value]) => value !== null);
    return fetch(`${submitter.dataset.asks}?${new URLSearchParams(given)}`);
  }
  if (!chooser) {
    const body = method === "DELETE" ? null : JSON.stringify({ ...bodyOf(form), ...more });
    return fetch(url, { method, body, headers: JSON_BODY });
  }
  refuseLarge(chooser);
  const [file] = chooser.files;
  return fetch(`${url}?${new URLSearchParams({ ...valuesOf(form), filename: file.name })}`, { method, body: file });
}

async function submit(form, submitter, more) {
  const response = await send(form, submitter, more);
  const answer = response.status === 204 ? {} : await response.json();
  if (response.status === 401) {
    // At /session, 401 is a wrong password, or there is no session left to end.
    if (!form.dataset.url.endsWith("/session")) return showError(form, { detail: signInAgain("and then send this again. Nothing here is lost.") });
    if (form.dataset.method === "DELETE") return follow(form, {}, form.dataset.then);
  }
  if (!response.ok) return showError(form, answer);
  if (answer.applied !== false) return follow(form, answer, submitter?.dataset.asks ? "stay" : form.dataset.then);
  // The answer is a preview.
  const lines = answer.changes.map(({ person, effects }) => `${person.name || person.nickname}: ${effects.join(" ")}`);
  if (!lines.length) showError(form, { detail: "Nothing would change." });
  else if (confirm([...lines, ...answer.warnings, "Make this change?"].join("\n\n"))) await submit(form, submitter, { confirmed: answer.fingerprint });
}

function follow(form, answer, then) {
  if (then === "stay") {
    for (const place of form.querySelectorAll("[data-shows]")) place.textContent = answer[place.dataset.shows];
    form.querySelector(".secret").hidden = false;
    if ("clears" in form.dataset) form.reset();
    document.getElementById(form.dataset.renews)?.dispatchEvent(new Event("outdated", { bubbles: true }));
  } else if (then.startsWith("save:")) {
    const href = URL.createObjectURL(new Blob(["\ufeff", answer.csv], { type: "text/csv" }));
    el("a", { href, download: then.slice(5) }).click();
  } else {
    announce(form.dataset.done?.replace("{summary}", () => answer.summary ?? ""));
    if (then) location.assign(then.replace("{id}", answer.id));
    else location.reload();
  }
}

/** The next page shows the message. */
export function announce(message) {
  if (message) sessionStorage.setItem("done", message);
}

function showError(form, { detail, fields = {} }) {
  const wrong = [...form.querySelectorAll("[name]")].filter((field) => field.name in fields);
  for (const field of wrong) {
    field.ariaInvalid = "true";
    field.after(el("small", { class: "wrong", role: "alert" }, fields[field.name]));
  }
  wrong[0]?.focus();
  const error = form.querySelector(".error");
  error.replaceChildren(wrong.length && wrong.length === Object.keys(fields).length ? "Nothing was saved." : detail);
  error.hidden = false;
  if (!wrong.length) error.scrollIntoView({ block: "nearest" }); // A long form's button can be far from it.
}

function clearMessages(form) {
  for (const message of [...form.querySelectorAll(".wrong"), ...document.querySelectorAll(".announced")]) message.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  for (const message of form.querySelectorAll(".error, .secret")) message.hidden = true;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.method) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  clearMessages(form);
  form.ariaBusy = "true";
  try {
    await submit(form, event.submitter);
  } catch (failure) {
    showError(form, { detail: failure instanceof RangeError ? failure.message : NO_ANSWER });
  }
  form.ariaBusy = null;
});

for (const zone of document.querySelectorAll("[data-zone]")) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
if (sessionStorage.getItem("done")) {
  document.body.append(el("p", { class: "notice announced", role: "status" }, sessionStorage.getItem("done")));
  sessionStorage.removeItem("done");
}
