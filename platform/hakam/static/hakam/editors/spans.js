// Labelled spans. Select words with the arrows, the mouse or a finger, then press a label's key.

import { same } from "../dom.js";
import { arrowTarget } from "../keys.js";
import { MarkedText } from "./marked-text.js";

/** @typedef {import("./marked-text.js").Span} Span */

export const onText = true;

/** @type {EditorModule["empty"]} */
export const empty = () => [];

/** @type {EditorModule["keys"]} */
export function keys(layer) {
  /** @type {[string, string][]} */
  const rows = [
    ["← → ↑ ↓", gettext("Move between words")],
    ["⇧← ⇧→", gettext("Select more words, or fewer")],
    ["Space", gettext("Select the next span")],
    ["⌫", gettext("Remove the span here")],
  ];
  if (layer.options.includes("partial_words")) rows.push(["- =", gettext("Select a letter less, or a letter more")]);
  return rows;
}

/** @param {Span[]} spans */
const ordered = (spans) => spans.toSorted((a, b) => a.start - b.start || b.end - a.end || (a.label < b.label ? -1 : 1));
/** @param {Span} span @param {Extent} extent */
const touches = (span, [start, end]) => span.start < end && start < span.end;
/** @param {Span} span @param {Extent} extent */
const covers = (span, [start, end]) => span.start <= start && end <= span.end;

/** @type {EditorModule["create"]} */
export function create({ host, layer, item, change, moved }) {
  const allows = (/** @type {string} */ option) => layer.options.includes(option);
  const letters = [...item.text];
  // The words of a multiword token share one stretch of text.
  const words = item.tokens.filter((token, index) => token.start !== item.tokens[index - 1]?.start);
  const text = new MarkedText(host, layer, item.text);
  /** @type {Span[]} */
  let spans = [];
  /** @type {Extent[]} */
  let disputed = [];
  /** @type {Extent} */
  let selected = [words[0].start, words[0].end];
  let [anchor, cursor] = [0, 0];
  let tapped = false; // a finger has chosen a first word, and the next tap gives the last

  /** @param {Extent} extent */
  function setSelected(extent) {
    selected = extent;
    text.select(extent);
    moved();
  }

  /** @param {number} from @param {number} to */
  function selectWords(from, to) {
    getSelection()?.removeAllRanges();
    [anchor, cursor, tapped] = [from, to, false];
    setSelected([words[Math.min(from, to)].start, words[Math.max(from, to)].end]);
    text.cursor.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Extent} extent @param {boolean} exactly */
  function selectText([start, end], exactly) {
    const [first, last] = [words.findIndex((word) => word.end > start), words.findLastIndex((word) => word.start < end)];
    if (first < 0 || last < first) return;
    [anchor, cursor] = [first, last];
    const snapped = /** @type {Extent} */ ([words[first].start, words[last].end]);
    setSelected(exactly ? [Math.max(start, snapped[0]), Math.min(end, snapped[1])] : snapped);
  }

  /** @param {Span} span */
  function selectSpan({ start, end }) {
    getSelection()?.removeAllRanges();
    selectText([start, end], true);
    text.cursor.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  function takeDragged() {
    const extent = text.selection();
    if (extent && extent[0] < extent[1]) selectText(extent, allows("partial_words"));
  }

  /** @param {number} index */
  const rectOf = (index) => text.range([words[index].start, words[index].end]).getBoundingClientRect();

  text.paragraph.addEventListener("click", (event) => {
    const caret = text.selection();
    if (caret && caret[0] < caret[1]) return;
    const { clientX: x, clientY: y } = event;
    const index = words.findIndex((_word, at) => {
      const rect = rectOf(at);
      return rect.left - 3 <= x && x <= rect.right + 3 && rect.top - 8 <= y && y <= rect.bottom + 8;
    });
    if (index < 0) return;
    const extending = event.shiftKey || tapped;
    selectWords(extending ? anchor : index, index);
    tapped = !extending && /** @type {PointerEvent} */ (event).pointerType === "touch";
  });
  const draw = () => {
    text.draw(spans, disputed, selectSpan);
    text.select(selected);
  };
  const leaving = new AbortController();
  document.addEventListener("selectionchange", takeDragged, { signal: leaving.signal });
  const resizing = new ResizeObserver(() => {
    if (host.isConnected) return requestAnimationFrame(draw);
    leaving.abort();
    return resizing.disconnect();
  });
  resizing.observe(host);

  /** The span with exactly the selected extent, or else the smallest round it, or else the first that it touches. */
  const spanHere = () => spans.findLast((span) => covers(span, selected)) ?? spans.find((span) => touches(span, selected));

  /** Whether a span may stay when the selection becomes one. @param {Span} span */
  function mayStay(span) {
    const [start, end] = selected;
    if (!touches(span, selected)) return true;
    if (span.start === start && span.end === end) return false;
    return allows(covers(span, selected) || (start <= span.start && span.end <= end) ? "nested" : "crossing");
  }

  /** @param {string | null} label */
  function apply(label) {
    takeDragged();
    const [[start, end], here] = [selected, spanHere()];
    const value = label === null ? spans.filter((span) => span !== here) : ordered([...spans.filter(mayStay), { start, end, label }]);
    const following = label === null ? cursor : Math.min(Math.max(anchor, cursor) + 1, words.length - 1);
    selectWords(following, following);
    change(value);
  }

  return {
    apply,
    show(value) {
      spans = value;
      draw();
    },
    press(key) {
      const target = arrowTarget(key.replace("Shift+", ""), cursor, words.length, text.element, rectOf);
      if (target !== null) selectWords(key.startsWith("Shift+") ? anchor : target, target);
      else if (key === "Backspace" || key === "Delete") apply(null);
      else if (key === "Escape") selectWords(cursor, cursor);
      else if (key === " " && spans.length) {
        const at = spans.findLastIndex(({ start, end }) => same([start, end], selected));
        selectSpan((at < 0 ? spans.find(({ end }) => end > selected[0]) : spans[at + 1]) ?? spans[0]);
      } else if ((key === "-" || key === "=") && allows("partial_words")) {
        const end = selected[1] + (key === "=" ? 1 : -1);
        if (selected[0] < end && end <= letters.length) setSelected([selected[0], end]);
      } else return false;
      return true;
    },
    here: () => ({ labels: spans.filter((span) => covers(span, selected)).map(({ label }) => label), words: letters.slice(...selected).join("") }),
    unfinished: () => "",
    focus({ extent }) {
      if (extent) selectSpan({ start: extent[0], end: extent[1], label: "" });
    },
    mark(points) {
      disputed = points.flatMap(({ point, decided }) => (decided || !point.extent ? [] : [point.extent]));
      draw();
    },
  };
}

/** @param {Span[]} value @param {Point} point @param {Span[]} agreed */
export function part(value, point, agreed) {
  return value.filter((span) => touches(span, point.extent ?? [0, 0]) && !agreed.some((other) => same(other, span)));
}

/** @param {Span[]} value @param {Point} point @param {Option} option @param {Span[]} agreed */
export function settle(value, point, option, agreed) {
  const replaced = part(value, point, agreed);
  return ordered([...value.filter((span) => !replaced.includes(span)), ...option.value]);
}
