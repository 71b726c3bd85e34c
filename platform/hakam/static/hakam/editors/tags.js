// A tag for each word. A tag's key tags the word under the cursor and moves on.

import { coloured, make } from "../dom.js";
import { arrowTarget } from "../keys.js";

export { accept, empty, onText, part, settle } from "./words.js";

/** @type {Columns} */
export const columns = (layer) => [{ title: layer.name, kind: "keyed", read: (cell) => cell ?? "", write: (_cell, text) => text || undefined }];

/** @type {EditorModule["keys"]} */
export const keys = () => [
  ["← → ↑ ↓", gettext("Move between words")],
  ["Space", gettext("Accept this word's suggestion, or go on")],
  ["⌫", gettext("Clear this word's tag, or the one before")],
];

/** @type {Creator} */
export function create({ host, layer, item: { tokens }, suggestion = {}, change, moved }) {
  /** @type {Record<string, string | null>} */
  let tags = {};
  let cursor = -1;
  const chips = tokens.map(() => make("span", { class: "chip" }));
  const words = tokens.map(({ form }, index) => {
    const word = make("span", { class: "word", role: "option" }, make("span", { class: "form" }, form), chips[index]);
    word.addEventListener("click", () => go(index));
    return word;
  });
  const row = make("div", { class: "words-row", dir: "auto", role: "listbox", "aria-label": layer.name }, ...words);
  host.append(row);

  /** @param {number} index */
  function go(index) {
    if (words[cursor]) words[cursor].ariaSelected = "false";
    cursor = Math.max(0, Math.min(index, words.length - 1));
    words[cursor].ariaSelected = "true";
    words[cursor].scrollIntoView({ block: "nearest" });
    moved();
  }

  const firstUntagged = () => tokens.findIndex(({ id }) => !tags[id]);

  /** @param {string | null} label */
  function apply(label) {
    const { [tokens[cursor].id]: _old, ...others } = tags;
    const value = label === null ? others : { ...others, [tokens[cursor].id]: label };
    if (label !== null) go(cursor + 1);
    change(value);
  }

  return {
    apply,
    goTo: go,
    show(value) {
      tags = value;
      for (const [index, { id }] of tokens.entries()) {
        const [tag, chip] = [tags[id], chips[index]];
        const offered = tag === undefined && suggestion[id];
        chip.textContent = offered || (tag ?? (tag === null ? "—" : "?"));
        chip.classList.toggle("suggested", Boolean(offered));
        chip.classList.toggle("none", !tag);
        if (tag) coloured(chip, layer, tag);
        else chip.style.removeProperty("--colour");
      }
      if (cursor < 0) go(firstUntagged());
    },
    press(key) {
      const target = key === " " ? cursor + 1 : arrowTarget(key, cursor, words.length, row, (index) => words[index].getBoundingClientRect());
      const { id } = tokens[cursor];
      if (key === " " && !tags[id] && suggestion[id]) apply(suggestion[id]);
      else if (target !== null) go(target);
      else if (key === "Backspace" || key === "Delete") {
        if (key === "Backspace" && !tags[tokens[cursor].id]) go(cursor - 1);
        apply(null);
      } else return false;
      return true;
    },
    here: () => ({ labels: [tags[tokens[cursor]?.id] ?? []].flat(), words: tokens[cursor]?.form ?? "", extent: tokens[cursor] && [tokens[cursor].start, tokens[cursor].end] }),
    unfinished() {
      const index = firstUntagged();
      if (index < 0 || layer.options.includes("optional")) return "";
      go(index);
      return interpolate(gettext("“%(word)s” has no tag yet."), { word: tokens[index].form }, true);
    },
    focus: ({ positions }) => go(tokens.findIndex(({ id }) => `${id}` === positions[0])),
    mark(disputed) {
      const decided = new Map(disputed.map(({ point, decided }) => [Number(point.positions[0]), decided]));
      for (const [index, { id }] of tokens.entries()) {
        words[index].classList.toggle("open", decided.get(id) === false);
        words[index].classList.toggle("decided", decided.get(id) === true);
      }
    },
  };
}
