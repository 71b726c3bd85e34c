// Keys, copy buttons, unsaved text and announcements on ordinary pages.

import { keyName, turnedOff } from "./keys.js";

const news = /** @type {HTMLElement} */ (document.getElementById("news"));

/** Tells a screen reader. A new node is read out even when its words are the same as the last. */
function announce(/** @type {string} */ words) {
  news.replaceChildren(words);
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.repeat || target.matches("textarea, select, input:not([type=checkbox])")) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const boxes = [...(target.closest(".concordance")?.querySelectorAll("input") ?? [])];
  const button = [...document.querySelectorAll("button")].find(({ dataset }) => dataset.key === keyName(event));
  if (step && boxes.length) boxes[boxes.indexOf(/** @type {HTMLInputElement} */ (target)) + step]?.focus();
  else if (button && !turnedOff(keyName(event))) button.click();
  else return;
  event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.copied) return;
  const field = /** @type {HTMLInputElement} */ (target.previousElementSibling);
  field.select();
  // Over plain HTTP, browsers offer only the older way.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else if (!document.execCommand("copy")) return;
  target.textContent = target.dataset.copied;
  announce(target.dataset.copied);
});

// A part of the page that refreshes itself waits while the keyboard is in it. htmx keeps the focus only on what has an id.
document.addEventListener("htmx:beforeRequest", (event) => {
  const part = /** @type {HTMLElement} */ (event.target);
  if (part.matches("[hx-trigger^=every]:has(:focus-visible:not(button[id]))")) event.preventDefault();
});

// On a phone the menu is a drawer, which must not go on covering what the keyboard reaches after it.
document.addEventListener("focusin", ({ target }) => {
  const drawer = /** @type {HTMLElement | null} */ (document.querySelector("#menu:popover-open"));
  if (!drawer?.parentElement?.contains(/** @type {Node} */ (target))) drawer?.hidePopover();
});

// A long text is not lost to a stray click on a link.
for (const form of document.querySelectorAll("form[data-unsaved]")) {
  const ask = (/** @type {Event} */ event) => event.preventDefault();
  form.addEventListener("input", () => addEventListener("beforeunload", ask));
  form.addEventListener("submit", () => removeEventListener("beforeunload", ask));
}

/** Leads the keyboard and screen readers to what a form or a job came to, unless the reader is busy elsewhere. */
function showResult(/** @type {ParentNode} */ part) {
  const wrong = part.querySelector("[aria-invalid=true]:not([type=hidden])");
  const result = wrong ?? part.querySelector("[role=alert], [data-result]");
  if (!(result instanceof HTMLElement) || document.activeElement !== document.body) return;
  // After good news, the page may have chosen where the keyboard goes next.
  if (result.role === "status" && part.querySelector("[autofocus]")) return announce(result.textContent);
  result.closest("details")?.setAttribute("open", "");
  if (!wrong) Object.assign(result, { tabIndex: -1 }).dataset.result = "";
  result.focus();
}

/** A table that is wider than the screen can be scrolled by the keyboard. */
function reachOverflow() {
  for (const each of document.querySelectorAll(".scroll, .prose pre")) {
    if (each.scrollWidth > each.clientWidth) each.setAttribute("tabindex", "0");
    else each.removeAttribute("tabindex");
  }
}

const summary = () => document.querySelector("[data-news]")?.getAttribute("data-news");
let told = summary();

document.addEventListener("htmx:afterSettle", (event) => {
  const { target: old, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  const part = /** @type {HTMLElement} */ (event.target);
  const polling = part.matches("[hx-get], :has([hx-get])");
  reachOverflow();
  if (summary() !== told) announce((told = summary()) ?? "");
  else if (requestConfig.verb === "get" && !polling && old.id !== "background" && old.textContent.trim()) {
    announce(news.dataset.finished ?? "");
    showResult(part);
  }
});

const unreachable = /** @type {HTMLTemplateElement} */ (document.getElementById("unreachable")).content.children[0];

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, pathInfo } = /** @type {CustomEvent} */ (event).detail;
  if (xhr.status >= 400) return;
  unreachable.remove();
  // After signing out elsewhere, the answer is the sign-in page, which has no part to put here.
  if (new URL(xhr.responseURL).pathname === new URL(pathInfo.requestPath, location.href).pathname) return;
  event.preventDefault();
  if (!document.querySelector("form[data-unsaved]")) location.reload();
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => unreachable.isConnected || news.after(unreachable));
}

document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
addEventListener("resize", reachOverflow);
reachOverflow();
showResult(document);
