// A layer's labels as buttons, with a search box where some have no key.

import { coloured, make, onClick } from "./dom.js";

export class Palette {
  /** @param {Layer} layer @param {boolean} clearable @param {(label: string | null) => void} choose */
  constructor(layer, clearable, choose) {
    this.layer = layer;
    this.description = make("p", { class: "described hint", dir: "auto" });
    this.buttons = layer.labels.map(({ name, key, description }) => {
      const button = make("button", { title: description }, name, key ? make("kbd", { "aria-hidden": "true" }, key.toUpperCase()) : "");
      return onClick(coloured(button, layer, name), () => choose(name));
    });
    this.element = make("div", { class: "palette", role: "group", "aria-label": layer.name }, ...this.buttons);
    if (clearable) {
      const clear = make("button", { class: "clear" }, gettext("Clear"), make("kbd", { "aria-hidden": "true" }, "⌫"));
      this.element.append(onClick(clear, () => choose(null)));
    }
    this.search = layer.labels.every(({ key }) => key) ? null : this.#searchBox(choose);
  }

  /** @param {(label: string) => void} choose */
  #searchBox(choose) {
    const box = make("input", { type: "search", placeholder: `${gettext("Find a label")}  /`, "aria-label": gettext("Find a label") });
    const narrow = () => {
      const typed = box.value.toLowerCase();
      const found = this.layer.labels.filter(({ name }) => name.toLowerCase().includes(typed));
      this.buttons.forEach((button, index) => (button.hidden = !found.includes(this.layer.labels[index])));
      return found.find(({ name }) => name.toLowerCase() === typed) ?? found.find(({ name }) => name.toLowerCase().startsWith(typed)) ?? found[0];
    };
    box.addEventListener("input", narrow);
    box.addEventListener("keydown", ({ key }) => {
      if (key !== "Enter" && key !== "Escape") return;
      const best = key === "Enter" && box.value ? narrow() : null;
      box.value = "";
      narrow();
      box.blur();
      if (best) choose(best.name);
    });
    this.element.prepend(box);
    return box;
  }

  /** @param {string[]} labels those under the cursor */
  highlight(labels) {
    const described = [];
    for (const [index, { name, description }] of this.layer.labels.entries()) {
      this.buttons[index].ariaPressed = String(labels.includes(name));
      if (description && labels.includes(name)) described.push(`${name}: ${description}`);
    }
    this.description.textContent = described.join(" · ");
  }
}
