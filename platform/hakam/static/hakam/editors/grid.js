// The layers about words as one table, moved through like a spreadsheet, with the tree beside it.

import { make, onClick, rightward } from "../dom.js";
import { clears } from "../keys.js";
import { say } from "../speech.js";
import { typeInto } from "./cell-input.js";
import { onCycles, Tree } from "./tree.js";
import { draggable, fillCell, numbered, wordTable } from "./word-table.js";
import { decidedWords } from "./words.js";

/** @returns {[string, string][]} */
export const keys = () => [
  ["← → ↑ ↓ Tab", gettext("Move between cells; Esc, then Tab, leaves the table")],
  ["Space F2", gettext("Change a cell, or accept its suggestion. Typing replaces it.")],
  ["Enter Tab", gettext("While typing: keep it, and go down or on")],
  ["⌫", gettext("Clear the cell")],
];

/** An editor for each layer, all on one table. @param {Surroundings[]} layers @param {EditorModule[]} modules @returns {Editor[]} */
export function create(layers, modules) {
  const { host, item } = layers[0];
  const { tokens } = item;
  const columns = layers.flatMap((each, owner) => modules[owner].columns?.(each.layer, item).map((column) => ({ ...column, owner })) ?? []);
  const headColumn = columns.findIndex(({ kind }) => kind === "head");
  /** @type {Record<string, any>[]} */
  const values = layers.map(() => ({}));
  const { table, rows, words, cells, titles } = wordTable(item, columns);
  const tree = headColumn < 0 ? null : new Tree();
  let [row, column, tabbedFrom, released, disputed] = [0, 0, -1, false, false];
  /** @type {number[]} */
  let middles = [];
  /** @type {import("./tree.js").Rival[]} */
  let rivals = [];
  // A phone has room for one layer's columns, and these choose it.
  const switches = layers.map(({ layer }, owner) => onClick(make("button", {}, layer.name), () => go(0, columns.findIndex((each) => each.owner === owner))));
  const root = onClick(make("button", { class: "root", tabindex: "-1" }, gettext("root")), () => attach(row, -1));
  host.before(make("p", { class: "text sentence", dir: "auto", lang: host.lang, tabindex: "0" }, ...(tree ? numbered(item) : [item.text])), layers.length > 1 ? make("p", { class: "row tools switches" }, ...switches) : "");
  host.append(make("div", { class: "grid" }, tree ? make("div", { class: "margin" }, root, tree.element) : "", table));
  cells[0][0].ariaSelected = "true";
  showLayer();

  function showLayer() {
    const { owner } = columns[column];
    for (const [index, button] of switches.entries()) button.ariaPressed = String(index === owner);
    for (const line of [titles, ...cells]) line.forEach((cell, index) => cell.classList.toggle("idle", columns[index].owner !== owner));
    host.classList.toggle("attaching", owner === columns[headColumn]?.owner);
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
    middles = rows.map((each) => each.offsetTop + each.offsetHeight / 2);
    tree?.draw(shown ?? heads(), middles, row, rivals);
  }

  /** @param {number} at @param {number} index */
  function go(at, index) {
    const { owner } = columns[column];
    cells[row][column].ariaSelected = "false";
    [row, column] = [Math.max(0, Math.min(at, rows.length - 1)), Math.max(0, Math.min(index, columns.length - 1))];
    [tabbedFrom, released] = [-1, false];
    cells[row][column].ariaSelected = "true";
    if (columns[column].owner !== owner) showLayer();
    // First, since the layer's labels may take room from the table.
    layers[columns[column].owner].moved();
    cells[row][column].scrollIntoView({ block: "nearest", inline: "nearest" });
    drawTree();
  }

  /** Whether the key is one that moves. A run of tabs goes on in the next row, where it began,
   * and Enter goes from the foot of a column to the head of the next. @param {string} key */
  function move(key) {
    const onward = rightward(table);
    const [down, across] = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, onward], ArrowLeft: [0, -onward], "Shift+Tab": [0, -1], Home: [-row, 0], End: [rows.length, 0] }[key] ?? [];
    const began = tabbedFrom < 0 ? column : tabbedFrom;
    if (key === "Tab" && column + 1 < columns.length) {
      go(row, column + 1);
      tabbedFrom = began;
    } else if (key === "Enter" && row === rows.length - 1 && column + 1 < columns.length && !disputed) go(0, column + 1);
    else if (key === "Tab" || key === "Enter") go(row + 1, began);
    else if (down !== undefined) go(row + down, column + across);
    else return false;
    return true;
  }

  /** Give the cell under the cursor a value, and move by `key` first, so that the page may move the cursor again. @param {any} cell @param {string} key */
  function store(cell, key) {
    const [{ owner }, { id }] = [columns[column], tokens[row]];
    const { [id]: _old, ...others } = values[owner];
    if (cell !== undefined) say(`${nameOfCell()}: ${columns[column].read(cell)}`);
    move(key);
    layers[owner].change(cell === undefined ? others : { ...others, [id]: cell });
  }

  /** @param {string} text @param {string} key */
  const write = (text, key) => store(columns[column].write(stored(row, column), text), key);

  const nameOfCell = () => `${row + 1} ${tokens[row].form}, ${columns[column].title}`;
  /** @param {number} at @param {number} index */
  const lacking = (at, index) => !textOf(at, index) && !layers[columns[index].owner].layer.options.includes("optional");

  /** @param {string} [typed] */
  function open(typed) {
    const { kind, copiesWord, separator } = columns[column];
    if (!typed && suggested(row, column)) return store(suggested(row, column), "Enter");
    if (kind === "keyed") return;
    const text = textOf(row, column);
    const start = typed ?? (text ? text + (separator ?? "") : copiesWord ? tokens[row].form : "");
    typeInto(cells[row][column], columns[column], nameOfCell(), start, (value, key) => value === null || write(value, key));
  }

  /** @param {number} word @param {number} head */
  function attach(word, head) {
    go(word, headColumn);
    write(`${head + 1}`, "Tab");
  }

  for (const [at, word] of words.entries()) {
    word.addEventListener("click", () => (column === headColumn && at !== row ? attach(row, at) : go(at, column)));
    for (const [index, cell] of cells[at].entries()) {
      cell.addEventListener("click", (event) => {
        const again = at === row && index === column;
        if (!again) go(at, index);
        // A finger has no other use for a cell that takes text, and gives a head by tapping it.
        if (/** @type {PointerEvent} */ (event).pointerType === "touch" ? index !== headColumn && (again || !suggested(at, index)) : again) open();
      });
    }
  }
  if (tree) draggable(words, (word, over, dropped) => (over === word ? drawTree() : dropped ? attach(word, over) : drawTree(heads().with(word, over))));

  /** @param {string} key @param {string} typed */
  function press(key, typed) {
    if (key === "Escape") released = true;
    else if (key.endsWith("Tab") && (released || (key === "Tab" ? row === rows.length - 1 && column === columns.length - 1 : !column))) return false;
    else if (key === " " || key === "F2") open();
    else if (clears(key)) write("", "");
    else if (key === "=" && columns[column].copiesWord) write(tokens[row].form, "Enter");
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
      passOver: () => !lacking(row, column) && cells.some((line, at) => line.some((_cell, index) => lacking(at, index))) && (row < rows.length - 1 || column < columns.length - 1) && move("Enter"),
      goTo: (word) => go(word, own[0]),
      remark() {
        const roots = headed ? heads().flatMap((head, at) => (head === -1 ? [`${tokens[at].form} (${at + 1})`] : [])) : [];
        return roots.length > 1 ? interpolate(gettext("Several roots: %(words)s"), { words: roots.join(", ") }, true) : "";
      },
      apply: (label) => write(label ?? "", label ? "Enter" : ""),
      wantsText: () => columns[column].kind !== "keyed",
      enter: () => void (own.includes(column) || go(row, own[0])),
      show(value) {
        const before = values[owner];
        values[owner] = value;
        for (const [at, { id }] of tokens.entries()) {
          if (middles.length && before[id] === value[id]) continue;
          for (const index of own) fillCell(cells[at][index], columns[index], layer, value[id], suggested(at, index));
        }
        if (owner === layers.length - 1) drawTree();
      },
      here() {
        const index = own.includes(column) ? column : own[0];
        const labels = columns[index].separator ? textOf(row, index).split(columns[index].separator ?? "") : [textOf(row, index)];
        const offered = columns[index].read(suggested(row, index));
        return { labels: labels.filter(Boolean), suggested: offered ? [offered] : [], words: nameOfCell(), extent: [tokens[row].start, tokens[row].end], advice: columns[index].advice };
      },
      unfinished() {
        for (const [at, { form }] of tokens.entries()) {
          const index = own.find((each) => lacking(at, each));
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
      mark(points) {
        const decided = decidedWords(points);
        disputed = true;
        for (const [at, { id }] of tokens.entries()) {
          for (const index of own) cells[at][index].dataset.point = decided.has(id) ? (decided.get(id) ? "decided" : "open") : "";
        }
        if (!headed) return;
        rivals = points.flatMap(({ point: { positions, options }, decided, keys }) =>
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
