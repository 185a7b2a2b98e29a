// Dialogs that only show an answer: to a typed question, to why, to help and to a check.

import { read } from "../core/reads.js";
import { isGm, openDialog, state, update } from "../core/store.js";
import { button, columns, lines, loaded, modal, quiet, row, spaced } from "../core/widgets.js";

export const answerDialog = (dialog) => modal(dialog, dialog.title, columns(dialog.said));

function why(dialog) {
  const { name, key, everything } = dialog;
  const draw = ({ result, lines: said }) => {
    // The last line of a shortened answer names a flag of the command line. Here it is a button.
    const shortened = !result.complete && !everything;
    return [lines(shortened ? said.slice(0, -1) : said), shortened && row(button("Tell every step", () => update({ everything: true }, dialog)))];
  };
  return modal(dialog, `Why? ${name}'s ${spaced(key)}`, loaded(read("why", { name, key, at: state.at, everything }), draw));
}

export const openWhy = (name, key) => openDialog(why, { name, key, everything: false, wide: true });

function help(dialog) {
  const { seat } = state.live;
  return modal(dialog, "Help",
    quiet("Tap a card for that character's sheet, and any value there to see how it came to be. The story tells all that has happened."),
    isGm() && quiet("In a fight, tap an attack, then its target, then the result of the dice. Whatever you type goes to the command box, where Tab completes a word and ↑ recalls a line."),
    seat && quiet("On your character's turn, tap an attack and then its target. When your dice are needed, this page asks for them."),
    (isGm() || seat) && loaded(read("help"), columns));
}

export const openHelp = () => openDialog(help, { wide: true });

const check = (dialog) =>
  modal(dialog, "Checking the record",
    loaded(read("verify", { head: dialog.receipt }, { once: true }), (verdict) => lines(verdict.lines)),
    !isGm() && quiet("This check ran on the GM's server. Only the offline one is independent of the GM: save your own copy, and run “afflict verify” on it on your own machine."));

export const openCheck = (receipt) => openDialog(check, { receipt, wide: true });
