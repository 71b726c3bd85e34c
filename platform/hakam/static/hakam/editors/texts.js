// A text for each word, such as its lemma, as a column of the table.

import { byTouch } from "../dom.js";
import { plainColumn } from "./words.js";

export { accept, empty, onText, part, settle } from "./words.js";

export const paletted = () => false;

/** @type {EditorModule["keys"]} */
export const keys = () => [["=", gettext("Copy the word into a text cell")]];

/** @type {Columns} */
export function columns(layer) {
  const advice = byTouch() ? gettext("Tap a cell to fill it in.") : gettext("Type it, then press Enter. Space starts from the word, and = copies it.");
  return plainColumn(layer, { kind: "text", copiesWord: true, advice });
}
