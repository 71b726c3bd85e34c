// One item with an editor for each layer. The sheet holds the answer and its history; editors only draw and propose.

import { contextCard } from "./context.js";
import { find, make, same } from "./dom.js";
import { clears } from "./keys.js";
import { grid, moduleOf, tabled } from "./modules.js";
import { Palette } from "./palette.js";
import { setup } from "./server.js";
import { say } from "./speech.js";

/** @typedef {{answer: Answer, notes: any}} State `notes` are the page's own, and are undone with the answer. */
/** @typedef {{layer: Layer, module: EditorModule, editor: Editor, palette: Palette, element: HTMLElement, host: HTMLElement, advice: HTMLElement}} Part */
/** @typedef {{task: string, item: Item, context: Context, suggestion?: Answer}} Work */

const LONG_TEXT = 400;

export class Sheet {
  /** @type {Part[]} */
  parts = [];
  /** @type {State[]} */
  #states = [];
  #at = 0;
  #active = 0;
  /** @type {Answer} */
  #suggestion = {};
  #lastSaid = "";
  /** Each piece of advice is said once. */
  #advised = new Set();
  /** What undo does once this item has nothing left to undo, latest last. @type {(() => void)[]} */
  earlier = [];

  /**
   * @param {(edited: boolean) => void} changed called once a new state shows; `edited` is false for undo and redo
   * @param {(answer: Answer) => any} [notesFor] the notes that go with an edit
   */
  constructor(changed, notesFor = () => null) {
    this.changed = changed;
    this.notesFor = notesFor;
    // Whatever had the focus may have been redrawn, or closed.
    for (const event of ["keydown", "click", "focusout"]) document.addEventListener(event, () => setTimeout(() => document.activeElement === document.body && this.focus()), true);
  }

  get state() {
    return this.#states[this.#at];
  }

