// The server never sees the end of a link such as /games/5#step=40. The browser brings it to this
// page, and this adds it to the address that comes after signing in.

const form = document.querySelector("form[data-then]");
if (location.hash) {
  form.dataset.then = form.dataset.then.split("#")[0] + location.hash;
  for (const link of document.querySelectorAll('a[href^="/sign-in/school"]')) link.search = new URLSearchParams({ next: form.dataset.then });
}
