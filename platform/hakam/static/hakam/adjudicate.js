// The adjudicator's page. What is agreed is filled in, and each disputed point takes one key.

import { optionKeys, optionRows } from "./choices.js";
import { find, make, onClick, same } from "./dom.js";
import { hint, showProblem, showRest, showWaiting, showWork, wire, working } from "./frame.js";
import { Kept } from "./kept.js";
import { call, cause, inTurn, setup, setWaiting, unsaved } from "./server.js";
import { moduleOf, Sheet } from "./sheet.js";

const MOST_COUNTED = 1000;

const path = `projects/${setup.project}/disputes`;
/** @type {Kept<{text: string, version: number, state: import("./sheet.js").State}>} */
const kept = new Kept("disputes");
const sheet = new Sheet(changed, decidedAfter);
const panel = make("div", { class: "dispute" });
const reason = /** @type {HTMLInputElement} */ (find("#reason"));

/** @type {Dispute} */
let dispute;
let at = 0;
/** The items shown so far, for going back. @type {number[]} */
const visited = [];

/** For each point, whether it has been decided. @returns {boolean[]} */
const decided = () => sheet.state.notes;
/** @param {Point} point */
const layerOf = (point) => /** @type {Layer} */ (setup.tasks[dispute.task].find(({ name }) => name === point.layer));
/** @param {Answer} answer @param {Point} point */
const partOf = (answer, point) => moduleOf(layerOf(point)).part(answer[point.layer], point, dispute.agreed[point.layer]);

/** @param {Answer} answer @param {Point} point @param {Option} option */
function settled(answer, point, option, again = false) {
  const value = moduleOf(layerOf(point)).settle(answer[point.layer], point, option, dispute.agreed[point.layer], again);
  return { ...answer, [point.layer]: value };
}

/** An edit in the ordinary editor decides each point that it touches. @param {Answer} answer */
function decidedAfter(answer) {
  return dispute.points.map((point, index) => decided()[index] || !same(partOf(answer, point), partOf(sheet.state.answer, point)));
}

/** @param {Option} option */
function choose(option) {
  sheet.push({ answer: settled(sheet.state.answer, dispute.points[at], option, decided()[at]), notes: decided().with(at, true) });
}

let wasDecided = /** @type {boolean[]} */ ([]);

function changed() {
  kept.set(dispute.item.id, { text: dispute.item.text, version: dispute.version, state: sheet.state });
  setWaiting(true);
  hint("");
  const [now, before] = [decided(), wasDecided];
  wasDecided = now;
  const undone = now.findIndex((each, index) => before[index] && !each);
  const onward = now.indexOf(false, at) < 0 ? now.indexOf(false) : now.indexOf(false, at);
  if (undone >= 0) go(undone);
  else if (onward >= 0 && !same(now, before)) go(onward);
  else drawPanel();
}

/** @param {number} index */
function go(index) {
  if (dispute.points.length) {
    at = (index + dispute.points.length) % dispute.points.length;
    const part = sheet.parts.findIndex(({ layer }) => layer.name === dispute.points[at].layer);
    sheet.activate(part);
    sheet.parts.find(({ element }) => element === sheet.parts[part].element)?.palette.element.before(panel);
    sheet.parts[part].editor.focus(dispute.points[at]);
  }
  drawPanel();
}

function drawPanel() {
  const { points, item } = dispute;
  const point = points[at];
  if (!point) return;
  for (const { layer, editor } of sheet.parts) {
    editor.mark(points.map((point, index) => ({ point, decided: decided()[index] })).filter(({ point }) => point.layer === layer.name));
  }
  const chosen = decided()[at] ? point.options.findIndex(({ value }) => same(value, partOf(sheet.state.answer, point))) : -1;
  const title = interpolate(gettext("Point %(number)s of %(count)s"), { number: at + 1, count: points.length }, true) + (sheet.parts.length > 1 ? ` · ${point.layer}` : "");
  const advice = decided().every(Boolean) ? gettext("All decided. Press Enter to save.") : gettext("Choose a side, or give a value of your own.");
  const next = onClick(make("button", { class: "push" }, gettext("Next point"), make("kbd", {}, "⇧N")), () => go(at + 1));
  panel.replaceChildren(
    make("div", { class: "dispute-head" }, make("h2", {}, title), make("span", { class: "hint" }, advice), points.length > 1 ? next : ""),
    ...optionRows(item, point, layerOf(point), chosen, choose),
  );
}

