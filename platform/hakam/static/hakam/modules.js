// The editor modules of this page's layers. Only those are loaded.

import { setup } from "./server.js";

const layers = Object.values(setup.tasks).flat();
/** @type {Map<string, EditorModule>} */
const modules = new Map(await Promise.all(layers.map(async ({ editor }) => /** @type {const} */ ([editor, await import(editor)]))));

/** @param {Layer} layer */
export const moduleOf = (layer) => /** @type {EditorModule} */ (modules.get(layer.editor));

/** The layers that share one table: those about words, unless there is only one and it has its own editor. @param {Layer[]} shown */
export function tabled(shown) {
  const found = shown.filter((layer) => moduleOf(layer).columns);
  return found.length === 1 && moduleOf(found[0]).create ? [] : found;
}

export const grid = Object.values(setup.tasks).some((shown) => tabled(shown).length) ? await import("./editors/grid.js") : null;

/** A command's key as this page shows it. Alt stands in for Shift, and in a table that takes text only Alt works throughout. @param {string} key */
export const commandKey = (key) => (grid ? key.replace(/^Shift\+(?=[a-z])/, "Alt+") : key);
