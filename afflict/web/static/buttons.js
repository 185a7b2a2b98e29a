// The buttons beside the command box.

import { startTyping } from "./command.js";
import { alertLine, button, byId, dialog, form, h, labelled, textBox } from "./dom.js";
import { hitLabel, openHit } from "./hit.js";
import { play, playFrom } from "./play.js";
import { looking, onTable, table } from "./store.js";

const USUAL_SKIPS = ["1 round", "1m", "10m", "1h", "8h", "1d", "1w"];

function openSkip() {
  const duration = textBox({ required: true, placeholder: "3 days" });
  const stop = h("input", { type: "checkbox" });
  const skip = (time) => playFrom(node, `wait ${time}${stop.checked ? " stop=yes" : ""}`);
  const node = dialog("Skip ahead", form(() => skip(duration.value),
    labelled("How long", duration),
    h("label", { class: "switch" }, stop, "Stop early if something grave happens"),
    alertLine(),
    h("div", { class: "row" },
      h("button", { class: "primary" }, "Skip"),
      USUAL_SKIPS.map((time) => button(time, () => skip(time))))));
}

const actions = {
  next: () => play("next"),
  hit: () => openHit(),
  skip: openSkip,
  combat: () => (table.turn ? play("end") : startTyping("combat ")),
  undo: () => play("undo"),
  redo: () => play("redo"),
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

onTable(() => {
  for (const id of Object.keys(actions)) byId(id).disabled = looking.at !== null;
  Object.assign(byId("hit"), { hidden: !hitLabel(), textContent: `${hitLabel()}…` });
  byId("next").disabled ||= !table.turn;
  byId("skip").disabled ||= Boolean(table.turn);
  byId("combat").textContent = table.turn ? "End" : "Fight…";
  byId("combat").title = table.turn ? "End the combat" : "Begin a combat";
});
