// The annotator's page. It holds one item ahead and shows it at once, while the answer to the last is on its way.

import { find, make, same } from "./dom.js";
import { flagging } from "./flagging.js";
import { hint, showProblem, showRest, showWaiting, showWork, wire, working } from "./frame.js";
import { Kept } from "./kept.js";
import { lessonCard } from "./lesson.js";
import { call, cause, inTurn, setup, unsaved } from "./server.js";
import { moduleOf, Sheet } from "./sheet.js";

/** @typedef {{text: string, revision: number, answer: Answer, submitted: boolean}} Input */

const DRAFT_DELAY = 500;
const LOOK_AGAIN = 20_000;
const QUICK = "hakam:submit-on-choice";

const [[task, layers]] = Object.entries(setup.tasks);
const projectPath = `projects/${setup.project}`;
/** @type {Kept<Input>} */
const kept = new Kept(task);
const sheet = new Sheet(changed);
const quick = /** @type {HTMLInputElement} */ (find("#quick input"));
const skipping = /** @type {HTMLDialogElement} */ (find("#skipping"));

/** The items that this person holds. @type {Assignment[]} */
let held = [];
/** Earlier items that they have gone back through; the last is on screen. @type {Assignment[]} */
let trail = [];
/** @type {Assignment | null} */
let shown = null;
/** Assignments whose submission or skip the server has not answered yet. @type {Set<number>} */
const leaving = new Set();
/** Sends the draft that is waiting, if any. */
let flushDraft = () => {};
let done = setup.done;

/** @param {Assignment} assignment */
const skippable = ({ state, stage }) => state !== "submitted" && stage !== "practice" && stage !== "test";

function show() {
  const next = trail.at(-1) ?? held[0] ?? null;
  if (next && next === shown) return;
  flushDraft();
  shown = next;
  if (!shown) return showWaiting();
  const input = kept.get(shown.id);
  const restored = input?.text === shown.item.text;
  shown.onServer ??= shown.answer;
  if (restored) Object.assign(shown, { revision: input.revision, answer: input.answer });
  const states = /** @type {Record<string, string>} */ ({ submitted: gettext("Your earlier answer"), skipped: gettext("You skipped this") });
  const stages = /** @type {Record<string, string>} */ ({ practice: gettext("Practice"), test: gettext("Test"), pilot: gettext("Pilot round") });
  showWork([task, stages[shown.stage], shown.item.name, states[shown.state]].filter(Boolean).join(" · "));
  find("#tally").textContent = interpolate(ngettext("%(count)s submitted", "%(count)s submitted", done), { count: done }, true);
  find("#forward").hidden = !trail.length;
  find("#skip").hidden = !skippable(shown);
  const notice = shown.final ? gettext("This answer is final.") : shown.comment && `${gettext("Please look at this again:")} ${shown.comment}`;
  find("#notices").replaceChildren(...(shown.lesson ? [lessonCard(shown.lesson)] : [shown.notice, notice].map((text) => text && make("p", { class: "notice", dir: "auto" }, text))));
  sheet.load(shown, shown.answer);
  if (shown.state === "submitted" && shown.draft) hint(gettext("These changes count once you submit them."));
  if (restored && !input.submitted) saveDraft(shown);
  if (input && !restored) {
    kept.drop(shown.id);
    hint(overtaken());
  }
}

/** @param {Assignment} assignment @param {boolean} submitted @returns {Input} */
function keep(assignment, submitted) {
  const input = { text: assignment.item.text, revision: assignment.revision, answer: assignment.answer, submitted };
  kept.set(assignment.id, input);
  return input;
}

/** @param {boolean} edited */
function changed(edited) {
  if (!shown || shown.final) return;
  shown.answer = sheet.state.answer;
  hint(shown.state === "submitted" ? gettext("These changes count once you submit them.") : "");
  if (edited && quick.checked && Object.values(shown.answer).every((value) => value !== null)) submit();
  else saveDraft(shown);
}

/** The last choice submits, so undo must be able to take it back from the next item. @param {Answer} before */
function advance(before) {
  if (!shown || shown.final || !working()) return;
  const { id, stage } = shown;
  sheet.forget();
  if (stage !== "practice") sheet.earlier.push(() => reopen(id, before));
  submit();
}

/** @param {number} id @param {Answer} answer */
function reopen(id, answer) {
  flushDraft();
  showWaiting();
  inTurn(async () => {
    const { status, body } = await call("GET", `assignments/${id}/`);
    if (status === 200) trail = [...trail.filter((each) => each.id !== id), body.final ? body : { ...body, answer, draft: true, onServer: body.answer }];
    shown = null;
    show();
    if (status !== 200) await fill();
  });
}

