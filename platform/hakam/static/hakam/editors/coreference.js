// Chains of mentions in a whole document. Select a mention, then press N for a new chain or an existing chain's key.

import { make, onClick } from "../dom.js";
import { arrowTarget } from "../keys.js";
import { BracketedText } from "./bracketed-text.js";
import { chainOf, joined, splitAt, without } from "./chains.js";

export { part, settle } from "./chains.js";

/** @typedef {import("./chains.js").Mention} Mention */
/** @typedef {{number: number, key: string, used: number, mentions: Mention[]}} Chain as the editor knows it between changes */

const CHAIN_KEYS = [..."adfghjklqwertyuiopzxcvb"];

export const onText = true;
export const paletted = () => false;

/** @type {EditorModule["empty"]} */
export const empty = () => [];

/** @type {EditorModule["accept"]} */
export const accept = (value, suggestion) => (value.length ? value : suggestion);

/** @type {EditorModule["keys"]} */
export const keys = () => [
  ["← → ↑ ↓", gettext("Move between words")],
  ["⇧← ⇧→", gettext("Select more words, or fewer")],
  ["Space ⇧Space", gettext("Select the next mention, or the one before")],
  ["N", gettext("Start a new chain with the selection")],
  ["A D F …", gettext("Add the selection to that chain, or move it there")],
  ["M", gettext("Merge this mention's chain with the one whose key follows")],
  ["S", gettext("Split the chain at this mention")],
  ["⌫", gettext("Remove this mention")],
];

/** @param {number} number */
const colourOf = (number) => `oklch(0.6 0.15 ${(number * 137.5 + 110) % 360})`;

