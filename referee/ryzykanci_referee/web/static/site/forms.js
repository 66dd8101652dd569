// Sends the forms of parts.html to the API. An error is shown in the form, which keeps its input.

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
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

/** A file is the whole body, with the other fields in the query. A button with data-asks sends a GET to that address instead. */
function send(form, submitter) {
  const { method } = form.dataset;
  const chooser = form.querySelector("[type=file]");
  if (submitter?.dataset.asks) {
    const given = Object.entries(valuesOf(form)).filter(([, value]) => value !== null);
    return fetch(`${submitter.dataset.asks}?${new URLSearchParams(given)}`);
  }
  if (!chooser) {
    const body = method === "DELETE" ? null : JSON.stringify(valuesOf(form));
    return fetch(form.action, { method, body, headers: { "Content-Type": "application/json" } });
  }
  const [file] = chooser.files;
  const { megabytes } = chooser.dataset;
  if (file.size > megabytes * 2 ** 20) throw new RangeError(`${file.name} is larger than the limit of ${megabytes} MB.`);
  return fetch(`${form.action}?${new URLSearchParams({ ...valuesOf(form), filename: file.name })}`, { method, body: file });
}

async function follow(form, response, then) {
  const answer = response.status === 204 ? {} : await response.json();
  if (then === "stay") {
    for (const place of form.querySelectorAll("[data-shows]")) place.textContent = answer[place.dataset.shows];
    for (const link of form.querySelectorAll("[data-saves]")) {
      link.href = URL.createObjectURL(new Blob(["\ufeff", answer[link.dataset.saves]], { type: "text/csv" }));
    }
    form.querySelector(".secret").hidden = false;
  } else if (then) location.assign(then.replace("{id}", answer.id));
  else location.reload();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.method) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const error = form.querySelector(".error");
  error.textContent = "";
  form.ariaBusy = "true";
  try {
    const response = await send(form, event.submitter);
    if (response.ok) await follow(form, response, event.submitter?.dataset.asks ? "stay" : form.dataset.then);
    else error.textContent = (await response.json()).detail;
  } catch (failure) {
    error.textContent = failure instanceof RangeError ? failure.message : "The server did not answer. Try again.";
  }
  error.hidden = !error.textContent;
  form.ariaBusy = null;
});
