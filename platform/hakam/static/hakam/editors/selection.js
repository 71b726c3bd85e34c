// Choosing a stretch of a marked text with the arrows, the mouse or a finger. It snaps to words unless `exact`.

import { same } from "../dom.js";
import { Cursor } from "./cursor.js";

export class Selection {
  /** @param {import("./marked-text.js").MarkedText} text @param {Surroundings} surroundings @param {boolean} exact @param {() => void} redraw */
  constructor(text, { host, item, moved }, exact, redraw) {
    this.text = text;
    this.exact = exact;
    this.moved = moved;
    this.letters = [...item.text];
    // The words of a multiword token share one stretch of text.
    this.words = item.tokens.filter((token, index) => token.start !== item.tokens[index - 1]?.start);
    /** @type {Extent} */
    this.extent = [this.words[0].start, this.words[0].end];
    this.cursor = new Cursor(this.words.length, this.#rectOf, () => this.#followCursor());
    text.paragraph.addEventListener("click", (event) => this.#click(/** @type {PointerEvent} */ (event)));
    const leaving = new AbortController();
    document.addEventListener("selectionchange", () => this.takeDragged(), { signal: leaving.signal });
    const resizing = new ResizeObserver(() => {
      if (host.isConnected) return requestAnimationFrame(redraw);
      leaving.abort();
      return resizing.disconnect();
    });
    resizing.observe(host);
  }

  /** @param {Extent} [extent] */
  spelled(extent = this.extent) {
    return this.letters.slice(...extent).join("");
  }

  /** @param {Extent} extent */
  #set(extent) {
    this.extent = extent;
    this.text.select(extent);
    this.moved();
  }

  #followCursor() {
    getSelection()?.removeAllRanges();
    this.#set([this.words[this.cursor.first].start, this.words[this.cursor.last].end]);
    this.text.cursor.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Extent} extent @param {boolean} exactly */
  #selectText([start, end], exactly) {
    const { words } = this;
    const [first, last] = [words.findIndex((word) => word.end > start), words.findLastIndex((word) => word.start < end)];
    if (first < 0 || last < first) return;
    this.cursor.place(first, last);
    this.#set(exactly ? [Math.max(start, words[first].start), Math.min(end, words[last].end)] : [words[first].start, words[last].end]);
  }

  /** @param {Extent} extent */
  select(extent) {
    getSelection()?.removeAllRanges();
    this.#selectText(extent, true);
    this.text.cursor.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** Select the one of these that follows the selection, going round. @param {{start: number, end: number}[]} spans in reading order */
  selectNext(spans) {
    const at = spans.findLastIndex(({ start, end }) => same([start, end], this.extent));
    const next = (at < 0 ? spans.find(({ end }) => end > this.extent[0]) : spans[at + 1]) ?? spans[0];
    if (next) this.select([next.start, next.end]);
  }

  /** Shrink to one word: the one after the selection, or else the cursor's. @param {boolean} onward */
  collapse(onward) {
    this.cursor.select(onward ? Math.min(this.cursor.last + 1, this.words.length - 1) : this.cursor.at);
  }

  takeDragged() {
    const extent = this.text.selection();
    if (extent && extent[0] < extent[1]) this.#selectText(extent, this.exact);
  }

  /** @param {number} index */
  #rectOf = (index) => this.text.range([this.words[index].start, this.words[index].end]).getBoundingClientRect();

  /** @param {PointerEvent} event */
  #click(event) {
    const { clientX: x, clientY: y } = event;
    const caret = this.text.selection();
    if (caret && caret[0] < caret[1]) return;
    const index = this.words.findIndex((_word, at) => {
      const rect = this.#rectOf(at);
      return rect.left - 3 <= x && x <= rect.right + 3 && rect.top - 8 <= y && y <= rect.bottom + 8;
    });
    if (index >= 0) this.cursor.point(index, event);
  }

  /** Move the start (0) or the end (1) by a letter. @param {number} edge @param {number} step */
  nudge(edge, step) {
    const [start, end] = this.extent.with(edge, this.extent[edge] + step);
    getSelection()?.removeAllRanges();
    if (start >= 0 && start < end && end <= this.letters.length) this.#set([start, end]);
  }

  /** @param {string} key */
  press(key) {
    return this.cursor.press(key, this.text.element);
  }
}
