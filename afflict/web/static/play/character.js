// One character in full: all that ails them, all that is due, their sheet, and what can be done.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { closeDialog, isGm, may, openDialog, state, update } from "../core/store.js";
import { attempt, button, capitalized, loaded, modal, quiet, row, section, spaced } from "../core/widgets.js";
import { write } from "../core/writes.js";
import { openWhy } from "../tools/answers.js";
import { attackButton } from "./aim.js";
import { badges, bars, tags } from "./condition.js";
import { begin } from "./menu.js";

/** Those of every ruleset's commands that are seldom wanted in the thick of play. */
const SELDOM = ["bench", "drop", "leave", "remove", "rename", "reveal", "unmark"];

function suits(who, { verb, takes_subject: takesSubject }) {
  const conditions = {
    join: state.live.turn && !who.fighting, leave: who.fighting, delay: who.fighting,
    bench: !who.benched, unbench: who.benched, combat: false, order: false,
  };
  return takesSubject && (!(verb in conditions) || conditions[verb]);
}

function commands(dialog, who) {
  const chip = (command) => button(capitalized(command.verb), () => begin(dialog, command, who.word), { class: "chip", title: command.summary });
  const flip = (key, text) =>
    button(text, () => attempt(dialog, () => write("play", { line: `set ${who.word} ${key}=${who[key] ? "no" : "yes"}` })), { key, class: "chip" });
  const suitable = read("verbs").data?.filter((command) => suits(who, command)) ?? [];
  return section(`Do to ${who.name}`,
    row(suitable.filter(({ verb }) => !SELDOM.includes(verb)).map(chip)),
    h("details", {}, h("summary", {}, "More, and what the players see"),
      row(suitable.filter(({ verb }) => SELDOM.includes(verb)).map(chip),
        flip("hidden", who.hidden ? "Show to the players" : "Hide from the players"),
        flip("secret", who.secret ? "Show their numbers" : "Keep their numbers secret"))));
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
        h("dt", { key }, spaced(key)),
        h("dd", { key }, button(value, () => openWhy(who.name, key), { class: "why plain", "aria-label": `Why is ${key} ${value}?` })),
      ]))),
    row(button("Chart and forecast", chart)),
  ];
  return modal(dialog, dialog.name, loaded(read("character", { name: dialog.name, at: state.at }), draw));
}

export const openCharacter = (name) => openDialog(characterSheet, { name });
