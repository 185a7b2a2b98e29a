// Sending a command, and asking for its dice.

import { post } from "./api.js";
import { askForRoll } from "./dice.js";
import { logChanged, looking, notify, table } from "./store.js";

let queue = Promise.resolve();

const MOVED_ON = "Someone else has written to the log. Your dice are kept: send them again to play them after that.";

// Dice that were thrown for one state must not land on another unless the GM says so.
const pin = () => ({ expected_head: table.head, branch: table.branch });

/** A command is whole or nothing, so it is sent again with each further roll until it has all. */
async function send(command) {
  const given = [];
  const kept = [];
  let pinned = null;

  async function ask(roll, retry) {
    const answer = await askForRoll(roll, retry);
    if (answer) given.push({ roll, ...answer });
    return answer;
  }

  function askAgain(message) {
    const { roll, typed } = given.pop();
    return ask(roll, { typed, message });
  }

  for (;;) {
    try {
      return await post("commands", { command, rolls: given.map((each) => each.text).join("; "), ...pinned });
    } catch (problem) {
      if (problem.error === "roll_needed") {
        pinned ??= pin();
        const same = kept.findIndex(({ roll }) => JSON.stringify(roll) === JSON.stringify(problem.roll));
        if (same >= 0) given.push(...kept.splice(same, 1));
        else if (!(await ask(problem.roll))) return null;
      } else if (problem.error === "stale_head" && given.length + kept.length) {
        await logChanged();
        pinned = pin();
        if (!given.length) given.push(kept.shift());
        if (!(await askAgain(MOVED_ON))) return null;
        // The command may now need other rolls, so each answer waits for the one that it was for.
        kept.unshift(...given.splice(0));
      } else if (given.length && ["bad_dice", "malformed"].includes(problem.error)) {
        if (!(await askAgain(problem.message))) return null;
      } else {
        throw problem;
      }
    }
  }
}

/** Commands go in the order given. Gives whether this one was played. */
export function play(command, complain = notify) {
  queue = queue.then(async () => {
    document.body.classList.add("playing");
    try {
      const reply = await send(command);
      if (!reply) return false;
      notify(reply.holds ? "That holds." : "", "good");
      looking.at = null;
      await logChanged();
      return true;
    } catch (problem) {
      complain(problem.message);
      return false;
    } finally {
      document.body.classList.remove("playing");
    }
  });
  return queue;
}

/** Play a dialog's command, and close it. Pressing again while a long one runs does nothing. */
export async function playFrom(dialog, command) {
  if (dialog.ariaBusy) return;
  dialog.ariaBusy = "true";
  if (await play(command, (message) => (dialog.querySelector("[role=alert]").textContent = message))) dialog.close();
  dialog.ariaBusy = null;
}