/** @param {Dispute | null} next */
function show(next) {
  setWaiting(Boolean(next && kept.get(next.item.id)));
  if (!next) return showRest(gettext("No disputes are waiting for you"), gettext("New ones appear as annotators answer. Items that you answered yourself go to someone else."));
  dispute = next;
  const { item, points } = next;
  visited.push(item.id);
  const earlier = points.map(({ options }) => options.find((option) => option.earlier));
  const input = kept.get(item.id);
  const { answer, notes } =
    input?.text === item.text && input.version === next.version
      ? input.state
      : { answer: points.reduce((sum, point, index) => (earlier[index] ? settled(sum, point, earlier[index]) : sum), next.agreed), notes: earlier.map(Boolean) };
  const answers = interpolate(ngettext("%(count)s answer", "%(count)s answers", next.answers), { count: next.answers }, true);
  showWork([next.task, item.name, answers, next.state === "gold" ? gettext("already gold") : ""].filter(Boolean).join(" · "));
  const count = next.waiting + (next.waiting >= MOST_COUNTED ? "+" : "");
  find("#tally").textContent = interpolate(ngettext("%(count)s item waiting", "%(count)s items waiting", next.waiting), { count }, true);
  reason.value = "";
  sheet.load(next, answer, notes);
  if (next.review) hint(gettext("Its text or labels have been mended. Check it, then save."));
  [wasDecided, at] = [notes, 0];
  go(Math.max(0, notes.indexOf(false)));
}

/** @param {string} method @param {string} where @param {object} [body] */
function open(method, where, body) {
  showWaiting();
  inTurn(async () => {
    const reply = await call(method, `${path}/${where}/`, body);
    if (reply.status === 204 && where === "next" && !find("#work").hidden) {
      find("#work").ariaBusy = "false";
      hint(gettext("No other dispute is waiting."));
    } else if (reply.status < 300) show(reply.body);
    else showRest(gettext("You cannot adjudicate this"), cause(reply));
  });
}

function save() {
  if (!working()) return;
  const undecided = decided().indexOf(false);
  if (undecided >= 0) {
    go(undecided);
    return hint(gettext("This point is not decided yet."));
  }
  const lacking = dispute.answers || dispute.state === "gold" ? "" : sheet.unfinished();
  if (lacking) return hint(lacking);
  const { item, version } = dispute;
  const saved = unsaved();
  showWaiting();
  inTurn(async () => {
    const reply = await call("POST", `${path}/${item.id}/decide/`, { version, answer: sheet.state.answer, reason: reason.value });
    if (reply.status === 200) {
      kept.drop(item.id);
      return show(reply.body.next);
    }
    find("#work").ariaBusy = "false";
    showProblem(cause(reply), reply.status === 400 ? [] : [[gettext("Open it afresh"), () => open("GET", `${item.id}`)]]);
  }).finally(saved);
}

function back() {
  const resting = find("#work").hidden;
  if (visited.length < (resting ? 1 : 2)) return hint(gettext("There is no earlier item."));
  open("GET", `${visited.splice(resting ? -1 : -2)[0]}`);
}

/** @param {string} key */
function chooseByKey(key) {
  const point = dispute.points[at];
  const option = point?.options[optionKeys(point, layerOf(point)).indexOf(key)];
  if (option) choose(option);
  return Boolean(option);
}

// The page takes the same Enter once the box has let go of it, and saves.
reason.addEventListener("keydown", ({ key }) => (key === "Enter" || key === "Escape") && reason.blur());
wire(
  sheet,
  [
    { keys: [], shown: "1 2 …", meaning: gettext("Take that side"), run() {} },
    { keys: [], shown: "0", meaning: gettext("Nothing here"), run() {} },
    { keys: ["Shift+n"], shown: "⇧N", meaning: gettext("Next point"), run: () => working() && go(at + 1) },
    { keys: ["Shift+p"], shown: "⇧P", meaning: gettext("Previous point"), run: () => working() && go(at - 1) },
    { keys: ["Shift+r"], shown: "⇧R", meaning: gettext("Give a reason"), run: () => reason.focus() },
    { keys: ["Enter"], shown: "Enter", meaning: gettext("Save as gold and go on"), button: "#submit", run: save },
    { keys: ["["], shown: "[", meaning: gettext("Go back to the last item"), button: "#back, #rest-back", run: back },
    { keys: ["]"], shown: "]", meaning: gettext("Leave this item for later"), button: "#forward", run: () => working() && open("POST", "next", { after: dispute.item.id }) },
  ],
  chooseByKey,
);
const wanted = Number(new URLSearchParams(location.search).get("item"));
history.replaceState(null, "", location.pathname);
if (wanted) open("GET", `${wanted}`);
else open("POST", "next", {});
