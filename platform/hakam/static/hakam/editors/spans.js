// Labelled spans. Select words with the arrows, the mouse or a finger, then press a label's key.

import { byTouch, make, onClick, same } from "../dom.js";
import { cap, clears, written } from "../keys.js";
import { cursorKeys } from "./cursor.js";
import { MarkedText } from "./marked-text.js";
import { Selection } from "./selection.js";

/** @typedef {import("./marked-text.js").Span} Span */

export const onText = true;

/** @type {EditorModule["empty"]} */
export const empty = () => [];

/** Where parts of words may be marked, these move an edge of the selection. @type {[key: string, title: string, edge: number, step: number][]} */
const NUDGES = [
  ["Shift+-", gettext("Start earlier"), 0, -1],
  ["Shift+=", gettext("Start later"), 0, 1],
  ["-", gettext("End earlier"), 1, -1],
  ["=", gettext("End later"), 1, 1],
];
/** @param {Layer} layer */
const nudges = (layer) => (layer.options.includes("partial_words") ? NUDGES : []);

/** @type {EditorModule["keys"]} */
export const keys = (layer) => [
  ...cursorKeys(),
  ["Space", gettext("Select the next span")],
  ["⌫", gettext("Remove the span here")],
  ...nudges(layer).map(([key, title]) => /** @type {[string, string]} */ ([written(key), title])),
];

/** @param {Span[]} spans */
const ordered = (spans) => spans.toSorted((a, b) => a.start - b.start || b.end - a.end || (a.label < b.label ? -1 : 1));
/** @param {Span} span @param {Extent} extent */
const touches = (span, [start, end]) => span.start < end && start < span.end;
/** @param {Span} span @param {Extent} extent */
const covers = (span, [start, end]) => span.start <= start && end <= span.end;

/** @type {Creator} */
export function create(surroundings) {
  const { host, layer, item, suggestion = [], change } = surroundings;
  const allows = (/** @type {string} */ option) => layer.options.includes(option);
  const text = new MarkedText(host, layer, item.text);
  const selection = new Selection(text, surroundings, allows("partial_words"), draw);
  /** @type {Span[]} */
  let spans = [];
  /** @type {Extent[]} */
  let disputed = [];
  const offered = () => untouched(suggestion, spans).map((span) => ({ ...span, suggested: true }));
  const advice = byTouch()
    ? gettext("Tap a word, or the first and the last of several. Then choose a label. If there is nothing to mark, just submit.")
    : gettext("Select words with the mouse, or with Shift and the arrows. Then choose a label. If there is nothing to mark, just submit.");
  const nudging = nudges(layer).map(([key, title, edge, step]) => onClick(make("button", {}, title, cap(key)), () => selection.nudge(edge, step)));
  if (nudging.length) host.after(make("p", { class: "row tools" }, ...nudging));

  function draw() {
    text.draw([...spans, ...offered()], disputed, ({ start, end, label, suggested }) => {
      selection.select([start, end]);
      if (suggested) apply(label);
    });
    text.select(selection.extent);
  }

  /** Whether a span may stay when the selection becomes one. @param {Span} span */
  function mayStay(span) {
    const [start, end] = selection.extent;
    if (!touches(span, [start, end])) return true;
    if (span.start === start && span.end === end) return false;
    return allows(covers(span, [start, end]) || (start <= span.start && span.end <= end) ? "nested" : "crossing");
  }

  /** Without a label, this removes the smallest span round the selection, or else the first that it touches. @param {string | null} label */
  function apply(label) {
    selection.takeDragged();
    const [start, end] = selection.extent;
    const here = spans.findLast((span) => covers(span, [start, end])) ?? spans.find((span) => touches(span, [start, end]));
    const value = label === null ? spans.filter((span) => span !== here) : ordered([...spans.filter(mayStay), { start, end, label }]);
    selection.collapse(label !== null);
    change(value);
  }

  /** @param {Span[]} among */
  const labelsHere = (among) => among.filter((span) => covers(span, selection.extent)).map(({ label }) => label);

  return {
    apply,
    show(value) {
      spans = value;
      draw();
    },
    press(key) {
      const nudge = nudges(layer).find(([own]) => own === key);
      if (clears(key)) apply(null);
      else if (nudge) selection.nudge(nudge[2], nudge[3]);
      else if (key === " ") selection.selectNext(ordered([...spans, ...offered()]));
      else return selection.press(key);
      return true;
    },
    here: () => ({ labels: labelsHere(spans), suggested: labelsHere(offered()), words: selection.spelled(), extent: selection.extent, advice }),
    unfinished: () => "",
    goTo: (word) => selection.select([item.tokens[word].start, item.tokens[word].end]),
    focus: ({ extent }) => selection.select(extent ?? [0, 0]),
    mark(points) {
      disputed = points.flatMap(({ point, decided }) => (decided || !point.extent ? [] : [point.extent]));
      draw();
    },
  };
}

/** The suggested spans that the person has neither taken nor marked otherwise. @param {Span[]} suggestion @param {Span[]} spans */
function untouched(suggestion, spans) {
  const own = spans.filter((span) => !suggestion.some((other) => same(other, span)));
  return suggestion.filter((span) => !spans.some((other) => same(other, span)) && !own.some((other) => touches(other, [span.start, span.end])));
}

/** @type {EditorModule["accept"]} */
export const accept = (value, suggestion) => ordered([...value, ...untouched(suggestion, value)]);

/** @param {Span[]} value @param {Point} point @param {Span[]} agreed */
export function part(value, point, agreed) {
  return value.filter((span) => touches(span, point.extent ?? [0, 0]) && !agreed.some((other) => same(other, span)));
}

/** @param {Span[]} value @param {Point} point @param {Option} option @param {Span[]} agreed */
export function settle(value, point, option, agreed) {
  const replaced = part(value, point, agreed);
  return ordered([...value.filter((span) => !replaced.includes(span)), ...option.value]);
}
