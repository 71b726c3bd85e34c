// One item with an editor for each layer. The sheet holds the answer and its history; editors only draw and propose.

import { contextCard } from "./context.js";
import { find, make, same } from "./dom.js";
import { Palette } from "./palette.js";
import { setup } from "./server.js";

/** @typedef {{answer: Answer, notes: any}} State `notes` are the page's own, and are undone with the answer. */
/** @typedef {{layer: Layer, module: EditorModule, editor: Editor, palette: Palette, element: HTMLElement}} Part */
/** @typedef {{task: string, item: Item, context: Context, suggestion?: Answer}} Work */

const LONG_TEXT = 400;
const layers = Object.values(setup.tasks).flat();
/** @type {Map<string, EditorModule>} */
const modules = new Map(await Promise.all(layers.map(async ({ editor }) => /** @type {const} */ ([editor, await import(editor)]))));
const grid = [...modules.values()].some(({ columns }) => columns) ? await import("./editors/grid.js") : null;

/** @param {Layer} layer */
export const moduleOf = (layer) => /** @type {EditorModule} */ (modules.get(layer.editor));

/** The layers that share one table: those about words, unless there is only one and it has its own editor. @param {Layer[]} shown */
function tabled(shown) {
  const found = shown.filter((layer) => moduleOf(layer).columns);
  return found.length === 1 && moduleOf(found[0]).create ? [] : found;
}

export class Sheet {
  /** @type {Part[]} */
  parts = [];
  /** @type {State[]} */
  #states = [];
  #at = 0;
  #active = 0;
  /** @type {Answer} */
  #suggestion = {};
  #spoken = make("p", { class: "unseen", "aria-live": "polite" });
  /** What undo does once this item has nothing left to undo, latest last. @type {(() => void)[]} */
  earlier = [];