/** @type {Creator} */
export function create({ host, item, change, moved }) {
  const { tokens } = item;
  const indexOf = new Map(tokens.map(({ id }, index) => [id, index]));
  const text = new BracketedText(item);
  const [list, advice] = [make("div", { class: "chains", role: "group", "aria-label": gettext("Chains") }), make("span", { class: "hint" })];
  /** @type {import("./chains.js").Chains} */
  let value = [];
  /** @type {Chain[]} */
  let chains = [];
  let [anchor, cursor, clock, merging, dragging, tapped] = [0, 0, 0, false, false, false];

  /** @param {Mention} mention @returns {[number, number]} */
  const stretch = (mention) => [indexOf.get(mention[0]) ?? 0, indexOf.get(mention[1]) ?? 0];
  /** @param {Mention} mention */
  const spelled = (mention) => tokens.slice(stretch(mention)[0], stretch(mention)[1] + 1).map(({ form }) => form).join(" ");
  /** @returns {Mention} */
  const selected = () => [tokens[Math.min(anchor, cursor)].id, tokens[Math.max(anchor, cursor)].id];
  const inOrder = () => value.flat().map(stretch).sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  /** The selected mention, or else the smallest round the selection. @returns {Mention | undefined} */
  function mentionHere() {
    const found = inOrder().findLast(([first, last]) => first <= Math.min(anchor, cursor) && Math.max(anchor, cursor) <= last);
    return found && [tokens[found[0]].id, tokens[found[1]].id];
  }
  const chainHere = (mention = mentionHere()) => mention && chains.find(({ mentions }) => chainOf([mentions], mention));

  /** Keys stay with their chains. When they run out, the chain that has been idle longest gives its up. @param {Chain} chain */
  function touch(chain) {
    chain.used = ++clock;
    if (chain.key) return;
    const keyed = chains.filter(({ key }) => key).sort((a, b) => a.used - b.used);
    chain.key = CHAIN_KEYS.find((key) => !keyed.some((other) => other.key === key)) ?? keyed[0].key;
    if (keyed[0]?.key === chain.key) keyed[0].key = "";
  }

  function draw() {
    const brackets = chains.flatMap(({ number, key, mentions }) =>
      mentions.map(stretch).map(([first, last]) => ({ first, last, number, name: key.toUpperCase() || `${number}`, colour: colourOf(number) })),
    );
    text.draw(brackets);
    const rows = chains.toSorted((a, b) => Number(!a.key) - Number(!b.key)).map((chain) => {
      const name = chain.key ? make("kbd", {}, chain.key.toUpperCase()) : make("small", {}, `${chain.number}`);
      const row = make("button", { "data-number": `${chain.number}` }, name, make("bdi", {}, spelled(chain.mentions[0])), make("small", {}, `${chain.mentions.length}`));
      row.style.setProperty("--colour", colourOf(chain.number));
      return onClick(row, () => choose(chain));
    });
    list.replaceChildren(...(rows.length ? rows : [make("p", { class: "hint" }, gettext("Select a mention and press N to start a chain."))]));
    drawSelection();
  }

  function drawSelection() {
    const chain = chainHere();
    text.highlight("selected", [stretch(selected())]);
    text.highlight("kin", chain?.mentions.map(stretch) ?? []);
    list.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
    list.querySelector(`[data-number="${chain?.number}"]`)?.setAttribute("aria-pressed", "true");
    advice.textContent = merging ? gettext("Now choose the chain to merge it with.") : "";
  }

  /** @param {number} from @param {number} to */
  function select(from, to) {
    [anchor, cursor, merging, tapped] = [from, to, false, false];
    drawSelection();
    text.words[cursor].scrollIntoView({ block: "nearest" });
    moved();
  }

  /** @param {Chain} chain */
  function choose(chain) {
    const [mention, target] = [(merging && mentionHere()) || selected(), chain.mentions[0]];
    const others = merging || chainOf([chain.mentions], mention) ? value : without(value, mention);
    touch(chain);
    select(cursor, cursor);
    change(joined(others, chainOf([[target]], mention) ? [mention] : [mention, target]));
  }

  /** @type {Record<string, [string, () => void]>} */
  const actions = {
    n: [gettext("New chain"), () => {
      const mention = selected();
      select(cursor, cursor);
      change(joined(without(value, mention), [mention]));
    }],
    m: [gettext("Merge"), () => {
      merging = Boolean(mentionHere());
      drawSelection();
    }],
    s: [gettext("Split here"), () => [mentionHere()].forEach((mention) => mention && change(splitAt(value, mention, stretch)))],
    Backspace: [gettext("Remove"), () => [mentionHere()].forEach((mention) => mention && change(without(value, mention)))],
  };
  const buttons = Object.entries(actions).map(([key, [title, run]]) => onClick(make("button", {}, title, make("kbd", {}, key.length > 1 ? "⌫" : key.toUpperCase())), run));
  host.classList.add("document");
  host.append(text.element, list);
  host.after(make("p", { class: "row" }, ...buttons, advice));

  /** @param {Event} event */
  const pointedAt = ({ target }) => /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-at]"))?.dataset;
  text.element.addEventListener("pointerdown", (event) => {
    const { at, last } = pointedAt(event) ?? {};
    dragging = Boolean(at) && event.pointerType !== "touch";
    if (dragging) select(event.shiftKey ? anchor : Number(at), Number(last ?? at));
  });
  text.element.addEventListener("pointerover", (event) => {
    const { at, last } = pointedAt(event) ?? {};
    if (dragging && event.buttons && at && !last) select(anchor, Number(at));
  });
  text.element.addEventListener("click", (event) => {
    const [{ at, last }, extending] = [pointedAt(event) ?? {}, tapped];
    if (!at || /** @type {PointerEvent} */ (event).pointerType !== "touch") return;
    select(extending && !last ? anchor : Number(at), Number(last ?? at));
    tapped = !extending && !last;
  });

  return {
    apply() {},
    goTo: (word) => select(word, word),
    show(next) {
      const [known, first] = [new Map(chains.flatMap((chain) => chain.mentions.map((mention) => [`${mention}`, chain]))), !clock];
      const taken = new Set();
      let numbers = Math.max(0, ...chains.map(({ number }) => number));
      value = next;
      // A chain keeps its number and key through a change if it can. Larger ones choose first.
      const found = new Map(value.toSorted((a, b) => b.length - a.length).map((mentions) => {
        const olds = mentions.flatMap((mention) => known.get(`${mention}`) ?? []).filter((old) => !taken.has(old));
        const old = olds.sort((a, b) => b.used - a.used)[0];
        taken.add(old);
        return [mentions, { ...(old ?? { number: 0, key: "", used: 0 }), mentions }];
      }));
      chains = value.flatMap((mentions) => found.get(mentions) ?? []);
      const fresh = chains.filter(({ number }) => !number);
      for (const chain of fresh) chain.number = ++numbers;
      const keyed = first ? fresh.toSorted((a, b) => b.mentions.length - a.mentions.length).slice(0, CHAIN_KEYS.length) : fresh;
      for (const chain of fresh.filter((each) => keyed.includes(each))) touch(chain);
      draw();
    },
    press(key) {
      const target = arrowTarget(key.replace("Shift+", ""), cursor, tokens.length, /** @type {HTMLElement} */ (text.words[cursor].closest("p")), (at) => text.words[at].getBoundingClientRect());
      const chain = chains.find((each) => each.key === key);
      if (target !== null) select(key.startsWith("Shift+") ? anchor : target, target);
      else if (chain) choose(chain);
      else if (key in actions || key === "Delete") (actions[key] ?? actions.Backspace)[1]();
      else if (key === "Escape") select(cursor, cursor);
      else if (key === " " || key === "Shift+ ") {
        const [first, last] = stretch(selected());
        const order = (/** @type {number[]} */ [from, to]) => from - first || last - to;
        const next = key === " " ? inOrder().find((each) => order(each) > 0) : inOrder().findLast((each) => order(each) < 0);
        if (next) select(...next);
      } else return false;
      return true;
    },
    here: () => ({ labels: [chainHere() ?? []].flat().map(({ mentions }) => spelled(mentions[0])), words: spelled(selected()), extent: [tokens[Math.min(anchor, cursor)].start, tokens[Math.max(anchor, cursor)].end] }),
    unfinished: () => "",
    focus({ positions: [mention], options }) {
      text.highlight("rival", options.flatMap((option) => option.value.flat().map(stretch)));
      select(...stretch(mention));
    },
    mark: (points) => text.highlight("open", points.filter(({ decided }) => !decided).map(({ point }) => stretch(point.positions[0]))),
  };
}
