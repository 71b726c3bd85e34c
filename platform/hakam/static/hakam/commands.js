// The page's commands, their buttons and keys, and who gets each key that is pressed.

import { find, make, onClick } from "./dom.js";
import { showGuidelines, working } from "./frame.js";
import { cap, keyName, singleKeys, turnedOff, written } from "./keys.js";
import { commandKey } from "./modules.js";

/** @typedef {{keys: string[], meaning: string, button?: string, run: () => void}} Command The first key is the one shown. */
/** @typedef {import("./sheet.js").Sheet} Sheet */
/** @typedef {{press(key: string): boolean, keys: [string, string][]}} OwnKeys */

/** @param {[string, string][]} rows */
function listKeys(rows) {
  const lines = rows.map(([key, meaning]) => make("tr", {}, make("th", { scope: "row" }, make("kbd", {}, key)), make("td", {}, make("bdi", {}, meaning))));
  find("#keys tbody").replaceChildren(...lines);
  /** @type {HTMLDialogElement} */ (find("#keys")).showModal();
}

/** @param {Command} command */
function attach({ keys: [key], button, run }) {
  if (!button) return;
  for (const each of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(button))) {
    each.append(cap(commandKey(key)));
    each.ariaKeyShortcuts = commandKey(key).replace("Ctrl", "Control");
    onClick(each, run);
  }
}

function offerSingleKeys() {
  const box = /** @type {HTMLInputElement} */ (find("#single-keys"));
  const show = () => document.body.classList.toggle("keyless", !singleKeys.on);
  box.checked = singleKeys.on;
  box.addEventListener("change", () => {
    singleKeys.on = box.checked;
    show();
  });
  show();
}

/** @param {Sheet} sheet @param {Command[]} own the page's commands @param {OwnKeys} first takes a key before anything else */
export function wire(sheet, own, first) {
  /** @type {Command[]} */
  const commands = [
    ...own,
    { keys: ["Ctrl+z"], meaning: gettext("Undo"), button: "#undo", run: () => sheet.travel(-1) },
    { keys: ["Ctrl+y", "Ctrl+Shift+z"], meaning: gettext("Redo"), button: "#redo", run: () => sheet.travel(1) },
    { keys: ["Shift+g"], meaning: gettext("Show or hide the guidelines"), button: "#toggle-guidelines", run: () => showGuidelines(Boolean(find("#guidelines").hidden)) },
    { keys: ["Shift+/"], meaning: gettext("List the keys"), button: "#show-keys", run: () => listKeys([...first.keys, ...sheet.keys(), ...commands.map(row)]) },
  ];
  commands.forEach(attach);
  offerSingleKeys();
  // The second click of a double one would answer an item that nobody has seen.
  find("#submit").addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), { capture: true });
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key = keyName(event);
    if (isForControl(target, key)) return;
    const typed = [...event.key].length === 1 && !event.metaKey && event.ctrlKey === event.altKey ? event.key : "";
    const inText = working() && sheet.wantsText();
    const off = turnedOff(key);
    if (off && !inText) return;
    const command = !off && !(inText && /[\p{L}\p{N}]/u.test(typed)) && commands.find(({ keys }) => keys.includes(key.replace("Alt+", "Shift+")));
    // So would a key that is held down.
    if (event.repeat && !/Arrow|Ctrl|Tab|Backspace|Delete/.test(key)) return event.preventDefault();
    if (key === "Escape" && working()) sheet.focus();
    const taken = !off && working() && first.press(key);
    if (command && !taken) command.run();
    if (taken || command || (working() && sheet.press(key, typed))) event.preventDefault();
  });
}

/** Whether the focused control needs the key itself. @param {HTMLElement} target @param {string} key */
function isForControl(target, key) {
  // A dialog keeps the focus for a moment after it closes.
  if (target.closest("dialog")) return Boolean(target.closest("dialog[open]"));
  if (target.matches("select, input:not([type=checkbox])")) return target === document.activeElement;
  if (key.endsWith("Tab")) return !target.matches("body, .surface");
  if (/^(Arrow|Page|Home|End| )/.test(key) && target.closest("#guidelines, .precedent, .described, .context, .sentence")) return true;
  return key === " " ? Boolean(target.closest("button, input, summary")) : key === "Enter" && Boolean(target.closest("button, a, summary"));
}

/** @param {Command} command @returns {[string, string]} */
const row = ({ keys, meaning }) => [written(commandKey(keys[0])), meaning];
