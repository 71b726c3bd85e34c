// Keys, copy buttons and unsaved text on ordinary pages.

import { keyName } from "./keys.js";

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.repeat || target.matches("textarea, select, input:not([type=checkbox])")) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const boxes = [...(target.closest(".concordance")?.querySelectorAll("input") ?? [])];
  const button = [...document.querySelectorAll("button")].find(({ dataset }) => dataset.key === keyName(event));
  if (step && boxes.length) boxes[boxes.indexOf(/** @type {HTMLInputElement} */ (target)) + step]?.focus();
  else if (button) button.click();
  else return;
  event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.copied) return;
  const field = /** @type {HTMLInputElement} */ (target.previousElementSibling);
  field.select();
  // Browsers offer no clipboard over plain HTTP. The selection is then ready for Ctrl+C.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  target.textContent = target.dataset.copied;
});

// A part of the page that refreshes itself waits while the keyboard is in it.
document.addEventListener("htmx:beforeRequest", (event) => {
  const part = /** @type {HTMLElement} */ (event.target);
  if (part.getAttribute("hx-trigger")?.startsWith("every") && part.querySelector(":focus-visible")) event.preventDefault();
});

// A long text is not lost to a stray click on a link.
for (const form of document.querySelectorAll("form[data-unsaved]")) {
  const ask = (/** @type {Event} */ event) => event.preventDefault();
  form.addEventListener("input", () => addEventListener("beforeunload", ask));
  form.addEventListener("submit", () => removeEventListener("beforeunload", ask));
}
