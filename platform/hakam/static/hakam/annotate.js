// The annotator's page. It holds one item ahead and shows it at once, while the answer to the last is on its way.

import { wire } from "./commands.js";
import { find } from "./dom.js";
import { Drafts } from "./drafts.js";
import { flagging } from "./flagging.js";
import { hint, nameOf, question, quickChoice, showProblem, showWaiting, showWork, working } from "./frame.js";
import { lessonCard } from "./lesson.js";
import { moduleOf } from "./modules.js";
import { rest } from "./resting.js";
import { call, cause, inTurn, setup, unsaved } from "./server.js";
import { Sheet } from "./sheet.js";

const [[task, layers]] = Object.entries(setup.tasks);
const projectPath = `projects/${setup.project}`;
const sheet = new Sheet(changed);
const quick = quickChoice("hakam:submit-on-choice", layers.every((layer) => moduleOf(layer).empty(layer) === null));
const askWhy = question("#skipping", (reason) => shown && leave(shown, "skip", { reason }));

/** The items that this person holds. @type {Assignment[]} */
let held = [];
/** Earlier items that they have gone back through; the last is on screen. @type {Assignment[]} */
let trail = [];
/** @type {Assignment | null} */
let shown = null;
/** Assignments whose submission or skip the server has not answered yet. @type {Set<number>} */
const leaving = new Set();
const drafts = new Drafts(task, leaving, refused);
let done = setup.done;

/** @param {Assignment} assignment */
const skippable = ({ state, stage }) => state !== "submitted" && stage !== "practice" && stage !== "test";

function show() {
  const next = trail.at(-1) ?? held[0] ?? null;
  if (next && next === shown) return;
  drafts.flush();
  shown = next;
  if (!shown) return showWaiting();
  const input = drafts.get(shown.id);
  const restored = input?.text === shown.item.text;
  shown.onServer ??= shown.answer;
  if (restored) Object.assign(shown, { revision: input.revision, answer: input.answer });
  const states = /** @type {Record<string, string>} */ ({ submitted: gettext("Your earlier answer"), skipped: gettext("You skipped this") });
  const stages = /** @type {Record<string, string>} */ ({ practice: gettext("Practice"), test: gettext("Test"), pilot: gettext("Pilot round") });
  const notice = shown.final ? gettext("This answer is final.") : shown.comment && gettext("Please look at this again:") + " " + shown.comment;
  showWork([task, stages[shown.stage], nameOf(shown.item), states[shown.state]], shown.lesson ? [] : [shown.notice, notice]);
  if (shown.lesson) find("#notices").append(lessonCard(shown.lesson));
  find("#submit span").textContent = shown.final ? gettext("Go on") : gettext("Submit");
  find("#tally").textContent = interpolate(ngettext("%(count)s submitted", "%(count)s submitted", done), { count: done }, true);
  find("#forward").hidden = !trail.length;
  find("#skip").hidden = !skippable(shown);
  sheet.load(shown, shown.answer);
  if (shown.state === "submitted" && shown.draft) hint(gettext("These changes count once you submit them."));
  if (restored && !input.submitted) drafts.save(shown);
  if (input && !restored) {
    drafts.drop(shown.id);
    hint(overtaken());
  }
}

/** @param {boolean} edited */
function changed(edited) {
  if (!shown || shown.final) return;
  shown.answer = sheet.state.answer;
  hint(shown.state === "submitted" ? gettext("These changes count once you submit them.") : "");
  if (edited && quick.checked && Object.values(shown.answer).every((value) => value !== null)) advance();
  else drafts.save(shown);
}

/** The last choice submits, so undo must be able to take it back from the next item. */
function advance() {
  if (!shown || shown.final || !working()) return;
  const [{ id, stage }, before] = [shown, sheet.before.answer];
  sheet.forget();
  if (stage !== "practice") sheet.earlier.push(() => reopen(id, before));
  submit();
}

/** @param {number} id @param {Answer} answer */
function reopen(id, answer) {
  drafts.flush();
  showWaiting();
  inTurn(async () => {
    const { status, body } = await call("GET", `assignments/${id}/`);
    if (status === 200) trail = [...trail.filter((each) => each.id !== id), body.final ? body : { ...body, answer, draft: true, onServer: body.answer }];
    shown = null;
    show();
    if (status !== 200) await fill();
  });
}

