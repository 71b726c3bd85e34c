// One dispute on the sheet. What is agreed is filled in, and each disputed point takes one key.

import { optionKeys, optionRows } from "./choices.js";
import { byTouch, find, make, onClick, same } from "./dom.js";
import { hint, working } from "./frame.js";
import { cap } from "./keys.js";
import { commandKey, moduleOf } from "./modules.js";
import { Precedent } from "./precedent.js";
import { setup } from "./server.js";
import { Sheet } from "./sheet.js";
import { say } from "./speech.js";

/** @typedef {{state: import("./sheet.js").State, reasons: Record<string, string>}} Input Reasons are by point, or under "" for the item. */

export class Points {
  /** @type {Dispute} */
  #dispute = /** @type {any} */ (null);
  #at = 0;
  #wasDecided = /** @type {boolean[]} */ ([]);
  #reasons = /** @type {Record<string, string>} */ ({});
  #choices = make("div");
  #precedent = new Precedent();
  #reason = /** @type {HTMLInputElement} */ (find("#reason"));
  #panel = make("div", { class: "dispute" }, make("div", {}, this.#choices, find(".reason")), this.#precedent.element);

  /** @param {() => void} changed called when the input has changed @param {() => void} allDecided called when an edit decides the last point */
  constructor(changed, allDecided) {
    this.sheet = new Sheet(
      (edited) => {
        const wasOpen = this.#wasDecided.includes(false);
        changed();
        this.#follow();
        // Later, so that the editor has finished with this item.
        if (edited && wasOpen && !this.#decided.includes(false)) queueMicrotask(allDecided);
      },
      (answer) => this.#decidedAfter(answer),
    );
    this.#panel.querySelector("label")?.append(cap(commandKey("Shift+r")));
    this.#reason.addEventListener("input", () => {
      this.#reasons[this.#point?.id ?? ""] = this.#reason.value;
      changed();
    });
    // Once all is decided, the page takes the same Enter and saves.
    this.#reason.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      this.#reason.blur();
      if (event.key === "Escape" || this.#decided.includes(false)) event.stopPropagation();
    });
  }

  /** @returns {Input} */
  get input() {
    return { state: this.sheet.state, reasons: this.#reasons };
  }

  /** For each point, whether it has been decided. @returns {boolean[]} */
  get #decided() {
    return this.sheet.state.notes;
  }

  /** @returns {Point | undefined} */
  get #point() {
    return this.#dispute.points[this.#at];
  }

  /** @param {Dispute} dispute @param {Input} [input] */
  load(dispute, input) {
    this.#dispute = dispute;
    const earlier = dispute.points.map(({ options }) => options.find((option) => option.earlier));
    const { answer, notes } = input?.state ?? {
      answer: dispute.points.reduce((sum, point, index) => (earlier[index] ? this.#settled(sum, point, earlier[index]) : sum), dispute.agreed),
      notes: earlier.map(Boolean),
    };
    this.sheet.load(dispute, answer, notes);
    [this.#wasDecided, this.#reasons] = [notes, input?.reasons ?? {}];
    this.#go(Math.max(0, notes.indexOf(false)));
  }

  /** Moves to what keeps the answer from being gold and says what it is, or returns "". */
  unfinished() {
    const { points, answers, state } = this.#dispute;
    if (this.#decided.includes(false)) {
      this.#go(this.#decided.indexOf(false));
      return gettext("This point is not decided yet.");
    }
    for (const { layer, editor } of this.sheet.parts) {
      const { positions = [], message = "" } = editor.conflict?.() ?? {};
      const involved = points.findIndex((point) => point.layer === layer.name && positions.includes(point.positions[0]));
      if (involved >= 0) this.#go(involved);
      if (message) return message;
    }
    // Imported answers may leave words out, and the adjudicator need not fill them in.
    return answers || state !== "open" ? "" : this.sheet.unfinished();
  }

  /** Put the cursor on the word that starts at an offset, for correcting it. @param {string | null} name the layer's @param {number} offset */
  showWord(name, offset) {
    const part = this.sheet.parts.findIndex(({ layer }) => layer.name === name);
    const word = this.#dispute.item.tokens.findIndex(({ start }) => start === offset);
    if (part < 0 || word < 0) return;
    this.sheet.activate(part);
    this.sheet.parts[part].editor.goTo?.(word);
  }

  /** @returns {import("./commands.js").OwnKeys} */
  ownKeys() {
    return { press: (key) => this.#chooseByKey(key), keys: [["1 2 …", gettext("Take that answer")], ["0", gettext("Nothing here")]] };
  }

  /** @param {string} key */
  #chooseByKey(key) {
    const point = this.#point;
    const option = point?.options[optionKeys(point, this.#layerOf(point)).indexOf(key)];
    if (point && option) this.#choose(point, option);
    return Boolean(option);
  }

  /** @returns {import("./commands.js").Command[]} */
  commands() {
    return [
      { keys: ["Shift+n"], meaning: gettext("Next point"), run: () => working() && this.#go(this.#at + 1) },
      { keys: ["Shift+p"], meaning: gettext("Previous point"), run: () => working() && this.#go(this.#at - 1) },
      { keys: ["Shift+r"], meaning: gettext("Give a reason for this point"), run: () => this.#reason.focus() },
      { keys: ["Shift+c"], meaning: gettext("See all open points like this one"), run: () => this.#precedent.openConcordance() },
    ];
  }

  /** @param {Point} point */
  #layerOf(point) {
    return /** @type {Layer} */ (setup.tasks[this.#dispute.task].find(({ name }) => name === point.layer));
  }

  /** @param {Answer} answer @param {Point} point */
  #partOf(answer, point) {
    return moduleOf(this.#layerOf(point)).part(answer[point.layer], point, this.#dispute.agreed[point.layer]);
  }

  /** @param {Answer} answer @param {Point} point @param {Option} option */
  #settled(answer, point, option, again = false) {
    const value = moduleOf(this.#layerOf(point)).settle(answer[point.layer], point, option, this.#dispute.agreed[point.layer], again);
    return { ...answer, [point.layer]: value };
  }

  /** An edit in the ordinary editor decides each point that it touches. @param {Answer} answer */
  #decidedAfter(answer) {
    return this.#dispute.points.map((point, index) => this.#decided[index] || !same(this.#partOf(answer, point), this.#partOf(this.sheet.state.answer, point)));
  }

  /** @param {Point} point @param {Option} option */
  #choose(point, option) {
    say(option.marks.map(({ label }) => label).join(", ") || gettext("Nothing here"));
    this.sheet.push({ answer: this.#settled(this.sheet.state.answer, point, option, this.#decided[this.#at]), notes: this.#decided.with(this.#at, true) });
  }

  /** After a change, the focus goes on to the next open point, or back to one that was undone. */
  #follow() {
    hint("");
    const [now, before] = [this.#decided, this.#wasDecided];
    this.#wasDecided = now;
    const undone = now.findIndex((each, index) => before[index] && !each);
    const onward = now.indexOf(false, this.#at) < 0 ? now.indexOf(false) : now.indexOf(false, this.#at);
    if (undone >= 0) this.#go(undone);
    else if (onward >= 0 && !same(now, before)) this.#go(onward);
    else this.#draw();
  }

  /** @param {number} index */
  #go(index) {
    const { points, item } = this.#dispute;
    this.#at = points.length && (index + points.length) % points.length;
    const point = this.#point;
    const { parts } = this.sheet;
    const part = point ? parts.findIndex(({ layer }) => layer.name === point.layer) : 0;
    this.sheet.activate(part);
    const place = parts.find(({ element }) => element === parts[part].element)?.palette.element;
    if (this.#panel.nextSibling !== place) place?.before(this.#panel);
    this.#reason.value = this.#reasons[point?.id ?? ""] ?? "";
    this.#precedent.show(item.id, point, point && this.#layerOf(point));
    this.#draw();
    if (point) parts[part].editor.focus?.(point);
  }

  #draw() {
    const { points, item } = this.#dispute;
    const [point, decided] = [this.#point, this.#decided];
    for (const { layer, editor } of this.sheet.parts) {
      const marked = points.map((each, index) => ({ point: each, decided: decided[index], keys: each === point ? optionKeys(each, layer) : [] }));
      editor.mark?.(marked.filter((each) => each.point.layer === layer.name));
    }
    const remarks = this.sheet.parts.flatMap(({ editor }) => editor.remark?.() || []).map((text) => make("p", { class: "hint", dir: "auto" }, text));
    if (!point) return this.#choices.replaceChildren(...remarks);
    const chosen = decided[this.#at] ? point.options.findIndex(({ value }) => same(value, this.#partOf(this.sheet.state.answer, point))) : -1;
    const title = interpolate(gettext("Point %(number)s of %(count)s"), { number: this.#at + 1, count: points.length }, true) + (this.sheet.parts.length > 1 ? ` · ${point.layer}` : "");
    const advice = decided.every(Boolean) ? (byTouch() ? gettext("All decided.") : gettext("All decided. Press Enter to save.")) : gettext("Choose an answer, or give your own.");
    const next = onClick(make("button", { class: "push" }, gettext("Next point"), cap(commandKey("Shift+n"))), () => this.#go(this.#at + 1));
    this.#choices.replaceChildren(
      make("div", { class: "dispute-head" }, make("h2", {}, title), make("span", { class: "hint" }, advice), points.length > 1 ? next : ""),
      ...optionRows(item, point, this.#layerOf(point), chosen, (option) => this.#choose(point, option)),
      ...remarks,
    );
    const options = [...this.#choices.querySelectorAll(".option")].map((row) => [...row.children].map(({ textContent }) => textContent).join(" "));
    (decided.every(Boolean) ? [advice] : [title, ...options]).forEach(say);
  }
}
