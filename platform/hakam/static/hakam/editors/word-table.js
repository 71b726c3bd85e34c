// The table of words as elements: a row for each word, and a cell for each column.

import { coloured, make } from "../dom.js";

/** @param {Item} item @param {Column[]} columns */
export function wordTable({ tokens, others }, columns) {
  const cells = tokens.map(() => columns.map(({ kind }) => make("td", { class: `cell ${kind}-cell` }, make("span", { dir: "auto" }))));
  const words = tokens.map(({ form }) => make("th", { scope: "row" }, make("span", { class: "form", dir: "auto" }, form)));
  const rows = tokens.map((_token, row) => make("tr", {}, make("td", { class: "number" }, `${row + 1}`), words[row], ...cells[row]));
  const titles = columns.map(({ title }) => make("th", { scope: "col" }, title));
  const header = make("tr", {}, make("td", { class: "number" }), make("th", { scope: "col" }, gettext("word")), ...titles);
  const table = make("table", { role: "grid", "aria-label": gettext("Words") }, make("thead", {}, header), make("tbody", {}, ...rows));
  for (const { id, form } of others) {
    const title = id.includes("-") ? gettext("multiword token") : gettext("empty node");
    const extra = make("tr", { class: "other" }, make("td", { class: "number" }, id), make("th", {}, make("bdi", {}, form)), make("td", { colspan: `${columns.length}` }, title));
    table.tBodies[0].insertBefore(extra, rows[parseInt(id) - (id.includes("-") ? 1 : 0)] ?? null);
  }
  return { table, rows, words, cells, titles };
}

/** The text with each word's number, since its head may have scrolled out of the table. @param {Item} item */
export function numbered({ text, tokens }) {
  const letters = [...text];
  // The words of a multiword token end together.
  const parts = tokens.flatMap(({ end }, index) => [letters.slice(tokens[index - 1]?.end ?? 0, end).join(""), make("sub", { "data-number": `${index + 1}`, "aria-hidden": "true" })]);
  return [...parts, letters.slice(tokens.at(-1)?.end).join("")];
}

/** @param {HTMLElement} cell @param {Column} column @param {Layer} layer @param {any} value @param {any} suggested */
export function fillCell(cell, column, layer, value, suggested) {
  const shown = /** @type {HTMLElement} */ (cell.firstChild);
  const text = column.read(suggested ?? value);
  const chip = Boolean(text) && column.kind === "keyed";
  shown.textContent = text || (value === null && !layer.options.includes("optional") ? "—" : "");
  shown.title = text;
  shown.classList.toggle("suggested", Boolean(suggested));
  shown.classList.toggle("chip", chip);
  if (chip) coloured(shown, layer, text);
}

/**
 * Lets a mouse drag a word onto another row, or onto the header, which is row -1. A finger scrolls instead.
 * @param {HTMLElement[]} words
 * @param {(word: number, over: number, dropped: boolean) => void} dragged
 */
export function draggable(words, dragged) {
  /** @param {PointerEvent} event */
  const under = ({ clientY }) => words.findLastIndex((each) => each.getBoundingClientRect().top <= clientY);
  for (const [at, word] of words.entries()) {
    word.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch") return;
      let left = false;
      word.setPointerCapture(event.pointerId);
      word.onpointermove = (moved) => (left ||= under(moved) !== at) && dragged(at, under(moved), false);
      word.onpointerup = word.onpointercancel = (ended) => {
        word.onpointermove = word.onpointerup = word.onpointercancel = null;
        if (!left) return;
        // The browser follows a captured drag with a click.
        addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal: AbortSignal.timeout(0) });
        dragged(at, ended.type === "pointerup" ? under(ended) : at, true);
      };
    });
  }
}
