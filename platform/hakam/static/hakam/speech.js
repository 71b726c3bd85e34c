// What a screen reader is told of the things that the eye sees change.

import { find, make } from "./dom.js";

const KEPT_FOR = 5000;
/** @type {string[]} */
let pending = [];

/** All that one action has to say is said together, and once. @param {string} text */
export function say(text) {
  if (!text.trim() || pending.includes(text) || pending.push(text) > 1) return;
  setTimeout(() => {
    // A new element each time, or the same words twice running would be no change.
    const line = find("#spoken").appendChild(make("p", {}, pending.join("; ")));
    pending = [];
    setTimeout(() => line.remove(), KEPT_FOR);
  });
}
