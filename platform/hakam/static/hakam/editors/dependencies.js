// A head and a relation for each word: two columns of the table, and the tree beside it.

import { byTouch } from "../dom.js";
import { completions, notListed } from "./words.js";

export { accept, empty, onText, part, settle } from "./words.js";

export const paletted = () => false;

/** @type {EditorModule["keys"]} */
export const keys = () => [["0 1 2 …", gettext("In the head column: the number of the word's head, or 0 for the root")]];

/** @param {number | null} head @param {string | null} relation */
const arc = (head, relation) => (head === null && relation === null ? undefined : { head, relation });

/** @type {Columns} */
export function columns(layer, { tokens }) {
  const ids = [0, ...tokens.map(({ id }) => id)];
  const known = (/** @type {string} */ relation) => layer.labels.some(({ name }) => name === relation);
  return [
    {
      title: gettext("head"),
      kind: "head",
      advice: byTouch() ? gettext("Tap a cell, then the word that it depends on. For the root, tap “root”.") : gettext("Type the number of the word that this one depends on, or 0 for the root, and press Tab. Or click that word."),
      read: (cell) => (cell && cell.head !== null ? `${ids.indexOf(cell.head)}` : ""),
      write(cell, text) {
        if (text && !(/^\d+$/.test(text) && Number(text) in ids)) throw new RangeError(interpolate(gettext("Give a number from 0 to %(most)s."), { most: tokens.length }, true));
        const head = text ? ids[Number(text)] : null;
        const rooted = head === 0 && known("root");
        return arc(head, rooted ? "root" : cell?.relation === "root" && head ? null : (cell?.relation ?? null));
      },
    },
    {
      title: gettext("relation"),
      kind: "text",
      advice: byTouch() ? gettext("Tap a cell to fill it in.") : gettext("Type the first letters, then press Enter. Space lists them all."),
      complete: (typed) => completions(layer, typed),
      read: (cell) => cell?.relation ?? "",
      write(cell, text) {
        const subtyped = layer.options.includes("subtypes") && /^[^:]+:\p{L}+$/u.test(text) && known(text.split(":")[0]);
        if (text && !known(text) && !subtyped) throw notListed(text);
        return arc(cell?.head ?? null, text || null);
      },
    },
  ];
}