/** @param {Assignment} assignment */
function saveDraft(assignment) {
  const input = keep(assignment, false);
  const saved = unsaved();
  const send = () => {
    clearTimeout(timer);
    if (flushDraft === send) flushDraft = () => {};
    inTurn(async () => {
      // Later input, or a submission, makes this draft needless.
      if (assignment.answer !== input.answer || assignment.revision !== input.revision || leaving.has(assignment.id)) return;
      const reply = await call("PUT", `assignments/${assignment.id}/draft/`, { revision: input.revision, answer: input.answer, replaces: assignment.onServer, edition: assignment.item.edition });
      if (reply.status !== 204) return refused(assignment, reply);
      assignment.onServer = input.answer;
      if (same(kept.get(assignment.id), input)) kept.drop(assignment.id);
    }).finally(saved);
  };
  const timer = setTimeout(send, DRAFT_DELAY);
  const superseded = flushDraft;
  flushDraft = send;
  superseded();
}

function submit() {
  if (!shown || !working()) return;
  if (shown.final) return forward();
  const lacking = sheet.unfinished();
  if (lacking) return hint(lacking);
  shown.answer = sheet.state.answer;
  const { revision, answer } = keep(shown, true);
  leave(shown, "submit", { revision, answer });
}

/** Move on at once, and tell the server in turn. @param {Assignment} assignment @param {string} how @param {object} body */
function leave(assignment, how, body) {
  const counted = how === "submit" && assignment.state !== "submitted" && assignment.stage === "main" ? 1 : 0;
  const saved = unsaved();
  done += counted;
  leaving.add(assignment.id);
  held = held.filter(({ id }) => id !== assignment.id);
  trail = trail.filter(({ id }) => id !== assignment.id);
  // A practice item stays until its lesson has come.
  if (assignment.stage === "practice") showWaiting();
  else show();
  inTurn(async () => {
    const reply = await call("POST", `assignments/${assignment.id}/${how}/`, { ...body, task, edition: assignment.item.edition, after: held[0]?.id });
    leaving.delete(assignment.id);
    if (reply.status !== 200) {
      done -= counted;
      return refused(assignment, reply);
    }
    assignment.revision = reply.body.revision;
    const { lesson } = reply.body;
    if (lesson) trail.push({ ...assignment, lesson, answer: { ...assignment.answer, ...lesson.answer }, final: true, state: "taught", draft: false, suggestion: {} });
    assignment.answer = {};
    kept.drop(assignment.id);
    if (lesson) show();
    receive(reply.body.next);
    if (held.length < (reply.body.next ? 2 : 1)) await fill();
  }).finally(saved);
}

/** @param {Assignment | null} assignment */
function receive(assignment) {
  if (!assignment || leaving.has(assignment.id) || held.some(({ id }) => id === assignment.id)) return;
  held.push(assignment);
  if (shown?.stage !== "practice" || !leaving.has(shown.id)) show();
}

/** Get an item to show and one ahead, or say why there is none. */
async function fill() {
  while (held.length < 2 && !leaving.size) {
    const reply = await call("POST", `${projectPath}/next/`, { task, after: held[0]?.id });
    if (reply.status === 200) receive(reply.body);
    else return void (shown || leaving.size || rest(reply));
  }
}

/** @param {Reply} reply */
function rest(reply) {
  const others = Number(reply.headers.get("Hakam-Held"));
  const home = `/p/${setup.project}`;
  if (reply.body?.code === "guidelines") showRest(gettext("The guidelines have changed"), reply.body.detail, [gettext("See what is new"), `${home}/guidelines/`]);
  else if (reply.body?.code) showRest(gettext("You cannot annotate just now"), reply.body.detail, [gettext("See your figures"), `${home}/team/${setup.member}/`]);
  else if (reply.status !== 204) showRest(gettext("You cannot annotate just now"), cause(reply));
  else if (Number(reply.headers.get("Hakam-Pilot"))) showRest(gettext("You have finished the pilot round"), gettext("A lead will now look at the results, and then start another round or the main phase."));
  else if (!others) showRest(gettext("All done"), gettext("There is nothing more for you in this task. Thank you."));
  else {
    const text = ngettext(
      "Someone else holds the last %(count)s item. If they leave it, it will appear here.",
      "Others hold the last %(count)s items. Any that they leave will appear here.",
      others,
    );
    showRest(gettext("Nothing is free just now"), interpolate(text, { count: others }, true));
    setTimeout(() => shown || inTurn(fill), LOOK_AGAIN);
  }
}

const overtaken = () => gettext("A lead has mended this text. What you had saved has followed it, but your last change has not: make it again.");

