// Sending a command, and asking for its dice.

import { post } from "./api.js";
import { askForRoll } from "./dice.js";
import { logChanged, looking, notify, table } from "./store.js";

let queue = Promise.resolve();

/** A command is whole or nothing, so it is sent again with each further roll until it has all. */
async function send(command) {
  const rolls = [];
  let pinned = {};
  let asked, answer;
  for (;;) {
    try {
      return await post("commands", { command, rolls: rolls.join("; "), ...pinned });
    } catch (problem) {
      if (problem.error === "roll_needed") {
        // Dice that were thrown for one state must not land on another.
        if (!asked) pinned = { expected_head: table.head, branch: table.branch };
        asked = problem.roll;
        answer = await askForRoll(asked);
      } else if (asked && ["bad_dice", "malformed"].includes(problem.error)) {
        rolls.pop();
        answer = await askForRoll(asked, { typed: answer.typed, message: problem.message });
      } else {
        throw problem;
      }
      if (!answer) return null;
      rolls.push(answer.text);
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
