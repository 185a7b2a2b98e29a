// Amending an entry: a preview first, with its conflicts settled, and then a new branch.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { closeDialog, openDialog, state, update } from "../core/store.js";
import { attempt, button, capitalized, form, labelled, modal, quiet, row, select, textBox, toggle, warning } from "../core/widgets.js";
import { seen, write } from "../core/writes.js";
import { switchTo } from "./branches.js";
import { shortened, sideBySide } from "./sides.js";

const MOST_CONFLICTS = 20;
const ACTIONS = [["replace", "Replace it with"], ["insert", "Insert before it"], ["drop", "Drop it"]];

/** All that decides the outcome. What was previewed can be kept only while this stays the same. */
const correction = ({ entry, action, command, answers }) => ({
  entry,
  command: action === "drop" ? null : command,
  insert: action === "insert",
  drop: action === "drop",
  settle: Object.fromEntries(Object.entries(answers).filter(([, answer]) => answer.trim())),
});

async function preview(dialog) {
  const shown = { asked: correction(dialog), meant: seen() };
  update({ shown }, dialog);
  await attempt(dialog, async () => {
    try {
      const { result } = await post("amend", { ...shown.asked, ...shown.meant, dry_run: true });
      update({ amendment: result }, shown);
      if (dialog.shown === shown) update({ conflicts: result.settled }, dialog);
    } catch (problem) {
      if (dialog.shown !== shown) return;
      if (!problem.conflicts) throw problem;
      const conflicts = [...problem.conflicts, ...(problem.settled ?? [])];
      update({ conflicts: conflicts.toSorted((a, b) => a.id.localeCompare(b.id, "en", { numeric: true })) }, dialog);
    } finally {
      update({ answered: true }, shown);
    }
  });
}

function conflictRow(dialog, { id, entry, command, kind, problem, choices, settlement }) {
  const { answers } = dialog;
  const choose = (word) => {
    update({ [id]: answers[id] === word ? "" : word }, answers);
    preview(dialog);
  };
  return h("div", { key: id, class: ["conflict", settlement && "settled"] },
    h("p", {}, h("code", {}, `${entry || "new"}. ${command}`), h("br"), problem),
    row(
      textBox(answers, id, { "aria-label": `Settlement of ${id}`, placeholder: kind === "refused" ? "another command" : "64 vs 551, or =2" }),
      choices.map((word) => toggle(capitalized(word), (answers[id] || settlement) === word, () => choose(word), { key: word, "data-repeats": false }))));
}

function conflictRows(dialog) {
  const open = dialog.conflicts.filter((each) => !each.settlement);
  const forAll = (word) => {
    for (const { id, choices } of open) if (choices.includes(word) && !dialog.answers[id]) dialog.answers[id] = word;
    preview(dialog);
  };
  const shared = ["keep", "auto", "force"].filter((word) => open.filter((each) => each.choices.includes(word)).length > 1);
  return dialog.conflicts.length > 0 && [
    row(h("strong", {}, open.length ? `${open.length} to settle` : "All settled"),
      shared.map((word) => button(`${capitalized(word)} for the rest`, () => forAll(word), { class: "small" }))),
    shortened(dialog.conflicts, MOST_CONFLICTS, "conflicts", (some) => some.map((each) => conflictRow(dialog, each))),
  ];
}

const outcome = ({ difference, unneeded, remarks }) => [
  unneeded.map((each) => quiet(`Entry ${each.entry} no longer needs ${each.who}'s roll of ${each.dice}.`)),
  remarks.map((remark) => quiet(remark)),
  sideBySide(difference),
];

function amendForm(dialog) {
  const { entry, shown, name, reason } = dialog;
  if (state.live.line !== dialog.line) {
    return modal(dialog, `Amend entry ${entry}`,
      warning(`Play has moved to ${state.live.branch}, where entry ${entry} may be another one. Choose the entry again in the story.`));
  }
  const overtaken = shown && shown.meant.stamp !== state.live.stamp;
  const amendment = !overtaken && JSON.stringify(shown?.asked) === JSON.stringify(correction(dialog)) && shown.amendment;
  const keep = (thenSwitch) => attempt(dialog, async () => {
    const { result } = await write("amend", { ...shown.asked, name: name || null, reason }, shown.meant);
    closeDialog(dialog);
    if (thenSwitch) await switchTo(result.branch, shown.meant);
  });
  return modal(dialog, `Amend entry ${entry}`, form(() => preview(dialog),
    row(select(dialog, "action", ACTIONS, { "aria-label": "What to do" }),
      textBox(dialog, "command", { class: "mono", "aria-label": "Amended command", disabled: dialog.action === "drop" })),
    h("div", { class: "fields" },
      labelled("Name of the new branch", textBox(dialog, "name", { placeholder: `amend-${entry}` })),
      labelled("Reason", textBox(dialog, "reason"))),
    conflictRows(dialog),
    warning(overtaken && "The table has changed since the preview. Preview it again."),
    h("div", { class: "actions" },
      h("button", { key: "preview", class: !amendment && "primary" }, shown && !shown.answered ? "Working…" : "Preview"),
      button("Keep as a branch", () => keep(false), { disabled: !amendment }),
      button("Keep, and play there", () => keep(true), { class: amendment && "primary", disabled: !amendment })),
    amendment && outcome(amendment)));
}

export const openAmend = ({ entry, command }) =>
  openDialog(amendForm, { entry, command, line: state.live.line, action: "replace", name: "", reason: "", answers: {}, conflicts: [], wide: true });
