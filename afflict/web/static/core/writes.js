// Every write carries a request id, and the branch and head that the page was showing. So it can
// be sent again safely until it is answered, and it cannot land on a table that nobody saw.

import { Problem, pause, post } from "./api.js";
import { notify, state, update } from "./store.js";

const PATIENCE_MS = 8000;
const RETRY_MS = 1000;

// `crypto.randomUUID` is missing from pages that come over plain HTTP.
const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

/** What a write is meant for. */
export const seen = (table = state.live) =>
  table && { expected_head: table.head, expected_branch: table.player ? null : table.branch, stamp: table.stamp };

/** What a write did comes on the stream, and the next write must be meant for that. */
async function drawn(stamp, arrived) {
  const deadline = Date.now() + RETRY_MS;
  while (!(state.live?.stamp === stamp && arrived()) && Date.now() < deadline) await pause(5);
}

/** One write goes at a time. Gives the reply, or throws a `Problem`. */
export async function write(path, body, meant = seen(), arrived = () => true) {
  const about = JSON.stringify([path, body]);
  while (state.sending) {
    // The same again is an impatient second tap. Anything else waits, still tied to what was seen.
    if (state.sending.about === about || state.sending.late) throw new Problem({ error: "busy", message: "" });
    await state.sending.finished.promise;
  }
  const request = { request_id: newId(), ...meant, ...body };
  const sending = { about, late: false, abandoned: false, finished: Promise.withResolvers() };
  update({ sending, notice: null });
  try {
    while (!sending.abandoned) {
      try {
        const reply = await post(path, request, AbortSignal.timeout(PATIENCE_MS));
        if (reply.stamp) await drawn(reply.stamp, arrived);
        return reply;
      } catch (problem) {
        if (!problem.unanswered) throw problem;
        update({ late: true }, sending);
        await pause(RETRY_MS);
      }
    }
    throw new Problem({ error: "offline", message: "No answer came. The story will show whether it was played." });
  } finally {
    update({ sending: null });
    sending.finished.resolve();
  }
}

export function complain(problem) {
  if (problem.error !== "busy") notify(problem.message);
}

/** Play a line from a button. Gives the outcome, or null if it was refused. */
export const play = (line, meant = seen()) => write("play", { line }, meant).catch((problem) => complain(problem) ?? null);

/** A server that was started again has forgotten its questions, so the GM's page puts them again. */
export async function recoverRolls(questions) {
  if (!state.live || state.live.player) return;
  const meant = seen();
  for (const question of questions.filter((each) => each.roll)) {
    const { id, command: line, given, roll, sent_by: seat } = question;
    const rolls = given.join("; ");
    const pools = roll.pools.map((pool) => (pool.yours ? "" : pool.given));
    await post("resume", { line, rolls, pools, seat, request_id: `again-${id}`, ...meant }).catch((problem) => {
      notify(problem.error === "stale_head" ? "The table changed while a roll was waiting. Its command is in the box, unless it was played." : problem.message);
      update({ text: rolls ? `${line} rolls ${rolls}` : line }, state.box);
    });
  }
}
