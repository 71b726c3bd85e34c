// A tag for each word. A tag's key tags the word under the cursor and moves on.

import { coloured, make } from "../dom.js";
import { arrowTarget } from "../keys.js";

export const onText = true;

/** @type {EditorModule["empty"]} */
export const empty = () => ({});

/** @type {EditorModule["keys"]} */
export const keys = () => [
  ["← → ↑ ↓", gettext("Move between words")],
  ["⌫", gettext("Clear this word's tag, or the one before")],
];

/** @type {EditorModule["create"]} */
export function create({ host, layer, item: { tokens }, change, moved }) {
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
    show(value) {
      tags = value;
      for (const [index, { id }] of tokens.entries()) {
        const [tag, chip] = [tags[id], chips[index]];
        chip.textContent = tag ?? (tag === null ? "—" : "?");
        chip.classList.toggle("none", !tag);
        if (tag) coloured(chip, layer, tag);
        else chip.style.removeProperty("--colour");
      }
      if (cursor < 0) go(firstUntagged());
    },
    press(key) {
      const target = key === " " ? cursor + 1 : arrowTarget(key, cursor, words.length, row, (index) => words[index].getBoundingClientRect());
      if (target !== null) go(target);
      else if (key === "Backspace" || key === "Delete") {
        if (key === "Backspace" && !tags[tokens[cursor].id]) go(cursor - 1);
        apply(null);
      } else return false;
      return true;
    },
    here: () => ({ labels: [tags[tokens[cursor]?.id] ?? []].flat(), words: tokens[cursor]?.form ?? "" }),
    unfinished() {
      const index = firstUntagged();
      if (index < 0 || layer.options.includes("optional")) return "";
      go(index);
      return interpolate(gettext("“%(word)s” has no tag yet."), { word: tokens[index].form }, true);
    },
    focus: ({ options }) => go(tokens.findIndex(({ id }) => id in options[0].value)),
    mark(disputed) {
      const decided = new Map(disputed.map(({ point, decided }) => [Number(Object.keys(point.options[0].value)[0]), decided]));
      for (const [index, { id }] of tokens.entries()) {
        words[index].classList.toggle("open", decided.get(id) === false);
        words[index].classList.toggle("decided", decided.get(id) === true);
      }
    },
  };
}

/** @type {EditorModule["part"]} */
export const part = (value, { options }) => Object.fromEntries(Object.keys(options[0].value).map((id) => [id, value[id]]));

/** @type {EditorModule["settle"]} */
export const settle = (value, _point, option) => ({ ...value, ...option.value });
