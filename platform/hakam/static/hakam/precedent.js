// Beside a disputed point: how the same words and answers were decided before, and what the guidelines say.

import { make } from "./dom.js";
import { guidance } from "./guidance.js";
import { cap } from "./keys.js";
import { commandKey } from "./modules.js";
import { aside, call, setup } from "./server.js";

/** @typedef {{side: string, reason: string, by: string | null, left: string, words: string, right: string}} Example */
/** @typedef {{sides: {side: string, count: number}[], examples: Example[], open: number}} Found */

const AROUND = 30; // characters

export class Precedent {
  element = make("section", { class: "precedent", "aria-label": gettext("Decided before"), tabindex: "0" });
  /** @type {Point | undefined} */
  #point;

  /** @param {number} item @param {Point} [point] @param {Layer} [layer] */
  show(item, point, layer) {
    if (point && point === this.#point) return;
    this.#point = point;
    this.element.hidden = !point;
    if (!point || !layer) return;
    const decided = make("div");
    this.element.replaceChildren(decided, ...guidance(layer, point.labels));
    // It waits for the decision that was just made, so as to include it.
    aside(async () => {
      if (point !== this.#point) return;
      const { status, body } = await call("GET", `projects/${setup.project}/patterns/${point.pattern}/precedent/?besides=${item}`);
      if (status === 200) decided.append(...this.#drawn(point, body));
    });
  }

  openConcordance() {
    if (this.#point) location.assign(address(this.#point));
  }

  /** @param {Point} point @param {Found} found */
  #drawn(point, { sides, examples, open }) {
    const named = (/** @type {string} */ side) => make("bdi", {}, side === "∅" ? gettext("Nothing here") : side);
    const more = interpolate(ngettext("%(count)s more like this is open", "%(count)s more like this are open", open), { count: open }, true);
    return [
      make("h3", {}, sides.length ? gettext("Decided before") : gettext("Not decided before")),
      ...sides.slice(0, 4).map(({ side, count }) => make("p", { class: "tally" }, named(side), make("b", {}, `×${count}`))),
      ...examples.map(({ left, words, right, side, reason, by }) =>
        make(
          "blockquote",
          {},
          make("p", { dir: "auto", lang: setup.language }, left.length > AROUND ? `…${left.slice(-AROUND)}` : left, make("mark", {}, words), right.length > AROUND ? `${right.slice(0, AROUND)}…` : right),
          make("p", { class: "quiet" }, named(side), " · ", make("bdi", {}, [by, reason].filter(Boolean).join(": "))),
        ),
      ),
      open ? make("p", {}, make("a", { href: address(point) }, more), " ", cap(commandKey("Shift+c"))) : "",
    ];
  }
}

/** @param {Point} point */
const address = ({ pattern }) => `/p/${setup.project}/patterns/${pattern}/`;
