// Letting time pass.

import { h } from "../core/dom.js";
import { closeDialog, openDialog, state } from "../core/store.js";
import { attempt, button, checkBox, form, labelled, modal, quiet, textBox } from "../core/widgets.js";
import { write } from "../core/writes.js";

const USUAL = ["1 round", "1 minute", "10 minutes", "1 hour", "8 hours", "1 day", "1 week", "until dawn", "until dusk"];

function skipForm(dialog) {
  const skip = (time) => attempt(dialog, async () => {
    await write("play", { line: `wait ${time}${dialog.stop ? " stop=yes" : ""}` });
    closeDialog(dialog);
  });
  return modal(dialog, "Skip ahead", form(() => skip(dialog.time),
    quiet(`It is ${state.live.daytime}.`),
    checkBox("Stop early for a reminder, or if something grave happens", dialog, "stop"),
    h("div", { class: "tiles" }, USUAL.map((time) => button(time, () => skip(time)))),
    labelled("Or for how long", textBox(dialog, "time", { required: true, placeholder: "3 days, 1d4 hours, until 06:00" })),
    h("div", { class: "actions" }, h("button", { class: "primary" }, "Skip"))));
}

export const openSkip = () => openDialog(skipForm, { time: "", stop: true });
