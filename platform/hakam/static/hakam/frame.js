// What annotating and adjudicating show round the sheet: the caption, guidelines, questions and messages.

import { find, make, onClick } from "./dom.js";
import { setRefused } from "./server.js";
import { say } from "./speech.js";

const GUIDELINES_OPEN = "hakam:guidelines-open";

/** @param {boolean} open */
export function showGuidelines(open) {
  find("#guidelines").hidden = !open;
  find("#toggle-guidelines").ariaExpanded = String(open);
  localStorage.setItem(GUIDELINES_OPEN, open ? "yes" : "");
}
showGuidelines(Boolean(localStorage.getItem(GUIDELINES_OPEN)));

/** The box for going on without Enter, as this person left it. @param {string} name @param {boolean} offered */
export function quickChoice(name, offered) {
  const box = /** @type {HTMLInputElement} */ (find("#quick input"));
  find("#quick").hidden = !offered;
  box.checked = offered && Boolean(localStorage.getItem(name));
  box.addEventListener("change", () => localStorage.setItem(name, box.checked ? "yes" : ""));
  return box;
}

/** A dialog that asks for a line of text. Returns what opens it. @param {string} selector @param {(text: string) => void} answered */
export function question(selector, answered) {
  const [dialog, field] = /** @type {[HTMLDialogElement, HTMLInputElement]} */ ([find(selector), find(`${selector} input`)]);
  dialog.addEventListener("submit", ({ submitter }) => {
    const { value, formNoValidate } = /** @type {HTMLButtonElement} */ (submitter);
    dialog.close();
    // A button may hold a ready answer. Cancel holds none.
    if (value || !formNoValidate) answered(value || field.value);
  });
  return () => {
    dialog.showModal();
    field.select();
  };
}

/** Whether an item is on screen and takes input. */
export const working = () => !find("#work").hidden && find("#work").ariaBusy !== "true";

export function showWaiting() {
  find("#work").ariaBusy = "true";
}

/** A bare number would be taken for a count. @param {Item} item */
export const nameOf = ({ name }) => (/^\d+$/.test(name) ? interpolate(gettext("Item %(number)s"), { number: name }, true) : name);

/** @param {string[]} caption @param {string[]} notices */
export function showWork(caption, notices) {
  const parts = caption.filter(Boolean);
  find("#caption").replaceChildren(...parts.flatMap((part) => [" · ", make("bdi", {}, part)]).slice(1));
  find("#notices").replaceChildren(...notices.map((text) => text && make("p", { class: "notice", dir: "auto" }, text)));
  say(parts.join(", "));
  scrollTo(0, 0);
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
  const appearing = find("#rest").hidden;
  find("#rest").hidden = false;
  if (appearing) find("#rest-title").focus();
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
  scrollTo(0, 0);
  setRefused(true);
}

function clearProblem() {
  find("#problem").hidden = true;
  setRefused(false);
}
