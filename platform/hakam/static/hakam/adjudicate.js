// The adjudicator's page. It holds one dispute ahead and shows it at once, while the last decision is on its way.

import { wire } from "./commands.js";
import { find, make } from "./dom.js";
import { flagging } from "./flagging.js";
import { hint, nameOf, question, quickChoice, showProblem, showRest, showWaiting, showWork, working } from "./frame.js";
import { Kept } from "./kept.js";
import { Points } from "./points.js";
import { aside, call, cause, inTurn, parting, setup, setWaiting, unsaved } from "./server.js";

const MOST_COUNTED = 1000;
const RENEW_AFTER = 120_000;

const path = `projects/${setup.project}/disputes`;
const home = `/p/${setup.project}`;
const filters = new URLSearchParams(location.search);
const [wanted, wantedAt, wantedLayer] = ["item", "at", "in"].map((name) => filters.get(name));
for (const name of ["item", "at", "in"]) filters.delete(name);
/** @type {Kept<{text: string, version: number, input: import("./points.js").Input}>} */
const kept = new Kept("disputes");
const points = new Points(changed, allDecided);
const quick = quickChoice("hakam:save-on-choice", true);
const askWhy = question("#returning", (comment) => leave("refer", { action: "returned", comment }));

/** The one on screen, and the next. @type {Dispute[]} */
let held = [];
/** @type {Dispute | null} */
let shown = null;
/** Items whose decision the server has not answered yet, and those that it has. @type {number[]} */
let leaving = [];
const left = /** @type {number[]} */ ([]);
let [renewed, waiting] = [0, 0];

function changed() {
  if (!shown) return;
  kept.set(shown.item.id, { text: shown.item.text, version: shown.version, input: points.input });
  setWaiting(true);
  if (Date.now() - renewed < RENEW_AFTER) return;
  renewed = Date.now();
  aside(() => call("PUT", `${path}/holds/`, { items: held.map(({ item }) => item.id) }));
}

/** If the last choice saves, undo must be able to bring the item back. */
function allDecided() {
  if (!quick.checked || !shown) return;
  const { id } = shown.item;
  save();
  if (!leaving.includes(id)) return;
  points.sheet.forget();
  points.sheet.earlier.splice(0, Infinity, back);
  find("#undo").disabled = false;
}

/** @param {Dispute} dispute */
function notices({ review, held_by, referrals, points, state }) {
  const actions = /** @type {Record<string, string>} */ ({
    deferred: gettext("%(name)s deferred this."),
    returned: gettext("%(name)s sent this back to its annotators."),
    reopened: gettext("%(name)s reopened this."),
  });
  return [
    review && gettext("Its text, its labels or their guidelines have changed. Check it, then save."),
    held_by && interpolate(gettext("%(name)s has this item open."), { name: held_by }, true),
    ...(state === "gold" ? [] : referrals.map(({ action, by, comment }) => `${interpolate(actions[action], { name: by }, true)} ${comment}`)),
    !points.length && state === "disputed" && gettext("Nothing is disputed here. Check it, then save."),
  ].map((text) => text || "");
}

function show() {
  const count = waiting + (waiting >= MOST_COUNTED ? "+" : "");
  find("#tally").replaceChildren(make("a", { href: `${home}/disputes/?${filters}` }, interpolate(ngettext("%(count)s item waiting", "%(count)s items waiting", waiting), { count }, true)));
  if (shown && shown === held[0]) return;
  shown = held[0] ?? null;
  if (!shown) return showWaiting();
  const { item, task, answers, state, version } = shown;
  const found = kept.get(item.id);
  const input = found?.text === item.text && found.version === version ? found.input : undefined;
  const answered = interpolate(ngettext("%(count)s answer", "%(count)s answers", answers), { count: answers }, true);
  showWork([task, nameOf(item), answered, state === "gold" ? gettext("already gold") : ""], notices(shown));
  setWaiting(Boolean(input));
  points.load(shown, input);
}

/** @param {Dispute | null} dispute */
function receive(dispute) {
  if (!dispute || leaving.includes(dispute.item.id) || held.some(({ item }) => item.id === dispute.item.id)) return false;
  [waiting, renewed] = [Math.max(1, dispute.waiting - (dispute.waiting < MOST_COUNTED ? leaving.length : 0)), Date.now()];
  held.push(dispute);
  show();
  return true;
}

