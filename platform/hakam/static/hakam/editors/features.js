// Features for each word, as a column of the table that completes Name=Value pairs.

import { byTouch } from "../dom.js";
import { completions, notListed, plainColumn } from "./words.js";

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
    if (wrong) throw notListed(wrong);
    return pairs.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1)).join("|") || undefined;
  }
  const advice = byTouch() ? gettext("Tap a cell to fill it in.") : gettext("Type the start of a name or a value. Space adds another feature, and Enter goes on.");
  return plainColumn(layer, { kind: "list", separator: "|", complete: (typed) => completions(layer, typed), write, advice });
}
