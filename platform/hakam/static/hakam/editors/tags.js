// A tag for each word. A tag's key tags the word under the cursor and moves on.

import { coloured, make } from "../dom.js";
import { arrowTarget, clears } from "../keys.js";
import { decidedWords, plainColumn } from "./words.js";

export { accept, empty, onText, part, settle } from "./words.js";

const advice = gettext("Choose a tag for the framed word. The frame then moves on.");

/** @type {Columns} */
export const columns = (layer) => plainColumn(layer, { kind: "keyed", advice });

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
  const chips = tokens.map(() => make("span", { class: "chip", dir: "auto" }));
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
      else if (clears(key)) {
        if (key === "Backspace" && !tags[tokens[cursor].id]) go(cursor - 1);
        apply(null);
      } else return false;
      return true;
    },
    here() {
      if (cursor < 0) return { labels: [], words: "" };
      const { id, form, start, end } = tokens[cursor];
      return { labels: [tags[id] ?? []].flat(), suggested: tags[id] ? [] : [suggestion[id] ?? []].flat(), words: form, extent: [start, end], advice };
    },
    unfinished() {
      const index = firstUntagged();
      if (index < 0 || layer.options.includes("optional")) return "";
      go(index);
      return interpolate(gettext("“%(word)s” has no tag yet."), { word: tokens[index].form }, true);
    },
    focus: ({ positions }) => go(tokens.findIndex(({ id }) => `${id}` === positions[0])),
    mark(disputed) {
      const decided = decidedWords(disputed);
      for (const [index, { id }] of tokens.entries()) {
        words[index].classList.toggle("open", decided.get(id) === false);
        words[index].classList.toggle("decided", decided.get(id) === true);
      }
    },
  };
}
