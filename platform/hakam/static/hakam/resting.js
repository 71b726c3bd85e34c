// Why an annotator has no item, and where to go from there.

import { showRest } from "./frame.js";
import { cause, setup } from "./server.js";

const LOOK_AGAIN = 20_000;

/** @param {Reply} reply to a request for the next item @param {() => void} lookAgain */
export function rest(reply, lookAgain) {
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
    setTimeout(lookAgain, LOOK_AGAIN);
  }
}