  /**
   * @param {(edited: boolean) => void} changed called once a new state shows; `edited` is false for undo and redo
   * @param {(answer: Answer) => any} [notesFor] the notes that go with an edit
   */
  constructor(changed, notesFor = () => null) {
    this.changed = changed;
    this.notesFor = notesFor;
    document.body.append(this.#spoken);
  }

  get state() {
    return this.#states[this.#at];
  }

  /** @param {Work} work @param {Answer} given @param {any} [notes] */
  load({ task, item, context, suggestion = {} }, given, notes = null) {
    const shown = setup.tasks[task];
    const answer = Object.fromEntries(shown.map((layer) => [layer.name, layer.name in given ? given[layer.name] : moduleOf(layer).empty(layer)]));
    [this.#states, this.#at, this.#suggestion, this.parts] = [[{ answer, notes }], 0, suggestion, []];
    find("#sheet").replaceChildren(...contextCard(item, context));
    const inTable = tabled(shown);
    const groups = shown.flatMap((layer) => (layer === inTable[0] ? [inTable] : inTable.includes(layer) ? [] : [[layer]]));
    const anyOnText = shown.some((layer) => moduleOf(layer).onText);
    for (const [index, group] of groups.entries()) {
      const title = groups.length > 1 ? group.map(({ name }) => name).join(" · ") : "";
      this.#addCard(group, group === inTable, title, { item, context, textShown: anyOnText || index > 0 });
    }
    this.#draw();
    this.activate(0);
    this.goOn();
  }

  /** @param {Layer[]} group @param {boolean} asTable @param {string} title @param {Pick<Surroundings, "item" | "context" | "textShown">} shared */
  #addCard(group, asTable, title, shared) {
    const first = this.parts.length;
    const host = make("div", { class: shared.item.text.length > LONG_TEXT ? "surface long" : "surface", lang: setup.language });
    const element = make("section", { class: "layer card" }, title ? make("h2", {}, title) : "", host);
    element.addEventListener("pointerdown", () => this.parts[this.#active].element === element || this.activate(first));
    find("#sheet").append(element);
    /** @type {Surroundings[]} */
    const surroundings = group.map((layer, offset) => ({
      ...shared,
      host,
      layer,
      suggestion: this.#suggestion[layer.name],
      answer: () => this.state.answer,
      change: (value) => this.#edit({ [layer.name]: value }),
      moved: () => (this.parts[this.#active]?.element === element && asTable ? this.activate(first + offset, false) : this.#describe()),
    }));
    const editors = asTable && grid ? grid.create(surroundings, group.map(moduleOf)) : surroundings.flatMap((each) => moduleOf(each.layer).create?.(each) ?? []);
    for (const [offset, layer] of group.entries()) {
      const [module, editor] = [moduleOf(layer), editors[offset]];
      const palette = new Palette(layer, module.paletted?.(layer) ?? true, module.onText, (label) => {
        this.activate(first + offset);
        editor.apply(label);
      });
      element.append(palette.element);
      this.parts.push({ layer, module, editor, palette, element });
    }
  }

  /** @param {Answer} values */
  #edit(values) {
    const answer = { ...this.state.answer, ...values };
    const [part, before] = [this.parts[this.#active], this.state.answer];
    const [wasDone, wasComplete] = [part.editor.done?.(), this.#complete()];
    this.push({ answer, notes: this.notesFor(answer) });
    if (!wasComplete && this.#complete()) this.completed(before);
    else if (!wasDone && part.editor.done?.()) this.goOn();
  }

  #complete() {
    return this.parts.every(({ editor }) => editor.done?.());
  }

  /** Called with the answer as it was before an edit that left nothing to answer. @type {(before: Answer) => void} */
  completed = () => {};

  /** Go to the first layer that is known to need an answer. */
  goOn() {
    const index = this.parts.findIndex(({ editor }) => editor.done?.() === false);
    if (index < 0) return;
    this.activate(index);
    this.parts[index].element.scrollIntoView({ block: "nearest" });
  }

  /** Make the answer as it stands the first that undo knows. */
  forget() {
    [this.#states, this.#at] = [[this.state], 0];
  }

  /** The answer's layers as they would be with the suggestion filling their gaps. */
  #accepted() {
    const offered = this.parts.filter(({ layer }) => layer.name in this.#suggestion);
    return Object.fromEntries(offered.map(({ layer: { name }, module }) => [name, module.accept(this.state.answer[name], this.#suggestion[name])]));
  }

  acceptSuggestion() {
    this.#edit(this.#accepted());
  }

  /** @param {State} state */
  push(state) {
    if (!same(state, this.state)) this.#states.splice(++this.#at, Infinity, state);
    this.#draw();
    this.changed(true);
  }

  /** Undo with -1, redo with 1. @param {number} step */
  travel(step) {
    if (!this.#states[this.#at + step]) return void (step < 0 && this.earlier.pop()?.());
    this.#at += step;
    this.#draw();
    this.goOn();
    this.changed(false);
  }

  /** @param {number} index @param {boolean} [enter] whether the cursor has yet to go there */
  activate(index, enter = true) {
    this.#active = (index + this.parts.length) % this.parts.length;
    const active = this.parts[this.#active];
    for (const part of this.parts) {
      part.element.classList.toggle("active", part.element === active.element);
      part.palette.element.classList.toggle("idle", part !== active);
    }
    if (enter) active.editor.enter?.();
    this.#describe();
  }

  #draw() {
    const { answer } = this.state;
    for (const { layer, editor } of this.parts) editor.show(answer[layer.name]);
    find("#undo").disabled = this.#at === 0 && !this.earlier.length;
    find("#redo").disabled = this.#at === this.#states.length - 1;
    find("#suggested").hidden = Object.entries(this.#accepted()).every(([name, value]) => same(value, answer[name]));
    this.#describe();
  }

  #describe() {
    for (const [index, { editor, palette }] of this.parts.entries()) {
      const { labels, words, suggested = [] } = editor.here();
      palette.highlight(labels, suggested);
      if (index === this.#active) this.#spoken.textContent = `${words} ${labels.join(", ")}`;
    }
  }

  /** The stretch of text under the cursor, if there is one. */
  extent() {
    return this.parts[this.#active]?.editor.here().extent;
  }

  /** Whether letters are typed as text where the cursor is. */
  wantsText() {
    return Boolean(this.parts[this.#active]?.editor.wantsText?.());
  }

  /** @param {string} key @param {string} typed the character that the key gives in the person's layout, if any */
  press(key, typed) {
    const { layer, editor, palette } = this.parts[this.#active];
    const label = !this.wantsText() && layer.labels.find((each) => each.key === key);
    if (label) editor.apply(label.name);
    else if (key === "/" && palette.search) palette.search.focus();
    else if (this.parts.length > 1 && (key === "PageDown" || key === "PageUp")) {
      this.activate(this.#active + (key === "PageDown" ? 1 : -1));
      this.parts[this.#active].element.scrollIntoView({ block: "nearest" });
    } else return editor.press(key, typed);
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
    const inTable = tabled(this.parts.map(({ layer }) => layer));
    const rows = new Map(inTable.length ? grid?.keys() : []);
    for (const { module, layer } of this.parts) {
      for (const [key, meaning] of module.create && inTable.includes(layer) ? [] : module.keys(layer)) rows.set(key, meaning);
    }
    if (this.parts.length > 1) rows.set("PgUp PgDn", gettext("Go to another layer"));
    if (this.parts.some(({ palette }) => palette.search)) rows.set("/", gettext("Find a label"));
    for (const { key, name, description } of this.parts[this.#active]?.layer.labels ?? []) {
      if (key) rows.set(key.toUpperCase(), description ? `${name}: ${description}` : name);
    }
    return [...rows];
  }
}
