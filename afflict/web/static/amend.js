// Amending an entry: a preview first, its conflicts settled, and then a new branch.

import { post } from "./api.js";
import { switchTo } from "./branches.js";
import { button, dialog, form, h, labelled, redraw, select, textBox } from "./dom.js";
import { sideBySide } from "./sides.js";

const MOST_CONFLICTS = 20;
const ACTIONS = { "Replace it with": {}, "Insert before it": { insert: true }, "Drop it": { drop: true, command: null } };

function conflictRow({ id, entry, command, kind, problem }, settle) {
  const dice = textBox({ "aria-label": `Dice for conflict ${id}`, placeholder: "6,5,2 vs 5,5" });
  dice.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    settle(id, dice.value);
  };
  return h("div", { class: "conflict" },
    h("p", {}, h("code", {}, `${entry || "new"}. ${command}`), h("br"), problem),
    h("div", { class: "row" },
      kind !== "refused" && [dice, button("Use these", () => settle(id, dice.value)), button("Auto", () => settle(id, "auto"))],
      button("Drop the command", () => settle(id, "drop"))));
}

function conflictRows(conflicts, settle) {
  const rolls = conflicts.filter((each) => each.kind !== "refused");
  return [
    h("div", { class: "row" },
      h("strong", {}, `${conflicts.length} to settle`),
      rolls.length > 1 && button("Auto for all the dice", () => settle("all", "auto"), { class: "small" })),
    conflicts.slice(0, MOST_CONFLICTS).map((each) => conflictRow(each, settle)),
  ];
}

function outcome({ difference, settled, unneeded, remarks }) {
  const notes = [
    ...settled.map((each) => `Entry ${each.entry || "new"}: ${each.problem} → ${each.settlement}`),
    ...unneeded.map((each) => `Entry ${each.entry} no longer needs ${each.who}'s roll of ${each.dice}.`),
    ...remarks,
  ];
  return [notes.slice(0, MOST_CONFLICTS).map((note) => h("p", { class: "quiet" }, note)), sideBySide(difference)];
}

export function openAmend({ entry, command: was }) {
  const action = select(Object.keys(ACTIONS), null, { "aria-label": "What to do" });
  const command = textBox({ value: was, class: "mono", "aria-label": "Amended command", autofocus: true });
  const name = textBox({ placeholder: `amend-${entry}` });
  const reason = textBox({});
  const result = h("div", { class: "outcome", "aria-live": "polite" });
  const keep = [button("Keep as a branch", () => apply(false)), button("Keep, and play there", () => apply(true), { class: "primary" })];
  let answers = {};
  let open = [];

  const send = (more) =>
    post("amend", { entry, command: command.value, ...ACTIONS[action.value], name: name.value || null, reason: reason.value, ...more });
  const mayKeep = (may) => keep.forEach((each) => (each.disabled = !may));

  function complain(problem) {
    open = problem.conflicts ?? open;
    redraw(result, !problem.conflicts && h("p", { class: "problem" }, problem.message), open.length > 0 && conflictRows(open, settle));
  }

  async function preview(tried = answers) {
    const previewed = [action.value, command.value].join();
    const stale = () => previewed !== [action.value, command.value].join();
    mayKeep(false);
    try {
      const amendment = (await send({ settle: tried, dry_run: true })).result;
      if (stale()) return;
      [answers, open] = [tried, []];
      redraw(result, outcome(amendment));
      mayKeep(true);
    } catch (problem) {
      if (stale()) return;
      if (problem.conflicts) answers = tried;
      complain(problem);
    }
  }

  const settle = (id, answer) => preview({ ...answers, [id]: answer });

  async function apply(thenSwitch) {
    mayKeep(false);
    try {
      const { branch } = (await send({ settle: answers })).result;
      node.close();
      if (thenSwitch) await switchTo(branch);
    } catch (problem) {
      complain(problem);
    }
  }

  action.oninput = command.oninput = () => {
    [answers, open] = [{}, []];
    command.disabled = Boolean(ACTIONS[action.value].drop);
    mayKeep(false);
    redraw(result);
  };
  mayKeep(false);
  const node = dialog(`Amend entry ${entry}`, form(() => preview(),
    h("div", { class: "row" }, action, command),
    h("div", { class: "fields" }, labelled("Name of the new branch", name), labelled("Reason", reason)),
    h("div", { class: "row" }, h("button", {}, "Preview"), keep),
    result));
  node.classList.add("wide");
}
