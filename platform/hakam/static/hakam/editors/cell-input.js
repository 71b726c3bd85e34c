// Typing into one cell of the table, with the completions of what has been typed below it.

import { make, onClick } from "../dom.js";

/**
 * @param {HTMLElement} cell
 * @param {Column} column
 * @param {string} name of the cell
 * @param {string} text
 * @param {(text: string | null, key: string) => void} finish gets null for Escape; throws a RangeError to refuse the text
 */
export function typeInto(cell, column, name, text, finish) {
  const input = make("input", { "aria-label": name, autocomplete: "off", autocapitalize: "off", spellcheck: "false", dir: "auto", inputmode: column.kind === "head" ? "numeric" : "text" });
  const list = make("div", { id: "completions", class: "completions", role: "listbox", "aria-label": column.title });
  const problem = make("p", { class: "completions", role: "alert" });
  const box = make("div", { class: "typing" }, input, problem, list);
  if (column.complete) {
    input.role = "combobox";
    input.setAttribute("aria-controls", list.id);
  }
  /** @type {string[]} */
  let offered = [];
  let [chosen, open] = [-1, true];
  const cut = () => (column.separator ? input.value.lastIndexOf(column.separator) + 1 : 0);

  const typed = () => input.value.slice(cut()).trim();

  /** With nothing typed, all are listed and none is chosen. */
  function offer() {
    offered = column.complete?.(typed()) ?? [];
    const rows = offered.map((completion, index) =>
      onClick(make("div", { id: `completion-${index}`, role: "option", dir: "auto" }, completion), () => {
        chosen = index;
        if (column.separator) addAnother();
        else end(completed(), "Enter");
      }),
    );
    list.replaceChildren(...rows);
    list.hidden = !rows.length;
    problem.replaceChildren();
    if (column.complete) input.ariaExpanded = String(!list.hidden);
    list.scrollIntoView({ block: "nearest" });
    choose(typed() && rows.length ? 0 : -1);
  }

  /** @param {number} index */
  function choose(index) {
    list.children[chosen]?.removeAttribute("aria-selected");
    chosen = index;
    const option = list.children[chosen];
    if (!option) return input.removeAttribute("aria-activedescendant");
    option.ariaSelected = "true";
    option.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", option.id);
  }

  const completed = () => (chosen >= 0 ? input.value.slice(0, cut()) + offered[chosen] : input.value.trim());

  function addAnother() {
    if (typed() || chosen >= 0) input.value = completed() + column.separator;
    offer();
  }

  /** @param {string | null} value @param {string} key */
  function end(value, key) {
    if (!open) return;
    open = false;
    try {
      finish(value, key);
      box.remove();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      open = true;
      problem.textContent = error.message;
      problem.scrollIntoView({ block: "nearest" });
      if (!key) end(null, key);
    }
  }

  box.addEventListener("click", (event) => event.stopPropagation());
  input.addEventListener("input", offer);
  input.addEventListener("blur", () => document.hasFocus() && end(completed(), ""));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && offered.length > 1) choose(chosen < 0 ? 0 : (chosen + step + offered.length) % offered.length);
    else if (column.separator && [" ", column.separator].includes(event.key)) addAnother();
    else if (event.key === "Escape") end(null, "");
    else if (step || event.key === "Enter" || event.key === "Tab") end(completed(), (event.shiftKey ? "Shift+" : "") + event.key);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  cell.append(box);
  input.value = text;
  input.focus();
  offer();
}
