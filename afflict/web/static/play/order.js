// Beginning a fight, or giving it a new order.

import { h } from "../core/dom.js";
import { closeDialog, openDialog, state, update } from "../core/store.js";
import { attempt, button, form, modal, quiet, row, textBox } from "../core/widgets.js";
import { write } from "../core/writes.js";

function orderForm(dialog) {
  const { verb, fighters } = dialog;
  const isIn = ({ word }) => fighters.some((each) => each.word === word);
  const waiting = state.live.cards.filter((who) => !isIn(who) && (verb === "combat" || who.fighting));
  const take = (some) => update({ fighters: [...fighters, ...some.map(({ name, word }) => ({ name, word, initiative: "" }))] }, dialog);
  const line = [verb, ...fighters.map(({ word, initiative }) => (initiative.trim() ? `${word}=${initiative.trim()}` : word))].join(" ");
  const send = () => attempt(dialog, async () => {
    await write("play", { line });
    closeDialog(dialog);
  });
  const groups = [...Map.groupBy(waiting, (who) => who.group)].filter(([group, members]) => group && members.length > 1);
  return modal(dialog, verb === "combat" ? "Begin a fight" : "A new order, from the next round", form(send,
    quiet("Tap the fighters in their order, or in any order and then give each an initiative."),
    row(
      waiting.map((who) => button(who.name, () => take([who]), { key: who.word, class: "chip", "data-repeats": true })),
      groups.map(([group, members]) => button(`all of ${group}`, () => take(members), { class: "chip" })),
      waiting.length > 1 && button("everyone", () => take(waiting), { key: "everyone", class: "chip" })),
    h("ol", { class: "fighters" }, fighters.map((each) => h("li", { key: each.word },
      h("strong", {}, each.name),
      textBox(each, "initiative", { inputmode: "numeric", placeholder: "initiative", "aria-label": `${each.name}'s initiative` }),
      button("×", () => update({ fighters: fighters.filter((other) => other !== each) }, dialog), { class: "plain", "aria-label": `Leave out ${each.name}` })))),
    h("div", { class: "actions" }, h("button", { class: "primary", disabled: !fighters.length }, verb === "combat" ? "Begin" : "Set the order"))));
}

export const openOrder = (verb) => openDialog(orderForm, { verb, fighters: [] });
