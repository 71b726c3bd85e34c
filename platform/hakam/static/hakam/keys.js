// Keys are named by their place on a US keyboard, so that they work on Cyrillic and Arabic layouts.

import { make, rightward } from "./dom.js";

const TURNED_OFF = "hakam:single-keys-off";

/** @type {Record<string, string>} */
const PLACES = { Period: ".", Comma: ",", Semicolon: ";", Slash: "/", BracketLeft: "[", BracketRight: "]", Minus: "-", Equal: "=" };

/** Such as "n", "Shift+1", "Ctrl+z" or "ArrowLeft". @param {KeyboardEvent} event */
export function keyName(event) {
  const place = event.code.match(/^(?:Key|Digit)(\w)$/)?.[1].toLowerCase() ?? PLACES[event.code] ?? event.key;
  const control = event.ctrlKey || event.metaKey;
  return (control ? "Ctrl+" : "") + (event.altKey ? "Alt+" : "") + (event.shiftKey ? "Shift+" : "") + place;
}

/** Single keys can be turned off, since dictation or a tremor would set them off. */
export const singleKeys = {
  get on() {
    return !localStorage.getItem(TURNED_OFF);
  },
  set on(value) {
    localStorage.setItem(TURNED_OFF, value ? "" : "yes");
  },
};

/** @param {string} key */
export const turnedOff = (key) => /^(Shift\+)?\S$/u.test(key) && !singleKeys.on;

/** A key as it is written for people. @param {string} key */
export function written(key) {
  if (key === "Shift+/") return "?";
  return key.replace("Backspace", "⌫").replace("Shift+", "⇧").replace(/(?<=Ctrl|Alt)\+/, " ").replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** A key to show on its button, whose name it is no part of. @param {string} key */
export const cap = (key) => make("kbd", { "aria-hidden": "true" }, written(key));

/** @param {string} key */
export const clears = (key) => key === "Backspace" || key === "Delete";

/**
 * The index that an arrow, Home or End leads to among things laid out in lines, or null for any other key.
 * @param {string} key
 * @param {number} index
 * @param {number} count
 * @param {HTMLElement} within
 * @param {(index: number) => DOMRect} rectOf
 */
export function arrowTarget(key, index, count, within, rectOf) {
  if (key === "Home" || key === "End") return key === "Home" ? 0 : count - 1;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    return Math.max(0, Math.min(count - 1, index + (key === "ArrowRight" ? 1 : -1) * rightward(within)));
  }
  if (key !== "ArrowUp" && key !== "ArrowDown") return null;
  const step = key === "ArrowDown" ? 1 : -1;
  const from = rectOf(index);
  let [best, least, lineTop] = [index, Infinity, NaN];
  for (let other = index + step; other >= 0 && other < count; other += step) {
    const rect = rectOf(other);
    if (Math.abs(rect.top - from.top) < from.height / 2) continue;
    if (Math.abs(rect.top - lineTop) > from.height / 2) break;
    lineTop = rect.top;
    const distance = Math.abs(rect.left + rect.right - from.left - from.right);
    if (distance < least) [best, least] = [other, distance];
  }
  return best;
}
