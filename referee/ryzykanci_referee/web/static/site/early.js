// On a slow connection, a page is shown seconds before its modules run. This script is not a module, so it runs first.
// It holds a form that is sent in that time for forms.js. The browser must never send one itself, because it would
// use the wrong method and ask for no confirmation.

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
}
