// Under the cards: what just happened, and what can be done next.

import { h } from "../core/dom.js";
import { isGm, may, state, update } from "../core/store.js";
import { button, lines } from "../core/widgets.js";
import { play } from "../core/writes.js";
import { aimPrompt, aiming, attackButton } from "./aim.js";
import { openForm } from "./forms.js";
import { openMenu } from "./menu.js";
import { openOrder } from "./order.js";
import { pad } from "./pad.js";
import { openSkip } from "./skip.js";

const latest = ({ latest: told }) =>
  told.lines.length > 0 && h("div", { key: told.entry, id: "latest", role: "log", title: "Open the story", onclick: () => update({ tab: "story" }) }, lines(told.lines));

const undo = () => may("undo") && button("Undo", () => play("undo"));
const menu = () => (isGm() ? button("Do…", openMenu, { title: "Every command" }) : button("Say…", () => openForm("say")));

function inCombat({ turn, attacks, attack_verb: verb, may_act: mayAct }) {
  const other = isGm() && verb && button(attacks.length ? "Other…" : "Attack…", () => openForm(verb, { by: turn }), { class: "other" });
  const crowded = !state.wide && attacks.length > 1;
  return [
    h("div", { class: "turn" }, h("p", { class: "prompt" }, h("strong", {}, turn), !crowded && "'s turn"), mayAct && [attacks.map(attackButton), other]),
    h("div", { class: "actions" }, undo(), menu(),
      mayAct && button(isGm() ? "Next turn" : "End my turn", () => play("next up"), { class: "primary" })),
  ];
}

const atRest = ({ matching }) =>
  h("div", { class: "actions" }, undo(), menu(),
    may("add") && button("Add…", () => openForm("add")),
    may("wait") && button("Skip…", openSkip),
    may("combat") && button("Fight…", () => openOrder("combat"), { class: "primary", disabled: !matching }));

/** A roll is asked for on every tab, since the table waits for it. */
export function dock(playing) {
  const { live, rolls } = state;
  const aim = aiming();
  let content = [];
  if (rolls.length) content = [pad(rolls[0], rolls.length - 1)];
  else if (playing && aim) content = aimPrompt(aim);
  else if (playing && state.at === null) {
    const writes = !state.eyes && live.verbs.length > 0;
    content = [latest(live), writes && (live.turn ? inCombat(live) : atRest(live))].filter(Boolean);
  }
  return content.length > 0 && h("section", { id: "dock", "aria-label": "Actions", "aria-busy": String(Boolean(state.sending)) }, content);
}