function submit() {
  if (!shown || !working()) return;
  if (shown.final) return forward();
  const lacking = sheet.unfinished();
  if (lacking) return hint(lacking);
  shown.answer = sheet.state.answer;
  const { revision, answer } = drafts.keep(shown, true);
  leave(shown, "submit", { revision, answer });
}

/** @param {Assignment} assignment */
function letGo({ id }) {
  [held, trail] = [held, trail].map((some) => some.filter((each) => each.id !== id));
}

/** Move on at once, and tell the server in turn. @param {Assignment} assignment @param {string} how @param {object} body */
function leave(assignment, how, body) {
  const counted = how === "submit" && assignment.state !== "submitted" && assignment.stage === "main" ? 1 : 0;
  const saved = unsaved();
  done += counted;
  leaving.add(assignment.id);
  letGo(assignment);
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
    drafts.drop(assignment.id);
    if (lesson) show();
    receive(reply.body.next);
    if (held.length < (reply.body.next ? 2 : 1)) await fill();
  }, how === "submit").finally(saved);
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
    else return void (shown || leaving.size || rest(reply, () => shown || inTurn(fill)));
  }
}

const overtaken = () => gettext("A lead has mended this text. What you had saved has followed it, but your last change has not: make it again.");

/** Bring the item back with its input, and offer the ways on. @param {Assignment} assignment @param {Reply} reply */
function refused(assignment, reply) {
  if (assignment !== shown || !trail.concat(held).includes(assignment)) trail.push(assignment);
  show();
  find("#work").ariaBusy = "false";
  const submitting = drafts.get(assignment.id)?.submitted;
  /** @param {boolean} mine */
  const resolve = (mine) =>
    inTurn(async () => {
      const { status, body: saved } = await call("GET", `assignments/${assignment.id}/`);
      if (status !== 200) return;
      drafts.drop(assignment.id);
      letGo(assignment);
      // Offsets on a text that has since been mended would point at other words.
      const keeping = mine && saved.item.text === assignment.item.text;
      if (keeping || saved.state !== "lapsed") trail.push(keeping ? { ...saved, answer: assignment.answer, onServer: saved.answer } : saved);
      show();
      if (saved.item.text !== assignment.item.text) hint(overtaken());
      if (keeping) drafts.save(trail[trail.length - 1]);
      if (keeping && submitting) submit();
      else await fill();
    });
  if (reply.status === 409) inTurn(async () => {
    const { status, body: saved } = await call("GET", `assignments/${assignment.id}/`);
    if (status === 200 && saved.item.text !== assignment.item.text) return showProblem(overtaken(), [[gettext("Show the mended text"), () => resolve(false)]]);
    showProblem(cause(reply) + " " + gettext("Your input is still here."), [
      [submitting ? gettext("Submit mine") : gettext("Keep mine"), () => resolve(true)],
      [gettext("Discard mine"), () => resolve(false)],
    ]);
  });
  else showProblem(cause(reply), reply.status === 400 ? [] : [[gettext("Reload the page"), () => location.reload()], [gettext("Discard mine"), () => resolve(false)]]);
}

function back() {
  drafts.flush();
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

/** Send what an earlier visit submitted in vain, then open the item that the address names or the next one. */
async function start() {
  const wanted = Number(new URLSearchParams(location.search).get("assignment"));
  for (const id of drafts.ids()) {
    const [input, { status, body }] = [drafts.get(id), await call("GET", `assignments/${id}/`)];
    if (status === 404 || body?.final) drafts.drop(id);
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
addEventListener("beforeunload", (event) => leaving.size && event.preventDefault());
wire(
  sheet,
  [
    { keys: ["Enter"], meaning: gettext("Submit and go on"), button: "#submit", run: submit },
    { keys: ["Shift+s"], meaning: gettext("Skip, with a reason"), button: "#skip", run: () => working() && shown && skippable(shown) && askWhy() },
    flagging(sheet, () => shown && { path: `assignments/${shown.id}`, item: shown.item }),
    { keys: ["Shift+a"], meaning: gettext("Accept what is suggested"), button: "#suggested button", run: () => working() && sheet.acceptSuggestion() },
    { keys: ["["], meaning: gettext("Go back to your earlier items"), button: "#back, #rest-back", run: back },
    { keys: ["]"], meaning: gettext("Go forward again"), button: "#forward", run: forward },
  ],
  { keys: [], press: (key) => key === "Enter" && sheet.passOver() },
);
inTurn(start);
