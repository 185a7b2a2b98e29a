// What is shown before there is a table: a locked door, a new campaign, and its first steps.

import { h } from "../core/dom.js";
import { may, state } from "../core/store.js";
import { button, choice, quiet, row, toggle } from "../core/widgets.js";
import { play } from "../core/writes.js";
import { loadButton } from "../tools/files.js";
import { openForm } from "./forms.js";

const welcome = (title, ...children) =>
  h("main", { class: "welcome" }, h("img", { src: "static/icon.svg", alt: "", width: 48, height: 48 }), h("h1", {}, title), children);

export const lockedPage = () =>
  welcome("This link does not open the table",
    h("p", {}, "Ask your GM for a new link. This one may have been replaced, or may belong to another campaign."),
    quiet("If you are the GM, open the link that ", h("code", {}, "afflict serve"), " printed."));

export function newCampaign() {
  if (!state.rulesets.length) return welcome("The campaign has not begun", quiet("This page will follow as soon as the GM begins it."));
  const offer = ({ name, summary }) => choice(name, summary, () => play(`ruleset ${name}`));
  return welcome("A new campaign", h("p", {}, "Which rules does your table play by?"), state.rulesets.map(offer));
}

export const diceChoice = () =>
  row(
    toggle("We throw real dice", state.live.manual_dice, () => play("dice manual"), { "data-repeats": false }),
    toggle("afflict rolls for us", !state.live.manual_dice, () => play("dice auto"), { "data-repeats": false }));

export function emptyTable() {
  if (!may("add")) return h("p", { class: "empty" }, "Nobody is in play.");
  return h("div", { class: "first-steps" },
    h("h2", {}, "Add the party"),
    h("p", {}, "Add each character here, or load a roster that you keep in a spreadsheet."),
    row(button("Add a character", () => openForm("add", { group: "party" }), { class: "primary" }), loadButton("Load a roster")),
    h("h2", {}, "Choose your dice"),
    diceChoice());
}
