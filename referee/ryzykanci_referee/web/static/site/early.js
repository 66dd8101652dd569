// On a slow connection, a page is shown seconds before its modules run. This script is not a module, so it runs first.
// It holds a form that is sent in that time for forms.js, and tells the reader if a module never arrives.

{
  let loaded = false;
  let held;
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.method) return;
    event.preventDefault();
    if (loaded) return;
    event.stopImmediatePropagation();
    held = event;
  });
  document.addEventListener("DOMContentLoaded", () => {
    loaded = true;
    held?.target.requestSubmit(held.submitter);
  });
  // A script's error does not bubble, so it is caught on its way down.
  document.addEventListener("error", ({ target }) => {
    if (target instanceof HTMLScriptElement) document.getElementById("not-loaded").hidden = false;
  }, { capture: true });
}
