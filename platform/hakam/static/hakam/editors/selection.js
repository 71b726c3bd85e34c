// Choosing a stretch of a marked text with the arrows, the mouse or a finger. It snaps to words unless `exact`.

import { same } from "../dom.js";
import { arrowTarget } from "../keys.js";

export class Selection {
  #anchor = 0;
  #cursor = 0;
  #tapped = false; // a finger has chosen a first word, and the next tap gives the last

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

  /** @param {number} from @param {number} to */
  #selectWords(from, to) {
    getSelection()?.removeAllRanges();
    [this.#anchor, this.#cursor, this.#tapped] = [from, to, false];
    this.#set([this.words[Math.min(from, to)].start, this.words[Math.max(from, to)].end]);
    this.text.cursor.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Extent} extent @param {boolean} exactly */
  #selectText([start, end], exactly) {
    const { words } = this;
    const [first, last] = [words.findIndex((word) => word.end > start), words.findLastIndex((word) => word.start < end)];
    if (first < 0 || last < first) return;
    [this.#anchor, this.#cursor] = [first, last];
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
    const to = onward ? Math.min(Math.max(this.#anchor, this.#cursor) + 1, this.words.length - 1) : this.#cursor;
    this.#selectWords(to, to);
  }

  takeDragged() {
    const extent = this.text.selection();
    if (extent && extent[0] < extent[1]) this.#selectText(extent, this.exact);
  }

  /** @param {number} index */
  #rectOf = (index) => this.text.range([this.words[index].start, this.words[index].end]).getBoundingClientRect();

  /** @param {PointerEvent} event */
  #click({ clientX: x, clientY: y, shiftKey, pointerType }) {
    const caret = this.text.selection();
    if (caret && caret[0] < caret[1]) return;
    const index = this.words.findIndex((_word, at) => {
      const rect = this.#rectOf(at);
      return rect.left - 3 <= x && x <= rect.right + 3 && rect.top - 8 <= y && y <= rect.bottom + 8;
    });
    if (index < 0) return;
    const extending = shiftKey || this.#tapped;
    this.#selectWords(extending ? this.#anchor : index, index);
    this.#tapped = !extending && pointerType === "touch";
  }

  /** @param {string} key */
  press(key) {
    const target = arrowTarget(key.replace("Shift+", ""), this.#cursor, this.words.length, this.text.element, this.#rectOf);
    if (target !== null) this.#selectWords(key.startsWith("Shift+") ? this.#anchor : target, target);
    else if (key === "Escape") this.collapse(false);
    else if ((key === "-" || key === "=") && this.exact) {
      const end = this.extent[1] + (key === "=" ? 1 : -1);
      if (this.extent[0] < end && end <= this.letters.length) this.#set([this.extent[0], end]);
    } else return false;
    return true;
  }
}