/** Bring the item back with its input, and offer the ways on. @param {Assignment} assignment @param {Reply} reply */
function refused(assignment, reply) {
  if (assignment !== shown || !trail.concat(held).includes(assignment)) trail.push(assignment);
  show();
  find("#work").ariaBusy = "false";
  const submitting = kept.get(assignment.id)?.submitted;
  /** @param {boolean} mine */
  const resolve = (mine) =>
    inTurn(async () => {
      const { status, body: saved } = await call("GET", `assignments/${assignment.id}/`);
      if (status !== 200) return;
      kept.drop(assignment.id);
      held = held.filter(({ id }) => id !== assignment.id);
      trail = trail.filter(({ id }) => id !== assignment.id);
      // Offsets on a text that has since been mended would point at other words.
      const keeping = mine && saved.item.text === assignment.item.text;
      if (keeping || saved.state !== "lapsed") trail.push(keeping ? { ...saved, answer: assignment.answer, onServer: saved.answer } : saved);
      show();
      if (saved.item.text !== assignment.item.text) hint(overtaken());
      if (keeping) saveDraft(trail[trail.length - 1]);
      if (keeping && submitting) submit();
      else await fill();
    });
  if (reply.status === 409) inTurn(async () => {
    const { status, body: saved } = await call("GET", `assignments/${assignment.id}/`);
    if (status === 200 && saved.item.text !== assignment.item.text) return showProblem(overtaken(), [[gettext("Show the mended text"), () => resolve(false)]]);
    showProblem(`${cause(reply)} ${gettext("Your input is still here.")}`, [
      [submitting ? gettext("Submit mine") : gettext("Keep mine"), () => resolve(true)],
      [gettext("Discard mine"), () => resolve(false)],
    ]);
  });
  else showProblem(cause(reply), reply.status === 400 ? [] : [[gettext("Reload the page"), () => location.reload()], [gettext("Discard mine"), () => resolve(false)]]);
}

function back() {
  flushDraft();
  inTurn(async () => {
    const before = trail.length ? `&before=${trail[trail.length - 1].id}` : "";
    const { status, body } = await call("GET", `${projectPath}/assignments/?limit=1&task=${encodeURIComponent(task)}${before}`);
    if (status !== 200 || !body.length) return hint(gettext("There is no earlier item."));
    trail.push(body[0]);
    show();
  });
}

function forward() {
  if (!trail.pop()) return;
  show();
  inTurn(fill);
}

function askWhy() {
  if (!working() || !shown || !skippable(shown)) return;
  skipping.returnValue = "";
  skipping.showModal();
  /** @type {HTMLInputElement} */ (find("#reason")).select();
}

/** Send what an earlier visit submitted in vain, then open the item that the address names or the next one. */
async function start() {
  const wanted = Number(new URLSearchParams(location.search).get("assignment"));
  for (const id of kept.ids()) {
    const [input, { status, body }] = [kept.get(id), await call("GET", `assignments/${id}/`)];
    if (status === 404 || body?.final) kept.drop(id);
    else if (status === 200 && body.item.text !== input?.text) {
      if (input?.submitted && body.state === "submitted") trail.push(body);
    } else if (status === 200 && input?.submitted) {
      const { revision, answer } = input;
      leave({ ...body, revision, answer }, "submit", { revision, answer });
      if (body.revision > revision && !revision) done -= 1;
    }
  }
  if (wanted) {
    const { status, body } = await call("GET", `assignments/${wanted}/`);
    if (status === 200 && body.task === task && !leaving.has(wanted)) trail.push(body);
    history.replaceState(null, "", location.pathname);
  }
  if (trail.length) show();
  await fill();
}

sheet.completed = advance;
skipping.addEventListener("close", () => {
  if (skipping.returnValue && shown) leave(shown, "skip", { reason: /** @type {HTMLInputElement} */ (find("#reason")).value });
});
find("#quick").hidden = !layers.every((layer) => moduleOf(layer).empty(layer) === null);
quick.checked = !find("#quick").hidden && Boolean(localStorage.getItem(QUICK));
quick.addEventListener("change", () => localStorage.setItem(QUICK, quick.checked ? "yes" : ""));
addEventListener("beforeunload", (event) => leaving.size && event.preventDefault());
wire(sheet, [
  { keys: ["Enter"], shown: "Enter", meaning: gettext("Submit and go on"), button: "#submit", run: submit },
  { keys: ["Shift+s"], shown: "⇧S", meaning: gettext("Skip, with a reason"), button: "#skip", run: askWhy },
  flagging(sheet, () => shown && { path: `assignments/${shown.id}`, item: shown.item }),
  { keys: ["Shift+a"], shown: "⇧A", meaning: gettext("Accept what is suggested"), button: "#suggested button", run: () => working() && sheet.acceptSuggestion() },
  { keys: ["["], shown: "[", meaning: gettext("Go back to your earlier items"), button: "#back, #rest-back", run: back },
  { keys: ["]"], shown: "]", meaning: gettext("Go forward again"), button: "#forward", run: forward },
]);
inTurn(start);
