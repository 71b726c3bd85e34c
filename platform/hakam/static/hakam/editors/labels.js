// One label for the whole item, or several.

import { make } from "../dom.js";
import { clears } from "../keys.js";

export const onText = false;

/** @type {EditorModule["empty"]} */
export const empty = (layer) => (layer.options.includes("multiple") ? [] : null);

/** @type {EditorModule["keys"]} */
export const keys = () => [["⌫", gettext("Take the label away")]];

/** @param {string | string[] | null} value */
const listed = (value) => [value ?? []].flat();

/** @param {Surroundings} surroundings @returns {Editor} */
export function create({ host, layer, item, textShown, suggestion, change }) {
  const multiple = layer.options.includes("multiple");
  const advice = multiple ? gettext("Choose all the labels that fit.") : gettext("Choose one label.");
  /** @type {string[]} */
  let chosen = [];
  if (!textShown) host.append(make("p", { class: "text", dir: "auto" }, item.text));

  /** @param {string | null} label */
  function apply(label) {
    if (!multiple) change(label);
    else if (label === null) change([]);
    else change(chosen.includes(label) ? chosen.filter((other) => other !== label) : [...chosen, label].sort());
  }

  return {
    apply,
    show: (value) => void (chosen = listed(value)),
    press(key) {
      if (clears(key)) apply(null);
      return clears(key);
    },
    here: () => ({ labels: chosen, suggested: chosen.length ? [] : listed(suggestion), words: "", advice }),
    unfinished: () => (multiple || chosen.length || layer.options.includes("optional") ? "" : gettext("Choose a label first.")),
  };
}

/** @type {EditorModule["accept"]} */
export const accept = (value, suggestion) => (listed(value).length ? value : suggestion);

/** @param {Point} point */
const contested = (point) => point.options.flatMap(({ value }) => listed(value));

/** @type {EditorModule["part"]} */
export const part = (value, point) => (Array.isArray(value) ? value.filter((label) => contested(point).includes(label)) : value);

/** @type {EditorModule["settle"]} */
export function settle(value, point, option) {
  if (!Array.isArray(value)) return option.value;
  return [...value.filter((label) => !contested(point).includes(label)), ...option.value].sort();
}
