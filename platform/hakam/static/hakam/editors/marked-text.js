// A text with marks drawn behind and below it. The text stays one run, so that the browser shapes and orders
// it as it would anywhere. This is also the one place where code points meet the browser's UTF-16 offsets.

import { coloured, make, rightward } from "../dom.js";

/** @typedef {{start: number, end: number, label: string, caption?: string, suggested?: boolean}} Span */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

const ROW = 24; // the height of one stacked span, in pixels
const LEAST_ROWS = 2;

export class MarkedText {
  /** @param {HTMLElement} host @param {Layer} layer @param {string} text */
  constructor(host, layer, text) {
    this.layer = layer;
    this.node = new Text(text);
    this.paragraph = make("p", { class: "text" }, this.node);
    this.spans = make("div", { class: "marks", "aria-hidden": "true" });
    this.cursor = make("div", { class: "marks" });
    this.element = make("div", { class: "marked", dir: "auto" }, this.paragraph, this.spans, this.cursor);
    host.append(this.element);
    /** The UTF-16 offset of each code point, and of the end. */
    this.units = [0];
    for (const character of text) this.units.push(this.units[this.units.length - 1] + character.length);
    this.#makeRoom(LEAST_ROWS);
  }

  /** @param {Extent} extent */
  range([start, end]) {
    const range = new Range();
    range.setStart(this.node, this.units[start]);
    range.setEnd(this.node, this.units[end]);
    return range;
  }

  /** What the browser has selected of the text; a caret is an empty extent. @returns {Extent | null} */
  selection() {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    if (!range?.intersectsNode(this.node)) return null;
    const from = range.startContainer === this.node ? range.startOffset : 0;
    const to = range.endContainer === this.node ? range.endOffset : this.node.length;
    return [this.units.findLastIndex((unit) => unit <= from), this.units.findIndex((unit) => unit >= to)];
  }

  /** One box for each piece of an extent, relative to the element. Mixed directions can split it within a line. @param {Extent} extent */
  #boxes(extent) {
    const origin = this.element.getBoundingClientRect();
    const rects = [...this.range(extent).getClientRects()].filter(({ width }) => width > 0.5);
    /** @type {Box[]} */
    const boxes = [];
    for (const rect of rects.sort((a, b) => (Math.abs(a.top - b.top) > a.height / 2 ? a.top - b.top : a.left - b.left))) {
      const box = { left: rect.left - origin.left, right: rect.right - origin.left, top: rect.top - origin.top, bottom: rect.bottom - origin.top };
      const last = boxes.at(-1);
      if (last && box.top < last.bottom - 2 && box.left <= last.right + 1) last.right = box.right;
      else boxes.push(box);
    }
    return boxes;
  }

  /** @param {string} kind @param {Extent} extent */
  #behind(kind, extent) {
    return this.#boxes(extent).map((box) => placed(make("div", { class: kind }), box.left, box.top, box.right - box.left, box.bottom - box.top));
  }

  /** @param {number} rows */
  #makeRoom(rows) {
    this.rows = rows;
    this.element.style.setProperty("--room", `${rows * ROW}px`);
  }

  /** @param {Extent} extent */
  select(extent) {
    this.cursor.replaceChildren(...this.#behind("selected", extent));
  }

  /** @param {Span[]} spans @param {Extent[]} disputed @param {(span: Span) => void} clicked */
  draw(spans, disputed, clicked) {
    const innerFirst = spans.toSorted((a, b) => a.end - a.start - (b.end - b.start));
    const pieces = innerFirst.flatMap((span) =>
      this.#boxes([span.start, span.end]).map((box) => {
        const name = make("b", {}, span.caption ?? span.label);
        const bar = coloured(make("div", { class: span.suggested ? "span suggested" : "span" }, name), this.layer, span.label);
        bar.addEventListener("click", () => clicked(span));
        return { box, bar, name, left: box.left, right: box.right, row: 0 };
      }),
    );
    const washes = spans.filter(({ suggested }) => !suggested).flatMap(({ start, end, label }) => this.#behind("wash", [start, end]).map((wash) => coloured(wash, this.layer, label)));
    this.spans.replaceChildren(...washes, ...disputed.flatMap((extent) => this.#behind("open", extent)), ...pieces.map(({ bar }) => bar));
    // A name may be wider than its words. Each piece takes the first row in which it covers nothing.
    const leftToRight = rightward(this.element) > 0;
    for (const [index, piece] of pieces.entries()) {
      const width = Math.max(piece.name.offsetWidth, piece.right - piece.left);
      if (leftToRight) piece.right = piece.left + width;
      else piece.left = piece.right - width;
      const near = pieces.slice(0, index).filter((other) => Math.abs(other.box.top - piece.box.top) < ROW && other.left < piece.right - 1 && piece.left < other.right - 1);
      piece.row = Math.max(-1, ...near.map(({ row }) => row)) + 1;
    }
    const rows = Math.max(LEAST_ROWS, ...pieces.map(({ row }) => row + 1));
    if (rows !== this.rows) {
      this.#makeRoom(rows);
      this.draw(spans, disputed, clicked);
      return;
    }
    for (const { bar, box, row } of pieces) placed(bar, box.left, box.bottom + 3 + row * ROW, box.right - box.left);
  }
}

/** @param {HTMLElement} element @param {number} left @param {number} top @param {number} width @param {number} [height] */
function placed(element, left, top, width, height) {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: height ? `${height}px` : "" });
  return element;
}
