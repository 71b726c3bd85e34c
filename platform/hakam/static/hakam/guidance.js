// What the guidelines say of some labels.

import { coloured, make } from "./dom.js";

/** @param {Layer} layer @param {string[]} names */
export function guidance(layer, names) {
  return layer.labels
    .filter(({ name, description }) => names.includes(name) && description)
    .map(({ name, description }) => make("p", { dir: "auto" }, coloured(make("span", { class: "chip" }, name), layer, name), ` ${description}`));
}
