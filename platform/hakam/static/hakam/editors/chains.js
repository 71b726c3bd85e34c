// A coreference value: a list of chains, each a list of mentions, each [first word id, last word id].

import { same } from "../dom.js";

/** @typedef {[first: number, last: number]} Mention */
/** @typedef {Mention[][]} Chains */

/** @param {Mention} a @param {Mention} b */
const before = (a, b) => a[0] - b[0] || a[1] - b[1];
/** @param {Mention} a @param {Mention} b */
const equal = (a, b) => a[0] === b[0] && a[1] === b[1];
/** @param {Chains} chains */
const tidy = (chains) => chains.filter(({ length }) => length).map((chain) => chain.toSorted(before)).sort((a, b) => before(a[0], b[0]));

/** @param {Chains} chains @param {Mention} mention */
export const chainOf = (chains, mention) => chains.find((chain) => chain.some((each) => equal(each, mention)));

/** @param {Chains} chains @param {Mention} mention */
export const without = (chains, mention) => tidy(chains.map((chain) => chain.filter((each) => !equal(each, mention))));

/** The chains of these mentions made one. Those that are in none are added. @param {Chains} chains @param {Mention[]} mentions */
export function joined(chains, mentions) {
  const touched = chains.filter((chain) => mentions.some((mention) => chainOf([chain], mention)));
  const added = mentions.filter((mention) => !chainOf(touched, mention));
  return tidy([...chains.filter((chain) => !touched.includes(chain)), [...touched.flat(), ...added]]);
}

/** The mention and those after it become a chain of their own. @param {Chains} chains @param {Mention} mention
 * @param {(mention: Mention) => Mention} place where in the text it is, since ids are out of order once a word has been split */
export function splitAt(chains, mention, place = (each) => each) {
  const whole = chainOf(chains, mention) ?? [];
  const chain = whole.toSorted((a, b) => before(place(a), place(b)));
  const at = chain.findIndex((each) => equal(each, mention));
  return tidy([...chains.filter((other) => other !== whole), chain.slice(0, at), chain.slice(at)]);
}

/** The option that the value takes on a point, or else the chain that its mention is in. @param {Chains} value @param {Point} point */
export function part(value, { positions: [mention], options }) {
  const chain = chainOf(value, mention);
  if (!chain) return [];
  const linked = options.find((option) => option.value[0]?.length > 1 && option.value[0].every((/** @type {Mention} */ each) => chainOf([chain], each)));
  return linked?.value ?? (same(chain[0], mention) ? [[mention]] : [chain.slice(0, chain.findIndex((each) => equal(each, mention)) + 1)]);
}

/** @param {Chains} value @param {Point} point @param {Option} option @param {Chains} _agreed @param {boolean} again whether it had been decided */
export function settle(value, { positions: [mention], options }, option, _agreed, again) {
  if (!option.value.length) return without(value, mention);
  // Later mentions hang on one that everyone marked, and go where it goes.
  const loosened = !again ? value : options[options.length - 1].votes ? without(value, mention) : splitAt(value, mention);
  return joined(loosened, option.value[0]);
}
