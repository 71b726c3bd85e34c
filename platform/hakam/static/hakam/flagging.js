// Flagging an item for the team, with a comment on the words under the cursor.

import { find } from "./dom.js";
import { hint, working } from "./frame.js";
import { call, cause, inTurn, unsaved } from "./server.js";

/**
 * @param {import("./sheet.js").Sheet} sheet
 * @param {() => {path: string, item: Item} | null} shown where a flag on the item on screen goes
 * @returns {import("./frame.js").Command}
 */
export function flagging(sheet, shown) {
  const dialog = /** @type {HTMLDialogElement} */ (find("#flagging"));
  const [text, about] = /** @type {HTMLInputElement[]} */ ([find("#flag-text"), find("#flag-words input")]);
  /** @type {{path: string, extent?: Extent}} */
  let target = { path: "" };

  dialog.addEventListener("close", () => {
    if (!dialog.returnValue) return;
    const [{ path, extent }, saved] = [target, unsaved()];
    const body = { text: text.value, extent: about.checked ? extent : null };
    inTurn(async () => {
      const reply = await call("POST", `${path}/flag/`, body);
      if (reply.status === 201) text.value = "";
      hint(reply.status === 201 ? gettext("Flagged. You will find it under Cases.") : cause(reply), reply.status === 201);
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
    dialog.returnValue = "";
    dialog.showModal();
  }

  return { keys: ["Shift+f"], shown: "⇧F", meaning: gettext("Flag this as a difficult case"), button: "#flag", run };
}
