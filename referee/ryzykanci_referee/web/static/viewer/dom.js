/** An element. Strings among the children become text, and absent attributes and children are skipped. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(isPresent));
  return element;
}

/** Like `fill`, but the keyboard's focus stays on whatever has the same data-key. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, ...children);
  if (key) element.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

/** It leads back to this page. `hash` is a step's part of the address. */
export const signInLink = (hash = "") =>
  el("a", { class: "rz-button rz-primary", href: `/sign-in?${new URLSearchParams({ next: location.pathname })}${hash}` }, "Sign in");

export const classes = (...names) => names.filter(Boolean).join(" ");

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

const isPresent = (value) => value !== undefined && value !== null && value !== false;
