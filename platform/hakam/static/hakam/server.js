// Talking to the API. Requests go in order, and each is repeated until the server answers.

import { find } from "./dom.js";
import { say } from "./speech.js";

/** @type {Setup} */
export const setup = JSON.parse(find("#setup").textContent ?? "");

const TIMEOUT = 70_000;
/** @type {Promise<unknown>} */
let line = Promise.resolve();
/** @type {Promise<unknown>} */
let sideLine = Promise.resolve();
let saving = 0;
let unreachable = false;
let refused = false;
let waiting = false;

function showStatus() {
  const status = find("#status");
  const before = status.textContent;
  const failed = refused || (unreachable && saving > 0);
  status.dataset.state = failed || unreachable ? "failed" : saving || waiting ? "saving" : "saved";
  if (failed) status.textContent = gettext("Not saved");
  else if (unreachable) status.textContent = gettext("No connection");
  else if (saving) status.textContent = gettext("Saving…");
  else status.textContent = waiting ? gettext("Not saved yet") : gettext("Saved");
  if (before && before !== status.textContent && status.dataset.state !== "saving") say(status.textContent);
}
showStatus();

/** Shows "Saving…" until the returned function is called. */
export function unsaved() {
  saving += 1;
  showStatus();
  return () => {
    saving -= 1;
    showStatus();
  };
}

/** @param {boolean} value whether the server has refused what is on screen */
export function setRefused(value) {
  refused = value;
  showStatus();
}

/** @param {boolean} value whether there is input that goes to the server only when the person says so */
export function setWaiting(value) {
  waiting = value;
  showStatus();
}

/**
 * Run after all earlier work has finished, or, if `overtaking`, all but what was done aside.
 * @param {() => Promise<unknown>} work
 */
export function inTurn(work, overtaking = false) {
  line = Promise.all([line, overtaking || sideLine]).then(work).catch(reportError);
  return line;
}

/** Like `inTurn`, for work that must not keep an answer, and with it the next item, waiting. @param {() => Promise<unknown>} work */
export function aside(work) {
  sideLine = Promise.all([line, sideLine]).then(work).catch(reportError);
  return sideLine;
}

/** @param {string} method @param {string} path @param {object | undefined} body @param {RequestInit} options */
function send(method, path, body, options) {
  // Signing in again in another tab changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? setup.csrf;
  return fetch(`/api/v1/${path}`, { ...options, method, body: body && JSON.stringify(body), headers: { "Content-Type": "application/json", "X-CSRFToken": token } });
}

/** Sent once as the page closes. @param {string} method @param {string} path @param {object} body */
export function parting(method, path, body) {
  send(method, path, body, { keepalive: true }).catch(() => {});
}

/**
 * Every call is safe to repeat: a save names the revision that it builds on.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Reply>}
 */
export async function call(method, path, body) {
  for (let wait = 500; ; wait = Math.min(wait * 2, 5000)) {
    try {
      const response = await send(method, path, body, { signal: AbortSignal.timeout(TIMEOUT) });
      if (response.status < 500) {
        const json = response.headers.get("Content-Type")?.includes("json");
        const reply = { status: response.status, body: json ? await response.json() : null, headers: response.headers };
        unreachable = false;
        showStatus();
        return reply;
      }
    } catch {
      // The network is down or the server is restarting.
    }
    unreachable = true;
    showStatus();
    await new Promise((resume) => setTimeout(resume, wait));
  }
}

/** Why the server said no. @param {Reply} reply */
export function cause({ status, body }) {
  if (status === 401) return gettext("You have been signed out. Sign in again; your input is kept in this browser.");
  return Object.values(body ?? {}).flat().join(" ") || gettext("The server refused this.");
}
