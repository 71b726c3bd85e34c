// Other tasks' gold, read-only: each word with what has been settled about it.

import { make } from "./dom.js";
import { setup } from "./server.js";

const OPEN_UP_TO = 150; // words

/** @param {Item} item @param {Context} context */
export function contextCard({ tokens }, context) {
  const layers = Object.entries(context);
  if (!layers.length) return [];
  const summary = make("summary", {}, interpolate(gettext("Already settled: %(names)s"), { names: Object.keys(context).join(", ") }, true));
  const card = make("details", { class: "card context" }, summary);

  function fill() {
    if (card.children.length > 1) return;
    const said = tokens.map(() => layers.map(() => /** @type {string[]} */ ([])));
    const wholes = [];
    for (const [row, [name, marks]] of layers.entries()) {
      let from = 0;
      for (const { label, extent } of marks.toSorted((a, b) => (a.extent?.[0] ?? 0) - (b.extent?.[0] ?? 0))) {
        if (!extent) wholes.push(make("p", { dir: "auto" }, `${name}: ${label}`));
        while (extent && tokens[from]?.end <= extent[0]) from += 1;
        for (let at = from; extent && tokens[at]?.start < extent[1]; at += 1) said[at][row].push(label);
      }
    }
    const words = tokens.map(({ form }, at) => make("span", {}, form, ...said[at].map((labels) => make("small", { dir: "auto" }, labels.join(" ") || "\u00a0"))));
    card.append(...wholes, make("div", { dir: "auto", lang: setup.language, tabindex: "0" }, ...words));
  }

  card.addEventListener("toggle", fill);
  card.open = tokens.length <= OPEN_UP_TO;
  if (card.open) fill();
  return [card];
}
