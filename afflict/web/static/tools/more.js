// The campaign as a whole: its players, dice, record, branches and files.

import { h } from "../core/dom.js";
import { lookThrough } from "../core/live.js";
import { read } from "../core/reads.js";
import { isGm, may, openDialog, state, update } from "../core/store.js";
import { button, columns, form, loaded, modal, quiet, row, section, textBox, toggle } from "../core/widgets.js";
import { play } from "../core/writes.js";
import { openForm } from "../play/forms.js";
import { diceChoice } from "../play/welcome.js";
import { openCheck, openHelp } from "./answers.js";
import { branchesSection } from "./branches.js";
import { filesSection } from "./files.js";
import { openLinks } from "./links.js";

const players = ({ seats }) =>
  section("Players",
    row(button("Links and QR codes", openLinks, { class: "primary" }), button("See what the players see", () => lookThrough({ player: true }))),
    h("ul", { class: "tree" }, seats.map(({ name, characters }) => h("li", { key: name },
      h("span", { class: "about" }, h("strong", {}, name), ` plays ${characters.join(", ")}`),
      button(`See as ${name}`, () => lookThrough({ seat: name }), { class: "small" })))));

const rulesInForce = (dialog) => modal(dialog, "The rules in force", loaded(read("rules"), columns));

const rules = () =>
  section("Dice and rules",
    may("dice") && diceChoice(),
    row(
      may("seal") && button(state.live.sealed ? "Open the seal, and make a new one" : "Seal the dice", () => play("seal")),
      may("stir") && state.live.sealed && button("Stir…", () => openForm("stir")),
      button("Rules in force", () => openDialog(rulesInForce, { wide: true })),
      may("rule") && button("House rule…", () => openForm("rule"))));

const record = ({ head, latest }) =>
  section("The record",
    h("p", {}, `The receipt of entry ${head} is `, h("code", {}, latest.receipt), "."),
    form(() => openCheck(state.check.receipt.trim()),
      row(textBox(state.check, "receipt", { "aria-label": "A receipt that you noted", placeholder: "An earlier receipt" }), h("button", {}, "Check the record"))),
    !isGm() && quiet("This check runs on the GM's server. Only the offline one is independent of the GM: save the record below, and run “afflict verify” on it yourself."));

function setTheme(theme) {
  localStorage.setItem("theme", theme);
  update({ theme });
}

export const morePanel = () => [
  isGm() && players(state.live),
  rules(),
  record(state.live),
  isGm() && branchesSection(),
  filesSection(),
  section("This page",
    row(["system", "light", "dark"].map((theme) => toggle(theme, state.theme === theme, () => setTheme(theme), { key: theme })), button("Help", openHelp))),
];
