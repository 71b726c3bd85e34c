// What the guidelines say of some labels.

import { coloured, make } from "./dom.js";

/** @param {Layer} layer @param {string[]} names */
export function guidance(layer, names) {
  return layer.labels
    .filter(({ name, description, note }) => names.includes(name) && (description || note))
    .map(({ name, description, note }) => {
      const more = make("div", { class: "prose note" });
      more.innerHTML = note; // made by the server from Markdown, in which HTML stays text
      return make("div", { dir: "auto" }, coloured(make("span", { class: "chip" }, name), layer, name), ` ${description}`, note && more);
    });
}
