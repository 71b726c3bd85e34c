// Labelled arrows. Select the source, press =, select the target, and press a label's key.

import { coloured, make, onClick, rightward, same } from "../dom.js";
import { cap, clears } from "../keys.js";
import { cursorKeys } from "./cursor.js";
import { MarkedText } from "./marked-text.js";
import { Selection } from "./selection.js";

/** @typedef {{source: Extent, target: Extent, label: string}} Relation */

export const onText = true;

/** @type {EditorModule["empty"]} */
export const empty = () => [];

/** @type {EditorModule["keys"]} */
export const keys = () => [
  ...cursorKeys(),
  ["Space", gettext("Select the next span")],
  ["=", gettext("Start an arrow at the selection")],
  ["⌫", gettext("Remove the relation here")],
];

/** @param {Relation[]} relations */
const ordered = (relations) => relations.toSorted((a, b) => [...a.source, ...a.target].map((n, i) => n - [...b.source, ...b.target][i]).find(Boolean) ?? (a.label < b.label ? -1 : 1));

/** @type {Creator} */
export function create(surroundings) {
  const { host, layer, item, context, answer, change, moved } = surroundings;
  const text = new MarkedText(host, layer, item.text);
  const selection = new Selection(text, surroundings, false, draw);
  const start = onClick(make("button", {}, gettext("Start an arrow here"), cap("=")), begin);
  const list = make("ol", { class: "relations", dir: rightward(text.element) > 0 ? "ltr" : "rtl" });
  const arrow = list.dir === "ltr" ? "→" : "←";
  const advice = gettext("Select where an arrow starts, and choose “Start an arrow here”. Then select where it ends, and choose a label.");
  /** @type {Relation[]} */
  let relations = [];
  /** @type {Extent | null} */
  let source = null;
  /** @type {Extent[]} */
  let disputed = [];
  host.after(list, make("p", { class: "row tools" }, start));

  /** The spans of this sheet's other layers and of the gold that it shows. @returns {import("./marked-text.js").Span[]} */
  function spans() {
    const settled = Object.values(context).flat().flatMap(({ label, extent }) => (extent ? [{ start: extent[0], end: extent[1], label }] : []));
    const own = Object.values(answer()).flat().filter((each) => each?.end);
    return [...own, ...settled].sort((a, b) => a.start - b.start || b.end - a.end);
  }

  function draw() {
    const ends = relations.flatMap(({ source, target, label }, index) => [
      { start: source[0], end: source[1], label, caption: `${label} ${index + 1} ${arrow}` },
      { start: target[0], end: target[1], label, caption: `${arrow} ${index + 1}` },
    ]);
    text.draw([...spans(), ...ends], [...disputed, ...(source ? [source] : [])], ({ start, end }) => selection.select([start, end]));
    text.select(selection.extent);
    const rows = relations.map((each) => {
      const remove = onClick(make("button", { class: "link" }, gettext("Remove")), () => change(relations.filter((other) => other !== each)));
      const chip = coloured(make("span", { class: "chip" }, make("bdi", {}, each.label), ` ${arrow}`), layer, each.label);
      return make("li", {}, make("bdi", {}, selection.spelled(each.source)), " ", chip, " ", make("bdi", {}, selection.spelled(each.target)), " ", remove);
    });
    list.replaceChildren(...rows);
  }

  function begin() {
    selection.takeDragged();
    source = selection.extent;
    draw();
    moved();
  }

  const here = () => relations.filter((each) => [each.source, each.target].some(([from, to]) => from < selection.extent[1] && selection.extent[0] < to));

  /** @param {string | null} label */
  function apply(label) {
    selection.takeDragged();
    if (label === null) return change(relations.filter((each) => each !== here().at(-1)));
    if (!source || same(source, selection.extent)) return begin();
    const added = { source, target: selection.extent, label };
    source = null;
    change(ordered([...relations.filter((each) => !same([each.source, each.target], [added.source, added.target])), added]));
  }

  return {
    apply,
    show(value) {
      relations = value;
      draw();
    },
    press(key) {
      if (key === "=") begin();
      else if (key === " ") selection.selectNext(spans());
      else if (clears(key)) apply(null);
      else if (key === "Escape" && source) {
        source = null;
        draw();
        moved();
      } else return selection.press(key);
      return true;
    },
    here() {
      const prompt = source ? interpolate(gettext("From “%(text)s”: select the target, then choose a label."), { text: selection.spelled(source) }, true) : undefined;
      return { labels: here().map(({ label }) => label), words: selection.spelled(), extent: selection.extent, advice, prompt };
    },
    unfinished: () => "",
    focus({ positions: [position] }) {
      // A label's key then gives the adjudicator's own label to these two.
      source = position.slice(0, 2);
      selection.select(position.slice(2, 4));
    },
    mark(points) {
      disputed = points.flatMap(({ point, decided }) => (decided ? [] : [point.positions[0].slice(2, 4)]));
      if (!disputed.length) source = null;
      draw();
    },
  };
}

/** @type {EditorModule["accept"]} */
export const accept = (value, suggestion) => (value.length ? value : suggestion);

/** @param {Relation[]} value @param {Point} point @param {Relation[]} agreed */
export function part(value, { positions }, agreed) {
  const between = (/** @type {Relation} */ { source, target }) => positions.some((each) => [[...source, ...target], [...target, ...source]].some((ends) => same(ends, each.slice(0, 4))));
  return value.filter((each) => between(each) && !agreed.some((other) => same(other, each)));
}

/** @param {Relation[]} value @param {Point} point @param {Option} option @param {Relation[]} agreed */
export function settle(value, point, option, agreed) {
  const replaced = part(value, point, agreed);
  return ordered([...value.filter((each) => !replaced.includes(each)), ...option.value]);
}