  /** The state that undo would bring back. */
  get before() {
    return this.#states[this.#at - 1] ?? this.state;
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
    [this.#active, this.#lastSaid] = [0, ""];
    if (!item.units?.length) say(item.text.slice(0, LONG_TEXT));
    this.#draw();
    this.activate(Math.max(0, this.#firstOpen()));
    this.focus();
  }

  /** @param {Layer[]} group @param {boolean} asTable @param {string} title @param {Pick<Surroundings, "item" | "context" | "textShown">} shared */
  #addCard(group, asTable, title, shared) {
    const first = this.parts.length;
    // A screen reader hands keys on to an application, rather than reading the page with them.
    const host = make("div", { class: "surface", lang: setup.language, role: "application", "aria-label": group.map(({ name }) => name).join(", "), tabindex: "0" });
    const advice = make("p", { class: "advice" });
    const element = make("section", { class: "layer card" }, title ? make("h2", {}, title) : "", advice, host);
    host.classList.toggle("long", shared.item.text.length > LONG_TEXT);
    for (const event of ["pointerdown", "focusin"]) element.addEventListener(event, () => this.parts[this.#active].element === element || this.activate(first));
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
        this.#apply(label);
      });
      element.append(palette.element);
      this.parts.push({ layer, module, editor, palette, element, host, advice });
    }
  }

  focus() {
    this.parts[this.#active]?.host.focus({ preventScroll: true });
  }

  /** @param {string | null} label */
  #apply(label) {
    const { editor } = this.parts[this.#active];
    const { words } = editor.here();
    // Said first, since the cursor may move on.
    if (words && label) say(`${words}: ${label}`);
    editor.apply(label);
  }

  /** @param {Answer} values */
  #edit(values) {
    const answer = { ...this.state.answer, ...values };
    const part = this.parts[this.#active];
    const [wasDone, wasComplete] = [part.editor.done?.(), this.#complete()];
    this.push({ answer, notes: this.notesFor(answer) });
    if (!this.parts.includes(part)) return; // the page has gone on to the next item
    if (!wasComplete && this.#complete()) this.completed();
    else if (!wasDone && part.editor.done?.()) this.#goOn();
  }

  #complete() {
    return this.parts.every(({ editor }) => editor.done?.());
  }

  /** Called after an edit that left nothing to answer. */
  completed = () => {};

  #firstOpen() {
    return this.parts.findIndex(({ editor }) => editor.done?.() === false);
  }

  /** Go to the first layer that is known to need an answer. */
  #goOn() {
    const index = this.#firstOpen();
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
    say(gettext("Suggestions accepted."));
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
    say(step < 0 ? gettext("Undone.") : gettext("Redone."));
    this.#draw();
    this.#goOn();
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
    if (document.activeElement?.matches(".surface")) this.focus();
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
    const active = this.parts[this.#active];
    for (const part of this.parts) {
      const { labels, suggested = [], advice = "", prompt } = part.editor.here();
      part.palette.highlight(labels, suggested);
      if (part !== active && part.element === active?.element) continue;
      if (part.advice.textContent !== (prompt ?? advice)) part.advice.textContent = prompt ?? advice;
      part.advice.classList.toggle("prompt", Boolean(prompt));
    }
    // One action may move the cursor several times. Only where it ends up is said.
    queueMicrotask(() => this.#sayWhere());
  }

  #sayWhere() {
    const { layer, editor } = this.parts[this.#active];
    const { labels, words, suggested = [], advice, prompt } = editor.here();
    const offered = suggested.length ? interpolate(gettext("suggested: %(labels)s"), { labels: suggested.join(", ") }, true) : "";
    const where = [this.parts.length > 1 && layer.name, words, ...labels, offered, prompt].filter(Boolean).join(", ");
    if (where !== this.#lastSaid) say(where);
    this.#lastSaid = where;
    if (advice && !this.#advised.has(advice)) say(advice);
    this.#advised.add(advice);
  }

  /** The stretch of text under the cursor, if there is one. */
  extent() {
    return this.parts[this.#active]?.editor.here().extent;
  }

  /** Whether letters are typed as text where the cursor is. */
  wantsText() {
    return Boolean(this.parts[this.#active]?.editor.wantsText?.());
  }

  /** Whether Enter had only to move the cursor on. */
  passOver() {
    return Boolean(this.parts[this.#active].editor.passOver?.());
  }

  /** @param {string} key @param {string} typed the character that the key gives in the person's layout, if any */
  press(key, typed) {
    const { editor, palette } = this.parts[this.#active];
    const label = !this.wantsText() && palette.labels.find((each) => each.key === key);
    if (label) this.#apply(label.name);
    else if (key === "/" && palette.search) palette.search.focus();
    else if (this.parts.length > 1 && (key === "PageDown" || key === "PageUp")) {
      this.activate(this.#active + (key === "PageDown" ? 1 : -1));
      this.parts[this.#active].element.scrollIntoView({ block: "nearest" });
    } else {
      const before = this.state;
      if (!editor.press(key, typed)) return false;
      if (clears(key) && before !== this.state) say(gettext("Removed."));
    }
    return true;
  }

  /** Moves to the first thing that still needs an answer and says what it is, or returns "". */
  unfinished() {
    for (const [index, { editor }] of this.parts.entries()) {
      const lacking = editor.unfinished();
      if (lacking) {
        this.activate(index);
        this.parts[index].host.scrollIntoView({ block: "nearest" });
        return lacking;
      }
    }
    return "";
  }

  /** @returns {[string, string][]} */
  keys() {
    const inTable = tabled(this.parts.map(({ layer }) => layer));
    const rows = new Map(inTable.length ? grid?.keys() : []);
    // Where layers use one key differently, the active one comes last and stands.
    for (const { module, layer } of [...this.parts, ...this.parts.slice(this.#active, this.#active + 1)]) {
      for (const [key, meaning] of module.create && inTable.includes(layer) ? [] : module.keys(layer)) rows.set(key, meaning);
    }
    rows.set("Esc", gettext("Return to the text from a button or the guidelines"));
    if (this.parts.length > 1) rows.set("PgUp PgDn", gettext("Go to another layer"));
    if (this.parts.some(({ palette }) => palette.search)) rows.set("/", gettext("Find a label"));
    for (const { key, name, description } of this.parts[this.#active]?.palette.labels ?? []) {
      if (key) rows.set(key.toUpperCase(), description ? `${name}: ${description}` : name);
    }
    return [...rows];
  }
}
