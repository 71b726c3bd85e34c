// The layers about words as one table, moved through like a spreadsheet, with the tree beside it.

import { coloured, make } from "../dom.js";
import { typeInto } from "./cell-input.js";
import { onCycles, Tree } from "./tree.js";

/** @returns {[string, string][]} */
export const keys = () => [
  ["← → ↑ ↓ Tab", gettext("Move between cells; Esc, then Tab, leaves the table")],
  ["Space F2", gettext("Change a cell, or accept its suggestion. Typing replaces it.")],
  ["Enter Tab", gettext("While typing: keep it, and go down or on")],
  ["⌫", gettext("Clear the cell")],
  ["Alt", gettext("Use it in place of ⇧ where letters are typed")],
];

/** An editor for each layer, all on one table. @param {Surroundings[]} layers @param {EditorModule[]} modules @returns {Editor[]} */
export function create(layers, modules) {
  const { host, item } = layers[0];
  const { tokens } = item;
  const columns = layers.flatMap((each, owner) => modules[owner].columns?.(each.layer, item).map((column) => ({ ...column, owner })) ?? []);
  const headColumn = columns.findIndex(({ kind }) => kind === "head");
  /** @type {Record<string, any>[]} */
  const values = layers.map(() => ({}));
  const cells = tokens.map((_token, row) => columns.map(({ kind }, column) => cellAt(row, column, kind)));
  const words = tokens.map(({ form }) => make("th", { scope: "row" }, make("span", { class: "form", dir: "auto" }, form)));
  const rows = tokens.map((_token, row) => make("tr", {}, make("td", { class: "number" }, `${row + 1}`), words[row], ...cells[row]));
  const header = make("tr", {}, make("td"), make("th", {}, gettext("word")), ...columns.map(({ title }) => make("th", {}, title)));
  const table = make("table", { role: "grid" }, make("thead", {}, header), make("tbody", {}, ...rows));
  const tree = headColumn < 0 ? null : new Tree();
  let [row, column, tabbedFrom, released] = [0, 0, -1, false];
  /** @type {number[]} */
  let middles = [];
  /** @type {import("./tree.js").Rival[]} */
  let rivals = [];
  for (const { id, form } of item.others) {
    const title = id.includes("-") ? gettext("multiword token") : gettext("empty node");
    const extra = make("tr", { class: "other" }, make("td", { class: "number" }, id), make("th", {}, make("bdi", {}, form)), make("td", { colspan: `${columns.length}` }, title));
    table.tBodies[0].insertBefore(extra, rows[parseInt(id) - (id.includes("-") ? 1 : 0)] ?? null);
  }
  host.before(make("p", { class: "text sentence", dir: "auto" }, item.text));
  host.append(make("div", { class: "grid" }, tree?.element ?? "", table));
  cells[0][0].ariaSelected = "true";

  /** @param {number} at @param {number} index @param {string} kind */
  function cellAt(at, index, kind) {
    const cell = make("td", { class: `cell ${kind}-cell` }, make("span", { dir: "auto" }));
    cell.addEventListener("click", ({ target }) => {
      if (/** @type {Element} */ (target).closest(".typing")) return;
      if (at === row && index === column) open();
      else go(at, index);
    });
    return cell;
  }

  /** @param {number} at @param {number} index */
  const stored = (at, index) => values[columns[index].owner][tokens[at].id];
  /** @param {number} at @param {number} index */
  const textOf = (at, index) => columns[index].read(stored(at, index));
  /** @param {number} at @param {number} index */
  const suggested = (at, index) => (stored(at, index) === undefined ? layers[columns[index].owner].suggestion?.[tokens[at].id] : undefined);
  /** @param {string} word its id */
  const rowOf = (word) => tokens.findIndex(({ id }) => `${id}` === word);
  const heads = () => tokens.map((_token, at) => (textOf(at, headColumn) ? Number(textOf(at, headColumn)) - 1 : null));

  /** @param {(number | null)[]} [shown] */
  function drawTree(shown) {
    if (!middles.length) middles = rows.map((each) => each.offsetTop + each.offsetHeight / 2);
    tree?.draw(shown ?? heads(), middles, row, rivals);
  }

  /** @param {number} at @param {number} index */
  function go(at, index) {
    cells[row][column].ariaSelected = "false";
    [row, column] = [Math.max(0, Math.min(at, rows.length - 1)), Math.max(0, Math.min(index, columns.length - 1))];
    [tabbedFrom, released] = [-1, false];
    cells[row][column].ariaSelected = "true";
    cells[row][column].scrollIntoView({ block: "nearest", inline: "nearest" });
    drawTree();
    layers[columns[column].owner].moved();
  }

  /** Whether the key is one that moves. A run of tabs goes on in the next row, where it began. @param {string} key */
  function move(key) {
    const onward = getComputedStyle(table).direction === "ltr" ? 1 : -1;
    const [down, across] = { ArrowDown: [1, 0], Enter: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, onward], ArrowLeft: [0, -onward], "Shift+Tab": [0, -1], Home: [-row, 0], End: [rows.length, 0] }[key] ?? [];
    const began = tabbedFrom < 0 ? column : tabbedFrom;
    if (key === "Tab" && column + 1 < columns.length) {
      go(row, column + 1);
      tabbedFrom = began;
    } else if (key === "Tab" || key === "Enter") go(row + 1, began);
    else if (down !== undefined) go(row + down, column + across);
    else return false;
    return true;
  }

  /** Give the cell under the cursor a value, and move by `key` first, so that the page may move the cursor again. @param {any} cell @param {string} key */
  function store(cell, key) {
    const [{ owner }, { id }] = [columns[column], tokens[row]];
    const { [id]: _old, ...others } = values[owner];
    move(key);
    layers[owner].change(cell === undefined ? others : { ...others, [id]: cell });
  }

  /** @param {string} text @param {string} key */
  const write = (text, key) => store(columns[column].write(stored(row, column), text), key);

  /** @param {string} [typed] */
  function open(typed) {
    const { kind, copiesWord, separator } = columns[column];
    if (!typed && suggested(row, column)) return store(suggested(row, column), "ArrowDown");
    if (kind === "keyed") return;
    const text = textOf(row, column);
    const start = typed ?? (text ? text + (separator ?? "") : copiesWord ? tokens[row].form : "");
    typeInto(cells[row][column], columns[column], start, (value, key) => value === null || write(value, key));
  }

  for (const [at, word] of words.entries()) {
    word.addEventListener("pointerdown", (event) => {
      if (!tree) return go(at, column);
      go(at, headColumn);
      word.setPointerCapture(event.pointerId);
      /** The row under the pointer; the header is the root. @param {PointerEvent} where */
      const target = ({ clientY }) => (clientY < words[0].getBoundingClientRect().top ? -1 : rows.findLastIndex((each) => each.getBoundingClientRect().top <= clientY));
      word.onpointermove = (moved) => drawTree(target(moved) === at ? undefined : heads().with(at, target(moved)));
      word.onpointerup = word.onpointercancel = (ended) => {
        word.onpointermove = word.onpointerup = word.onpointercancel = null;
        if (ended.type === "pointerup" && target(ended) !== at) write(`${target(ended) + 1}`, "Tab");
        else drawTree();
      };
    });
  }

  /** @param {string} key @param {string} typed */
  function press(key, typed) {
    if (key === "Escape") released = true;
    else if (key.endsWith("Tab") && released) return false;
    else if (key === " " || key === "F2") open();
    else if (key === "Backspace" || key === "Delete") write("", "");
    else if (key === "=" && columns[column].copiesWord) write(tokens[row].form, "ArrowDown");
    else if (typed && columns[column].kind !== "keyed") open(typed);
    else return move(key);
    return true;
  }

  return layers.map(({ layer }, owner) => {
    const own = [...columns.keys()].filter((index) => columns[index].owner === owner);
    const headed = own.includes(headColumn);

    function conflict() {
      const cyclic = headed ? [...onCycles(heads())] : [];
      if (!cyclic.length) return undefined;
      go(cyclic[0], headColumn);
      return { positions: cyclic.map((at) => `${tokens[at].id}`), message: interpolate(gettext("“%(word)s” depends on itself. Break the cycle."), { word: tokens[cyclic[0]].form }, true) };
    }

    return {
      press,
      conflict,
      goTo: (word) => go(word, own[0]),
      remark() {
        const roots = headed ? heads().flatMap((head, at) => (head === -1 ? [`${tokens[at].form} (${at + 1})`] : [])) : [];
        return roots.length > 1 ? interpolate(gettext("Several roots: %(words)s"), { words: roots.join(", ") }, true) : "";
      },
      apply: (label) => write(label ?? "", label ? "ArrowDown" : ""),
      wantsText: () => columns[column].kind !== "keyed",
      enter: () => void (own.includes(column) || go(row, own[0])),
      show(value) {
        const before = values[owner];
        values[owner] = value;
        for (const [at, { id }] of tokens.entries()) {
          if (middles.length && before[id] === value[id]) continue;
          for (const index of own) {
            const [shown, ghost] = [/** @type {HTMLElement} */ (cells[at][index].firstChild), suggested(at, index)];
            const text = columns[index].read(ghost ?? value[id]);
            shown.textContent = text || (value[id] === null && !layer.options.includes("optional") ? "—" : "");
            shown.title = text;
            shown.className = (ghost ? "suggested " : "") + (text && columns[index].kind === "keyed" ? "chip" : "");
            if (text && columns[index].kind === "keyed") coloured(shown, layer, text);
          }
        }
        if (owner === layers.length - 1) drawTree();
      },
      here() {
        const index = own.includes(column) ? column : own[0];
        const labels = columns[index].separator ? textOf(row, index).split(columns[index].separator ?? "") : [textOf(row, index)];
        return { labels: labels.filter(Boolean), words: `${tokens[row].form}, ${columns[column].title}`, extent: [tokens[row].start, tokens[row].end] };
      },
      unfinished() {
        for (const [at, { form }] of layer.options.includes("optional") ? [] : tokens.entries()) {
          const index = own.find((each) => !textOf(at, each));
          if (index === undefined) continue;
          go(at, index);
          return interpolate(gettext("“%(word)s” has no %(what)s yet."), { word: form, what: columns[index].title }, true);
        }
        return conflict()?.message ?? "";
      },
      focus({ positions }) {
        const at = rowOf(positions[0]);
        go(at, own[0]);
        // With its competing heads in view, as far as they fit.
        const shown = [at, ...(headed ? rivals.filter(({ word, head }) => word === at && head >= 0).map(({ head }) => head) : [])];
        host.scrollTop = (middles[Math.min(...shown)] + middles[Math.max(...shown)] - host.clientHeight) / 2 - 16;
        cells[row][column].scrollIntoView({ block: "nearest", inline: "nearest" });
      },
      mark(disputed) {
        const decided = new Map(disputed.map(({ point, decided }) => [Number(point.positions[0]), decided]));
        for (const [at, { id }] of tokens.entries()) {
          for (const index of own) cells[at][index].dataset.point = decided.has(id) ? (decided.get(id) ? "decided" : "open") : "";
        }
        if (!headed) return;
        rivals = disputed.flatMap(({ point: { positions, options }, decided, keys }) =>
          options.flatMap(({ value }, index) => {
            const head = columns[headColumn].read(value[positions[0]]);
            return head && (!decided || keys.length) ? [{ word: rowOf(positions[0]), head: Number(head) - 1, key: keys[index] ?? "" }] : [];
          }),
        );
        drawTree();
      },
    };
  });
}
