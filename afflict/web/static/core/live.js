// The stream on which the server sends the table, whenever it changes.

import { open, pause } from "./api.js";
import { state, update } from "./store.js";
import { forgetDice } from "./drafts.js";
import { recoverRolls } from "./writes.js";

const RETRY_MS = 1000;
/** The server says something every five seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 12000;
const OTHER_EYES = "other eyes";
let connection;

const EVENTS = {
  table(table) {
    const before = state.live;
    if (before && before.campaign !== table.campaign) update({ chosen: null, dialog: null, find: "" });
    if (before && before.line !== table.line) update({ story: null, at: null, earlier: 0 });
    if (state.at >= table.head) update({ at: null });
    if (state.page * table.page_size >= table.matching) update({ page: 0 });
    const patient = table.cards.find((card) => card.due.length);
    update({ live: table, link: "live", fault: null, rulesets: null, revision: state.revision + 1 });
    if (patient && !state.chosen) update({ chosen: patient.name });
  },
  story: (story) => update({ story }),
  rolls({ run, rolls }) {
    if (state.run && state.run !== run) recoverRolls(state.rolls);
    else if (state.run) forgetDice(rolls);
    update({ run, rolls });
  },
  blank: (rulesets) => update({ rulesets, live: null, link: "live", fault: null }),
  problem: lose,
};

function lose({ error, message }) {
  if (state.eyes && error === "unauthorized") lookThrough(null); // The seat may be gone.
  else if (error === "unauthorized") update({ link: "locked", fault: null, live: null, story: null, rolls: [], dialog: null });
  else update({ link: "lost", fault: error && error !== "offline" ? message : null });
}

async function listen(control) {
  let watchdog;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => control.abort(), SILENCE_MS);
  };
  try {
    heard();
    const reader = (await open("live", {}, control.signal)).body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; heard()) {
      const messages = (rest + chunk.value).split("\n\n");
      rest = messages.pop();
      for (const message of messages) {
        const [, event, data] = message.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
        if (!control.signal.aborted) EVENTS[event]?.(JSON.parse(data));
      }
    }
  } finally {
    clearTimeout(watchdog);
  }
}

export async function follow() {
  // A browser has six connections to a server, so a tab that nobody sees gives its own back.
  document.addEventListener("visibilitychange", () => document.hidden && connection.abort());
  addEventListener("offline", () => connection.abort());
  while (state.link !== "locked") {
    connection = new AbortController();
    const problem = await listen(connection).catch((cause) => cause);
    if (state.link === "live" || (problem && connection.signal.reason !== OTHER_EYES)) lose(problem ?? {});
    if (!connection.signal.aborted) await pause(RETRY_MS);
    if (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
  }
}

/** Show the GM what the players or a seat see. `null` gives them their own eyes back. */
export function lookThrough(eyes) {
  update({ eyes, live: null, story: null, rolls: [], at: null, dialog: null, aim: null, chosen: null, tab: "table", link: "connecting" });
  connection.abort(OTHER_EYES);
}
