// A layer's labels as buttons, with a search box where some have no key.

import { coloured, make, onClick } from "./dom.js";
import { guidance } from "./guidance.js";
import { cap } from "./keys.js";

const ONE_LINE = 32; // characters

export class Palette {
  #described = "";
  /** @type {string[]} */
  #inFocus = [];

  /** @param {Layer} layer @param {boolean} shown @param {boolean} clearable @param {(label: string | null) => void} choose */
  constructor(layer, shown, clearable, choose) {
    this.labels = shown ? layer.labels : [];
    this.description = make("div", { class: "described hint" });
    // It keeps one height, so that nothing moves as it changes, and a long text scrolls.
    if (layer.labels.some(({ name, description, note }) => note || (name + description).length > ONE_LINE)) Object.assign(this.description, { className: "described hint long", tabIndex: 0 });
    this.layer = layer;
    this.buttons = this.labels.map(({ name, key, description }) => {
      const button = make("button", { title: description }, name, key && cap(key));
      if (key) button.ariaKeyShortcuts = key;
      for (const event of ["pointerenter", "focus"]) button.addEventListener(event, () => this.#describe([name]));
      for (const event of ["pointerleave", "blur"]) button.addEventListener(event, () => this.#describe(this.#inFocus));
      return onClick(coloured(button, layer, name), () => choose(name));
    });
    this.row = make("div", { class: "palette", role: "group", "aria-label": layer.name }, ...this.buttons);
    const described = layer.labels.some(({ description, note }) => note || (shown && description));
    this.element = make("div", { class: "labels" }, ...(shown ? [this.row] : []), described ? this.description : "");
    if (clearable) {
      const clear = make("button", { class: "clear" }, gettext("Clear"), cap("Backspace"));
      this.row.append(onClick(clear, () => choose(null)));
    }
    this.search = this.labels.every(({ key }) => key) ? null : this.#searchBox(choose);
  }

  /** @param {(label: string) => void} choose */
  #searchBox(choose) {
    const box = make("input", { type: "search", placeholder: `${gettext("Find a label")}  /`, "aria-label": gettext("Find a label") });
    const narrow = () => {
      const typed = box.value.toLowerCase();
      const found = this.labels.filter(({ name }) => name.toLowerCase().includes(typed));
      this.buttons.forEach((button, index) => (button.hidden = !found.includes(this.labels[index])));
      return found.find(({ name }) => name.toLowerCase() === typed) ?? found.find(({ name }) => name.toLowerCase().startsWith(typed)) ?? found[0];
    };
    box.addEventListener("input", narrow);
    box.addEventListener("keydown", (event) => {
      const { key } = event;
      if (key !== "Enter" && key !== "Escape") return;
      event.stopPropagation();
      const best = key === "Enter" && box.value ? narrow() : null;
      box.value = "";
      narrow();
      box.blur();
      if (best) choose(best.name);
    });
    this.row.prepend(box);
    return box;
  }

  /** @param {string[]} labels those under the cursor @param {string[]} suggested */
  highlight(labels, suggested) {
    for (const [index, { name }] of this.labels.entries()) {
      this.buttons[index].ariaPressed = String(labels.includes(name));
      this.buttons[index].classList.toggle("suggested", suggested.includes(name));
    }
    this.#describe((this.#inFocus = labels));
  }

  /** @param {string[]} labels */
  #describe(labels) {
    if (this.#described !== `${labels}`) this.description.replaceChildren(...guidance(this.layer, labels));
    this.#described = `${labels}`;
  }
}
