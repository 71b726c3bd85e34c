// Flagging an item for the team, with a comment on the words under the cursor.

import { find } from "./dom.js";
import { hint, question, working } from "./frame.js";
import { call, cause, inTurn, unsaved } from "./server.js";

/**
 * @param {import("./sheet.js").Sheet} sheet
 * @param {() => {path: string, item: Item} | null} shown where a flag on the item on screen goes
 * @returns {import("./commands.js").Command}
 */
export function flagging(sheet, shown) {
  const [text, about] = /** @type {HTMLInputElement[]} */ ([find("#flag-text"), find("#flag-words input")]);
  /** @type {{path: string, extent?: Extent}} */
  let target = { path: "" };

  const ask = question("#flagging", (comment) => {
    const [{ path, extent }, saved] = [target, unsaved()];
    const body = { text: comment, extent: about.checked ? extent : null };
    inTurn(async () => {
      const reply = await call("POST", `${path}/flag/`, body);
      if (reply.status === 201) text.value = "";
      hint(reply.status === 201 ? gettext("Flagged. You will find it under Difficult cases.") : cause(reply), reply.status === 201);
    }).finally(saved);
  });

  function run() {
    const found = working() && shown();
    if (!found) return;
    const extent = sheet.extent();
    target = { path: found.path, extent };
    about.checked = Boolean(extent);
    find("#flag-words").hidden = !extent;
    find("#flag-words bdi").textContent = extent ? [...found.item.text].slice(...extent).join("") : "";
    ask();
  }

  return { keys: ["Shift+f"], meaning: gettext("Flag this as a difficult case"), button: "#flag", run };
}
