// Every command for the GM, with the usual ones first.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { closeDialog, openDialog, state } from "../core/store.js";
import { attempt, button, capitalized, choice, loaded, modal, section, withCode } from "../core/widgets.js";
import { write } from "../core/writes.js";
import { openForm } from "./forms.js";
import { openOrder } from "./order.js";
import { openSkip } from "./skip.js";

const OWN_FORMS = { combat: () => openOrder("combat"), order: () => openOrder("order"), wait: openSkip };
const usual = () => [
  ...(state.live.turn ? [["end", "End the fight"], ["order", "New order"], ["join", "Join the fight"], ["delay", "Delay"]] : []),
  ["add", "Add someone"], ["mark", "Mark"], ["remind", "Reminder"], ["clock", "Set the clock"],
  ["say", "Say"], ["whisper", "Whisper"], ["note", "Private note"], ["redo", "Redo"],
];

/** Open a command's form. One that takes nothing but its `subject` is played at once. */
export function begin(dialog, { verb, slots }, subject) {
  if (OWN_FORMS[verb]) return OWN_FORMS[verb]();
  if (slots > (subject ? 1 : 0)) return openForm(verb, { subject });
  return attempt(dialog, async () => {
    await write("play", { line: subject ? `${verb} ${subject}` : verb });
    closeDialog(dialog);
  });
}

function menu(dialog) {
  const draw = (commands) => {
    const byVerb = new Map(commands.map((command) => [command.verb, command]));
    const quick = usual().filter(([verb]) => byVerb.has(verb));
    return [
      h("div", { class: "tiles" }, quick.map(([verb, text]) => button(text, () => begin(dialog, byVerb.get(verb))))),
      section("Every command", h("div", { class: "commands" }, commands.map((command) =>
        choice(capitalized(command.verb), withCode(command.summary), () => begin(dialog, command))))),
    ];
  };
  return modal(dialog, "What would you like to do?", loaded(read("verbs"), draw));
}

export const openMenu = () => openDialog(menu);
