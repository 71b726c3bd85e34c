// Chains of mentions in a whole document. Select a mention, then press N for a new chain or an existing chain's key.

import { byTouch, make, onClick } from "../dom.js";
import { cap, clears } from "../keys.js";
import { BracketedText } from "./bracketed-text.js";
import { ChainList, colourOf, nameOf } from "./chain-list.js";
import { chainOf, joined, splitAt, without } from "./chains.js";
import { Cursor, cursorKeys } from "./cursor.js";

export { part, settle } from "./chains.js";

/** @typedef {import("./chains.js").Mention} Mention */

export const onText = true;
export const paletted = () => false;

/** @type {EditorModule["empty"]} */
export const empty = () => [];

/** @type {EditorModule["accept"]} */
export const accept = (value, suggestion) => (value.length ? value : suggestion);

/** @type {EditorModule["keys"]} */
export const keys = () => [
  ...cursorKeys(),
  ["Space ⇧Space", gettext("Select the next mention, or the one before")],
  ["N", gettext("Start a new chain with the selection")],
  ["A D F …", gettext("Add the selection to that chain, or move it there")],
  ["M", gettext("Merge this mention's chain with the one whose key follows")],
  ["S", gettext("Split the chain at this mention")],
  ["⌫", gettext("Remove this mention")],
];

/** @type {Creator} */
export function create({ host, item, change, moved }) {
  const { tokens } = item;
  const indexOf = new Map(tokens.map(({ id }, index) => [id, index]));
  /** @param {Mention} mention @returns {[number, number]} */
  const stretch = (mention) => [indexOf.get(mention[0]) ?? 0, indexOf.get(mention[1]) ?? 0];
  /** @param {Mention} mention */
  const spelled = (mention) => tokens.slice(stretch(mention)[0], stretch(mention)[1] + 1).map(({ form }) => form).join(" ");
  const [text, chains] = [new BracketedText(item), new ChainList(spelled, choose)];
  const cursor = new Cursor(tokens.length, (at) => text.word(at).getBoundingClientRect(), followCursor);
  const advice = byTouch()
    ? gettext("Tap the first and the last word of a mention. Then choose its chain, or start a new one.")
    : gettext("Select a mention with the mouse, or with Shift and the arrows. Then choose its chain, or start a new one.");
  /** @type {import("./chains.js").Chains} */
  let value = [];
  let [merging, dragging] = [false, false];

  /** @returns {Mention} */
  const selected = () => [tokens[cursor.first].id, tokens[cursor.last].id];
  const inOrder = () => value.flat().map(stretch).sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  /** The selected mention, or else the smallest round the selection. @returns {Mention | undefined} */
  function mentionHere() {
    const found = inOrder().findLast(([first, last]) => first <= cursor.first && cursor.last <= last);
    return found && [tokens[found[0]].id, tokens[found[1]].id];
  }

  function drawSelection() {
    const chain = chains.of(mentionHere());
    text.highlight("selected", [[cursor.first, cursor.last]]);
    text.highlight("kin", chain?.mentions.map(stretch) ?? []);
    chains.highlight(chain);
    for (const button of buttons.slice(1)) button.disabled = !chain;
  }

  function followCursor() {
    merging = false;
    drawSelection();
    text.word(cursor.at).scrollIntoView({ block: "nearest" });
    moved();
  }

  /** @param {import("./chain-list.js").Chain} chain */
  function choose(chain) {
    const [mention, target] = [(merging && mentionHere()) || selected(), chain.mentions[0]];
    const others = merging || chainOf([chain.mentions], mention) ? value : without(value, mention);
    chains.touch(chain);
    cursor.select(cursor.at);
    change(joined(others, chainOf([[target]], mention) ? [mention] : [mention, target]));
  }

  function begin() {
    const mention = selected();
    cursor.select(cursor.at);
    change(joined(without(value, mention), [mention]));
  }

  function beginMerging() {
    merging = true;
    moved();
  }

  /** @param {(mention: Mention) => void} action */
  const onMention = (action) => () => {
    const mention = mentionHere();
    if (mention) action(mention);
  };
  /** @type {Record<string, [string, () => void]>} */
  const actions = {
    n: [gettext("New chain"), begin],
    m: [gettext("Merge"), onMention(beginMerging)],
    s: [gettext("Split here"), onMention((mention) => change(splitAt(value, mention, stretch)))],
    Backspace: [gettext("Remove"), onMention((mention) => change(without(value, mention)))],
  };
  const buttons = Object.entries(actions).map(([key, [title, run]]) => onClick(make("button", {}, title, cap(key)), run));
  host.append(text.element);
  const both = make("div", { class: "document" });
  host.replaceWith(both, make("p", { class: "row tools" }, ...buttons));
  both.append(host, chains.element);

  /** A bracket stands for its whole mention. @param {Event} event */
  const pointedAt = ({ target }) => /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-at]"))?.dataset ?? {};
  /** @param {PointerEvent} event */
  function point(event) {
    const { at, last } = pointedAt(event);
    if (last) cursor.select(Number(at), Number(last));
    else if (at) cursor.point(Number(at), event);
  }
  text.element.addEventListener("pointerdown", (event) => {
    dragging = Boolean(pointedAt(event).at) && event.pointerType !== "touch";
    if (dragging) point(event);
  });
  text.element.addEventListener("pointerover", (event) => {
    const { at, last } = pointedAt(event);
    if (dragging && event.buttons && at && !last) cursor.select(cursor.anchor, Number(at));
  });
  // A finger that comes down may be about to scroll.
  text.element.addEventListener("click", (event) => dragging || point(/** @type {PointerEvent} */ (event)));

  return {
    apply() {},
    goTo: (word) => cursor.select(word),
    show(next) {
      value = next;
      chains.show(value);
      text.draw(chains.all.flatMap((chain) => chain.mentions.map(stretch).map(([first, last]) => ({ first, last, name: nameOf(chain), colour: colourOf(chain) }))));
      drawSelection();
    },
    press(key) {
      const [chain, action] = [chains.all.find((each) => each.key === key), actions[clears(key) ? "Backspace" : key]];
      if (chain) choose(chain);
      else if (action) action[1]();
      else if (key === " " || key === "Shift+ ") {
        const order = (/** @type {number[]} */ [from, to]) => from - cursor.first || cursor.last - to;
        const next = key === " " ? inOrder().find((each) => order(each) > 0) : inOrder().findLast((each) => order(each) < 0);
        if (next) cursor.select(...next);
      } else return cursor.press(key, /** @type {HTMLElement} */ (text.word(cursor.at).closest("p")));
      return true;
    },
    here() {
      const chain = chains.of(mentionHere());
      const labels = chain ? [interpolate(gettext("chain %(name)s: %(words)s"), { name: nameOf(chain), words: spelled(chain.mentions[0]) }, true)] : [];
      const prompt = merging ? gettext("Now choose the chain to merge it with.") : undefined;
      return { labels, words: spelled(selected()), extent: [tokens[cursor.first].start, tokens[cursor.last].end], advice, prompt };
    },
    unfinished: () => "",
    focus({ positions: [mention], options }) {
      text.highlight("rival", options.flatMap((option) => option.value.flat().map(stretch)));
      cursor.select(...stretch(mention));
    },
    mark: (points) => text.highlight("open", points.filter(({ decided }) => !decided).map(({ point }) => stretch(point.positions[0]))),
  };
}
