// Opens a table against the chosen bots, and goes to it.

import { el, fill } from "./dom.js";

const form = document.querySelector(".rz-seating");
const button = form.querySelector("button");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  const opponents = new FormData(form).getAll("opponent").filter(Boolean);
  let answer;
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ opponents }) };
    answer = await (await fetch("/api/v1/tables", options)).json();
  } catch {
    answer = { detail: "The server does not answer. Try again in a moment." };
  }
  if (answer.id) return location.assign(`/play/${answer.id}`);
  fill(form.querySelector("[role=alert]"), el("p", {}, answer.detail));
  button.disabled = false;
});

// The Back button may bring the page back as it was left.
addEventListener("pageshow", () => (button.disabled = false));
