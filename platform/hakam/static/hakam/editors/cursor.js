// A run of words, chosen with the arrows, the mouse or a finger. It reaches from an anchor to the cursor.

import { arrowTarget } from "../keys.js";

/** @returns {[string, string][]} */
export const cursorKeys = () => [
  ["← → ↑ ↓", gettext("Move between words")],
  ["⇧← ⇧→", gettext("Select more words, or fewer")],
];

export class Cursor {
  anchor = 0;
  at = 0;
  #tapped = false; // a finger has chosen a first word, and the next tap gives the last

  /** @param {number} count of words @param {(index: number) => DOMRect} rectOf @param {() => void} moved */
  constructor(count, rectOf, moved) {
    this.count = count;
    this.rectOf = rectOf;
    this.moved = moved;
  }

  get first() {
    return Math.min(this.anchor, this.at);
  }

  get last() {
    return Math.max(this.anchor, this.at);
  }

  /** Without telling anyone. @param {number} anchor @param {number} at */
  place(anchor, at) {
    [this.anchor, this.at, this.#tapped] = [anchor, at, false];
  }

  /** @param {number} anchor */
  select(anchor, at = anchor) {
    this.place(anchor, at);
    this.moved();
  }

  /** @param {number} index the word under the pointer @param {PointerEvent} event */
  point(index, { shiftKey, pointerType }) {
    const extending = shiftKey || this.#tapped;
    this.select(extending ? this.anchor : index, index);
    this.#tapped = !extending && pointerType === "touch";
  }

  /** Whether the key is one that moves. @param {string} key @param {HTMLElement} within gives the direction of the text */
  press(key, within) {
    const target = key === "Escape" ? this.at : arrowTarget(key.replace("Shift+", ""), this.at, this.count, within, this.rectOf);
    if (target !== null) this.select(key.startsWith("Shift+") ? this.anchor : target, target);
    return target !== null;
  }
}
