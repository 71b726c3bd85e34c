// Typing into one cell of the table, with the completions of what has been typed below it.

import { make, onClick } from "../dom.js";

const MOST_SHOWN = 8;

/**
 * @param {HTMLElement} cell
 * @param {Column} column
 * @param {string} text
 * @param {(text: string | null, key: string) => void} finish gets null for Escape; throws a RangeError to refuse the text
 */
export function typeInto(cell, column, text, finish) {
  const input = make("input", { "aria-label": column.title, autocomplete: "off", autocapitalize: "off", spellcheck: "false", dir: "auto" });
  const list = make("div", { class: "completions", role: "listbox" });
  const box = make("div", { class: "typing" }, input, list);
  /** @type {string[]} */
  let offered = [];
  let [chosen, open] = [0, true];
  const cut = () => (column.separator ? input.value.lastIndexOf(column.separator) + 1 : 0);

  function offer() {
    const typed = input.value.slice(cut()).trim();
    offered = typed && column.complete ? column.complete(typed).slice(0, MOST_SHOWN) : [];
    const rows = offered.map((name, index) =>
      onClick(make("div", { role: "option", "aria-selected": String(index === chosen) }, name), () => {
        chosen = index;
        if (column.separator) addAnother();
        else end(completed(), "Enter");
      }),
    );
    list.replaceChildren(...rows);
    if (rows.length) list.scrollIntoView({ block: "nearest" });
  }

  const completed = () => (offered.length ? input.value.slice(0, cut()) + offered[chosen] : input.value.trim());

  function addAnother() {
    if (input.value.slice(cut()).trim()) input.value = completed() + column.separator;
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
      list.replaceChildren(make("p", { role: "alert" }, error.message));
      if (!key) end(null, key);
    }
  }

  input.addEventListener("input", () => {
    chosen = 0;
    offer();
  });
  input.addEventListener("blur", () => document.hasFocus() && end(completed(), ""));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && offered.length > 1) {
      chosen = (chosen + step + offered.length) % offered.length;
      offer();
    } else if (column.separator && [" ", column.separator].includes(event.key)) addAnother();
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
