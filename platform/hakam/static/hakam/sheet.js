// One item with an editor for each layer. The sheet holds the answer and its history; editors only draw and propose.

import { find, make, same } from "./dom.js";
import { Palette } from "./palette.js";
import { setup } from "./server.js";

/** @typedef {{answer: Answer, notes: any}} State `notes` are the page's own, and are undone with the answer. */
/** @typedef {{layer: Layer, module: EditorModule, editor: Editor, palette: Palette, element: HTMLElement}} Part */

const LONG_TEXT = 400;
const layers = Object.values(setup.tasks).flat();
/** @type {Map<string, EditorModule>} */
const modules = new Map(await Promise.all(layers.map(async ({ editor }) => /** @type {const} */ ([editor, await import(editor)]))));

/** @param {Layer} layer */
export const moduleOf = (layer) => /** @type {EditorModule} */ (modules.get(layer.editor));

export class Sheet {
  /** @type {Part[]} */
  parts = [];
  /** @type {State[]} */
  #states = [];
  #at = 0;
  #active = 0;
  #spoken = make("p", { class: "unseen", "aria-live": "polite" });

  /**
   * @param {(edited: boolean) => void} changed called once a new state shows; `edited` is false for undo and redo
   * @param {(layer: string, answer: Answer) => any} [notesFor] the notes that go with an edit
   */
  constructor(changed, notesFor = () => null) {
    this.changed = changed;
    this.notesFor = notesFor;
    document.body.append(this.#spoken);
  }

  get state() {
    return this.#states[this.#at];
  }

  /** @param {string} task @param {Item} item @param {Answer} given @param {any} [notes] */
  load(task, item, given, notes = null) {
    const shown = setup.tasks[task];
    const answer = Object.fromEntries(shown.map((layer) => [layer.name, layer.name in given ? given[layer.name] : moduleOf(layer).empty(layer)]));
    [this.#states, this.#at] = [[{ answer, notes }], 0];
    find("#sheet").replaceChildren();
    const anyOnText = shown.some((layer) => moduleOf(layer).onText);
    this.parts = shown.map((layer, index) => this.#part(layer, index, item, anyOnText || index > 0, shown.length > 1));
    this.#draw();
    this.activate(0);
  }

  /** @param {Layer} layer @param {number} index @param {Item} item @param {boolean} textShown @param {boolean} titled */
  #part(layer, index, item, textShown, titled) {
    const module = moduleOf(layer);
    const host = make("div", { class: item.text.length > LONG_TEXT ? "surface long" : "surface", lang: setup.language });
    const palette = new Palette(layer, module.onText, (label) => {
      this.activate(index);
      editor.apply(label);
    });
    const title = titled ? make("h2", {}, layer.name) : "";
    const element = make("section", { class: "layer card", tabindex: "-1" }, title, host, palette.element, palette.description);
    element.addEventListener("pointerdown", () => this.activate(index));
    find("#sheet").append(element);
    const change = (/** @type {any} */ value) => {
      const answer = { ...this.state.answer, [layer.name]: value };
      this.push({ answer, notes: this.notesFor(layer.name, answer) });
    };
    const editor = module.create({ host, layer, item, textShown, change, moved: () => this.#describe() });
    return { layer, module, editor, palette, element };
  }

  /** @param {State} state */
  push(state) {
    if (!same(state, this.state)) this.#states.splice(++this.#at, Infinity, state);
    this.#draw();
    this.changed(true);
  }

  /** Undo with -1, redo with 1. @param {number} step */
  travel(step) {
    if (!this.#states[this.#at + step]) return;
    this.#at += step;
    this.#draw();
    this.changed(false);
  }

  /** @param {number} index */
  activate(index) {
    this.#active = (index + this.parts.length) % this.parts.length;
    this.parts.forEach(({ element }, at) => element.classList.toggle("active", at === this.#active));
    this.#describe();
  }

  #draw() {
    for (const { layer, editor } of this.parts) editor.show(this.state.answer[layer.name]);
    find("#undo").disabled = this.#at === 0;
    find("#redo").disabled = this.#at === this.#states.length - 1;
    this.#describe();
  }

  #describe() {
    for (const [index, { editor, palette }] of this.parts.entries()) {
      const { labels, words } = editor.here();
      palette.highlight(labels);
      if (index === this.#active) this.#spoken.textContent = `${words} ${labels.join(", ")}`;
    }
  }

  /** @param {string} key */
  press(key) {
    const { layer, editor, palette } = this.parts[this.#active];
    const label = layer.labels.find((each) => each.key === key);
    if (label) editor.apply(label.name);
    else if (key === "/" && palette.search) palette.search.focus();
    else if (this.parts.length > 1 && (key === "PageDown" || key === "PageUp")) {
      this.activate(this.#active + (key === "PageDown" ? 1 : -1));
      this.parts[this.#active].element.scrollIntoView({ block: "nearest" });
    } else return editor.press(key);
    return true;
  }

  /** Moves to the first thing that still needs an answer and says what it is, or returns "". */
  unfinished() {
    for (const [index, { editor }] of this.parts.entries()) {
      const lacking = editor.unfinished();
      if (lacking) {
        this.activate(index);
        return lacking;
      }
    }
    return "";
  }

  /** @returns {[string, string][]} */
  keys() {
    const rows = new Map(this.parts.flatMap(({ module, layer }) => module.keys(layer)));
    for (const { key, name, description } of this.parts[this.#active]?.layer.labels ?? []) {
      if (key) rows.set(key.toUpperCase(), description ? `${name}: ${description}` : name);
    }
    if (this.parts.length > 1) rows.set("PgUp PgDn", gettext("Go to another layer"));
    if (this.parts.some(({ palette }) => palette.search)) rows.set("/", gettext("Find a label"));
    return [...rows];
  }
}
