// One character in full: all that ails them, all that is due, their sheet, and what can be done.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { closeDialog, isGm, may, openDialog, state, update } from "../core/store.js";
import { attempt, button, loaded, modal, quiet, row, section } from "../core/widgets.js";
import { write } from "../core/writes.js";
import { openWhy } from "../tools/answers.js";
import { attackButton } from "./aim.js";
import { badges, bars, tags } from "./condition.js";
import { begin } from "./menu.js";

function commands(dialog, who) {
  const set = (pair) => attempt(dialog, () => write("play", { line: `set ${who.word} ${pair}` }));
  const apt = ({ verb, takes_subject: takes }) =>
    takes && !{ join: who.fighting || !state.live.turn, leave: !who.fighting, delay: !who.fighting, bench: who.benched, unbench: !who.benched, combat: true, order: true }[verb];
  return section("Do",
    row(
      read("verbs").data?.filter(apt).map((command) =>
        button(command.verb, () => begin(dialog, command, who.word), { key: command.verb, class: "chip", title: command.summary })),
      button(who.hidden ? "show to the players" : "hide from the players", () => set(`hidden=${who.hidden ? "no" : "yes"}`), { class: "chip" }),
      button(who.secret ? "show their numbers" : "keep their numbers secret", () => set(`secret=${who.secret ? "no" : "yes"}`), { class: "chip" })));
}

function characterSheet(dialog) {
  const chart = () => {
    update({ chosen: dialog.name, tab: "chart" });
    closeDialog(dialog);
  };
  const draw = ({ card: who, facts, attacks }) => [
    h("div", { class: "condition" }, tags(who), bars(who), badges(who)),
    who.due.length > 0 && h("ul", { class: "due" }, who.due.map((due) => h("li", {}, due))),
    isGm() && may("set") && [attacks.length > 0 && section("Their attacks", row(attacks.map(attackButton))), commands(dialog, who)],
    section("Sheet", quiet("Tap a value to see how it came to be."),
      h("dl", {}, facts.map(({ key, value }) => [
        h("dt", { key }, key.replace(/[._]/g, " ")),
        h("dd", { key }, button(value, () => openWhy(who.name, key), { class: "why plain", "aria-label": `Why is ${key} ${value}?` })),
      ]))),
    row(button("Chart and forecast", chart)),
  ];
  return modal(dialog, dialog.name, loaded(read("character", { name: dialog.name, at: state.at }), draw));
}

export const openCharacter = (name) => openDialog(characterSheet, { name });
