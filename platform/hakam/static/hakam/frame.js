// What annotating and adjudicating share round the sheet: commands and their keys, guidelines, and messages.

import { find, make, onClick } from "./dom.js";
import { keyName } from "./keys.js";
import { setRefused } from "./server.js";

/** @typedef {{keys: string[], shown: string, meaning: string, button?: string, run: () => void}} Command */

const GUIDELINES_OPEN = "hakam:guidelines-open";

/** @param {boolean} open */
function showGuidelines(open) {
  find("#guidelines").hidden = !open;
  find("#toggle-guidelines").ariaExpanded = String(open);
  localStorage.setItem(GUIDELINES_OPEN, open ? "yes" : "");
}

/** @param {[string, string][]} rows */
function listKeys(rows) {
  const lines = rows.map(([key, meaning]) => make("tr", {}, make("td", {}, make("kbd", {}, key)), make("td", {}, meaning)));
  find("#keys tbody").replaceChildren(...lines);
  /** @type {HTMLDialogElement} */ (find("#keys")).showModal();
}

/**
 * @param {import("./sheet.js").Sheet} sheet
 * @param {Command[]} own the page's commands
 * @param {(key: string) => boolean} [first] takes a key before the sheet does
 */
export function wire(sheet, own, first = () => false) {
  /** @type {Command[]} */
  const commands = [
    ...own,
    { keys: ["Ctrl+z"], shown: "Ctrl Z", meaning: gettext("Undo"), button: "#undo", run: () => sheet.travel(-1) },
    { keys: ["Ctrl+y", "Ctrl+Shift+z"], shown: "Ctrl Y", meaning: gettext("Redo"), button: "#redo", run: () => sheet.travel(1) },
    { keys: ["Shift+g"], shown: "⇧G", meaning: gettext("Show or hide the guidelines"), button: "#toggle-guidelines", run: () => showGuidelines(Boolean(find("#guidelines").hidden)) },
    { keys: ["Shift+/"], shown: "?", meaning: gettext("List the keys"), button: "#show-keys", run: () => listKeys([...commands.map(row), ...sheet.keys()]) },
  ];
  for (const { button, run } of commands) {
    if (button) document.querySelectorAll(button).forEach((each) => onClick(/** @type {HTMLElement} */ (each), run));
  }
  showGuidelines(Boolean(localStorage.getItem(GUIDELINES_OPEN)));
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key = keyName(event);
    if (isForControl(target, key)) return;
    const typed = [...event.key].length === 1 && !event.metaKey && event.ctrlKey === event.altKey ? event.key : "";
    // Where letters are text, Alt stands in for Shift.
    const isText = /[\p{L}\p{N}]/u.test(typed) && working() && sheet.wantsText();
    const command = !isText && commands.find(({ keys }) => keys.includes(key.replace("Alt+", "Shift+")));
    // A key that is held down must not answer items that nobody has seen.
    if (event.repeat && !/Arrow|Ctrl|Tab|Backspace|Delete/.test(key)) return event.preventDefault();
    if (command) command.run();
    if (command || (working() && (first(key) || sheet.press(key, typed)))) event.preventDefault();
  });
}

/** Whether the focused control needs the key itself. @param {HTMLElement} target @param {string} key */
function isForControl(target, key) {
  // A dialog keeps the focus for a moment after it closes.
  if (target.closest("dialog")) return Boolean(target.closest("dialog[open]"));
  if (target instanceof HTMLInputElement && target.type !== "checkbox") return target === document.activeElement;
  if (key.endsWith("Tab")) return target !== document.body;
  return key === " " ? Boolean(target.closest("button, input, summary")) : key === "Enter" && Boolean(target.closest("button, a, summary"));
}

/** @param {Command} command @returns {[string, string]} */
const row = ({ shown, meaning }) => [shown, meaning];

/** Whether an item is on screen and takes input. */
export const working = () => !find("#work").hidden && find("#work").ariaBusy !== "true";

export function showWaiting() {
  find("#work").ariaBusy = "true";
}

/** @param {string} caption */
export function showWork(caption) {
  find("#caption").textContent = caption;
  find("#work").ariaBusy = "false";
  find("#work").hidden = false;
  find("#rest").hidden = true;
  hint("");
  clearProblem();
}

/** @param {string} title @param {string} text @param {[label: string, address: string]} [way] in place of the usual one */
export function showRest(title, text, way) {
  if (way) Object.assign(find("#rest .primary"), { textContent: way[0], href: way[1] });
  find("#rest-title").textContent = title;
  find("#rest-text").textContent = text;
  find("#work").hidden = true;
  clearProblem();
  find("#rest").hidden = false;
}

/** @param {string} text @param {boolean} [good] */
export function hint(text, good = false) {
  find("#hint").classList.toggle("good", good);
  find("#hint").textContent = text;
}

/** @param {string} text @param {[label: string, action: () => void][]} ways what the person can do about it */
export function showProblem(text, ways = []) {
  const buttons = ways.map(([label, action]) => onClick(make("button", {}, label), action));
  find("#problem").replaceChildren(make("p", {}, text), make("div", { class: "row" }, ...buttons));
  find("#problem").hidden = false;
  setRefused(true);
}

export function clearProblem() {
  find("#problem").hidden = true;
  setRefused(false);
}
