// The best and the worst of a tuple. The server has put its texts in this person's own order.

import { make, onClick } from "../dom.js";
import { cap, clears } from "../keys.js";

/** @typedef {"best" | "worst"} Side */
/** @typedef {Record<Side, string | null>} Choice */

/** @type {Record<Side, string>} */
const KEYS = { best: "12345678", worst: "qwertyui" };
const SIDES = /** @type {Side[]} */ (["best", "worst"]);

export const onText = false;

/** @type {EditorModule["empty"]} */
export const empty = () => ({ best: null, worst: null });

export const paletted = () => false;

/** @type {EditorModule["keys"]} */
export function keys(layer) {
  /** @type {[string, string][]} */
  const choosing = [["1 2 3 …", gettext("Choose the best")], ["Q W E …", gettext("Choose the worst")]];
  return [...(layer.options.includes("keyless") ? [] : choosing), ["⌫", gettext("Take the choices back")]];
}

/** @param {Surroundings} surroundings @returns {Editor} */
export function create({ host, layer, item, change }) {
  const { units = [], group } = item;
  const keyed = !layer.options.includes("keyless");
  const titles = { best: gettext("Best"), worst: gettext("Worst") };
  const questions = { best: layer.wording.best ?? gettext("Which is the best?"), worst: layer.wording.worst ?? gettext("Which is the worst?") };
  /** @type {Choice} */
  let chosen = empty(layer);
  const done = () => chosen.best !== null && chosen.worst !== null;

  /** An item holds one side at most. Of two items, one choice says it all. @param {Side} side @param {string} id */
  function choose(side, id) {
    const opposite = side === "best" ? "worst" : "best";
    const other = units.length === 2 ? units.find((unit) => unit.id !== id)?.id : chosen[opposite] === id ? null : chosen[opposite];
    change({ ...chosen, [side]: id, [opposite]: other });
  }

  /** The first tap is for the best and the second for the worst. Another on the same text takes it back. @param {string} id */
  function tap(id) {
    const held = SIDES.find((side) => chosen[side] === id);
    if (held) change(units.length === 2 ? empty(layer) : { ...chosen, [held]: null });
    else choose(chosen.best === null || units.length === 2 ? "best" : "worst", id);
  }

  const rows = units.map(({ id, text }, index) => {
    const [best, worst] = SIDES.map((side) => {
      const key = keyed ? cap(KEYS[side][index]) : "";
      const button = make("button", { class: side, "aria-label": `${titles[side]}: ${text}` }, titles[side], key);
      return onClick(button, () => choose(side, id));
    });
    const words = onClick(make("p", { class: "text", dir: "auto" }, text), () => tap(id));
    return { id, best, worst, element: make("li", {}, best, words, worst) };
  });
  const [first, second] = SIDES.map((side) => make("span", { class: side, dir: "auto" }, questions[side]));
  const { question } = layer.wording;
  host.classList.add("lineup");
  host.append(
    question && question.toLowerCase() !== layer.name.toLowerCase() ? make("p", { class: "question", dir: "auto" }, question) : "",
    group ? make("blockquote", { dir: "auto" }, group) : "",
    make("p", { class: "asked" }, first, second),
    make("ol", {}, ...rows.map(({ element }) => element)),
  );

  return {
    done,
    apply() {},
    show(value) {
      chosen = value ?? empty(layer);
      for (const row of rows) {
        for (const side of SIDES) row[side].ariaPressed = String(chosen[side] === row.id);
        row.element.dataset.side = SIDES.find((side) => chosen[side] === row.id) ?? "";
      }
      host.dataset.next = SIDES.find((side) => chosen[side] === null) ?? "";
    },
    press(key) {
      const side = SIDES.find((each) => keyed && key.length === 1 && KEYS[each].slice(0, units.length).includes(key));
      if (side) choose(side, units[KEYS[side].indexOf(key)].id);
      else if (clears(key)) change(empty(layer));
      else return false;
      return true;
    },
    here() {
      const said = SIDES.flatMap((side) => units.filter(({ id }) => id === chosen[side]).map(({ text }) => `${titles[side]}: ${text}`));
      return { labels: [], words: said.join(" ") || [question, group, questions.best, questions.worst, ...units.map(({ text }, index) => `${index + 1}: ${text}`)].join(" ") };
    },
    unfinished() {
      const leftOut = layer.options.includes("optional") && chosen.best === null && chosen.worst === null;
      return done() || leftOut ? "" : gettext("Choose the best and the worst first.");
    },
  };
}

// A tuple is never suggested or disputed, so these leave a value as it is.

/** @type {EditorModule["accept"]} */
export const accept = (value) => value;

/** @type {EditorModule["part"]} */
export const part = (value) => value;

/** @type {EditorModule["settle"]} */
export const settle = (value) => value;
