// Exact odds under the campaign's house rules, and a simulation of the fight in hand.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { isGm, state, update } from "../core/store.js";
import { button, columns, form, loaded, quiet, row, section, select, textBox } from "../core/widgets.js";

const POLICIES = [["random", "a foe at random"], ["weakest", "the weakest foe"], ["first", "the first foe"]];

function exactOdds({ odds_examples: examples }) {
  const { odds } = state;
  const ask = (question) => update({ question, typed: question }, odds);
  return section("Exact odds",
    form(() => ask(odds.typed),
      row(textBox(odds, "typed", { "aria-label": "Question", placeholder: examples[0], required: true }), h("button", {}, "Work it out"))),
    row(examples.map((each) => button(each, () => ask(each), { class: "chip mono" }))),
    odds.question && loaded(read("odds", { question: odds.question }), (answer) => columns(answer.lines)));
}

function simulation() {
  const { odds } = state;
  const reading = odds.simulated && read("simulation", { policy: odds.policy });
  const action = reading ? (reading.stale ? "Stop" : "Clear") : "Simulate";
  return section("Who would win?",
    quiet("This plays the fight in hand to its end many times, with everyone using their own attacks. Nothing is written."),
    row(h("span", {}, "Each attacks"), select(odds, "policy", POLICIES, { "aria-label": "Whom each fighter attacks" }),
      button(action, () => update({ simulated: !odds.simulated }, odds), { key: "simulate" })),
    reading && loaded(reading, (answer) => columns(answer.lines)));
}

export function oddsPanel(table) {
  const parts = [isGm() && simulation(), table.odds_examples.length > 0 && exactOdds(table)];
  return parts.some(Boolean) ? parts : h("p", { class: "empty" }, `${table.ruleset} has no exact odds.`);
}