/** Get a dispute to show and one ahead, or say why there is none. */
async function fill() {
  while (held.length < 2 && !leaving.length) {
    const reply = await call("POST", `${path}/next/?${filters}`, { after: held[0]?.item.id });
    if (reply.status === 200 && receive(reply.body)) continue;
    if (held.length || leaving.length) return;
    setWaiting(false);
    if (reply.status >= 400) return showRest(gettext("You cannot adjudicate just now"), cause(reply));
    const others = Number(reply.headers.get("Hakam-Held"));
    const busy = ngettext("Another adjudicator has the last %(count)s item open.", "Other adjudicators have the last %(count)s items open.", others);
    const idle = gettext("New ones appear as annotators answer. Items that you answered yourself go to someone else, and deferred ones wait in the queue.");
    return showRest(gettext("No disputes are waiting for you"), others ? interpolate(busy, { count: others }, true) : idle);
  }
}

/** Put an item on screen, in front of the one that is there. @param {number} id @param {() => void} [then] */
function open(id, then) {
  showWaiting();
  inTurn(async () => {
    const reply = await call("GET", `${path}/${id}/?${filters}`);
    if (reply.status !== 200) return showRest(gettext("You cannot adjudicate this"), cause(reply));
    [held, waiting] = [[reply.body, ...held.filter(({ item }) => item.id !== id)].slice(0, 2), reply.body.waiting];
    show();
    then?.();
    await fill();
  });
}

/** Move on at once, and tell the server in turn. @param {string} how @param {object} body */
function leave(how, body) {
  const [dispute, saved] = [held[0], unsaved()];
  const { id } = dispute.item;
  kept.set(id, { text: dispute.item.text, version: dispute.version, input: points.input });
  leaving.push(id);
  held.shift();
  waiting -= Number(waiting > 1 && waiting < MOST_COUNTED);
  inTurn(async () => {
    const reply = await call("POST", `${path}/${id}/${how}/?${filters}`, { ...body, after: held[0]?.item.id ?? leaving.at(-1) });
    leaving = leaving.filter((each) => each !== id);
    if (reply.status === 200) {
      if (how === "decide") kept.drop(id);
      left.push(id);
      receive(reply.body.next);
      return reply.body.next || !held.length ? fill() : undefined;
    }
    held.unshift(dispute);
    show();
    showProblem(cause(reply), reply.status === 400 ? [] : [[gettext("Open it afresh"), () => open(id)]]);
  }, true).finally(saved);
  // Only now, so that the next point's precedent is asked for after this decision.
  show();
}

function save() {
  if (!shown || !working()) return;
  const lacking = points.unfinished();
  if (lacking) return hint(lacking);
  const { state, reasons } = points.input;
  const { "": reason = "", ...byPoint } = reasons;
  leave("decide", { version: shown.version, answer: state.answer, reason, reasons: byPoint });
}

function defer() {
  if (!shown || !working()) return;
  if (shown.state === "disputed" || shown.review) return leave("refer", { action: "deferred", comment: Object.values(points.input.reasons).join(" ").slice(0, 1000) });
  held.shift();
  show();
  inTurn(fill);
}

function back() {
  inTurn(async () => {
    const id = left.pop();
    if (id) open(id);
    else hint(gettext("There is no earlier item."));
  });
}

addEventListener("beforeunload", (event) => leaving.length && event.preventDefault());
addEventListener("pagehide", () => parting("PUT", `${path}/holds/`, { items: [] }));
wire(
  points.sheet,
  [
    ...points.commands(),
    { keys: ["Enter"], meaning: gettext("Save as gold and go on"), button: "#submit", run: save },
    { keys: ["["], meaning: gettext("Go back to the last item"), button: "#back, #rest-back", run: back },
    { keys: ["]"], meaning: gettext("Defer this item"), button: "#forward", run: defer },
    { keys: ["Shift+b"], meaning: gettext("Send it back to its annotators"), button: "#send-back", run: () => working() && askWhy() },
    flagging(points.sheet, () => shown && { path: `projects/${setup.project}/items/${shown.item.id}`, item: shown.item }),
    { keys: ["Shift+h"], meaning: gettext("Open its history"), button: "#history", run: () => shown && location.assign(`${home}/items/${shown.item.id}/`) },
  ],
  points.ownKeys(),
);
history.replaceState(null, "", `?${filters}`);
if (wanted) open(Number(wanted), () => wantedAt && points.showWord(wantedLayer, Number(wantedAt)));
else inTurn(fill);
