// Features for each word, as a column of the table that completes Name=Value pairs.

import { completions } from "./words.js";

export { accept, empty, onText, part, settle } from "./words.js";

export const paletted = () => false;

/** @type {EditorModule["keys"]} */
export const keys = () => [["Space", gettext("While typing features: take this one, and add another")]];

/** @type {Columns} */
export function columns(layer) {
  const known = new Set(layer.labels.map(({ name }) => name));
  /** @param {string} pair */
  const fits = (pair) => layer.options.includes("open") || pair.split("=")[1]?.split(",").every((value) => known.has(`${pair.split("=")[0]}=${value}`));
  /** @type {Column["write"]} */
  function write(_cell, text) {
    const pairs = [...new Set(text.split("|").map((pair) => pair.trim()).filter(Boolean))];
    const wrong = pairs.find((pair) => !fits(pair));
    if (wrong) throw new RangeError(interpolate(gettext("“%(text)s” is not in the list."), { text: wrong }, true));
    return pairs.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1)).join("|") || undefined;
  }
  return [{ title: layer.name, kind: "list", separator: "|", complete: (typed) => completions(layer, typed), read: (cell) => cell ?? "", write }];
}
