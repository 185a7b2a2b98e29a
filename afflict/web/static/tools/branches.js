// The tree of branches: making one, switching to one, and comparing one with the current.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { closeDialog, openDialog, state } from "../core/store.js";
import { attempt, button, form, labelled, loaded, modal, section, textBox } from "../core/widgets.js";
import { complain, seen, write } from "../core/writes.js";
import { sideBySide } from "./sides.js";

const AMENDED = { replace: "replaces entry", insert: "inserts before entry", drop: "drops entry" };

export const switchTo = (name, meant = seen()) => write("switch", { name }, meant).catch(complain);

function branchForm(dialog) {
  const { entry, name, reason, line } = dialog;
  // On the same branch the entry is still the same one, whatever has been played since.
  const meant = state.live.line === line ? seen() : dialog.meant;
  const submit = () => attempt(dialog, async () => {
    const made = await write("branches", { name, at: entry, reason }, meant);
    closeDialog(dialog);
    await switchTo(made.name, meant);
  });
  return modal(dialog, `Branch after entry ${entry}`, form(submit,
    h("div", { class: "fields" },
      labelled("Name", textBox(dialog, "name", { required: true, placeholder: "what-if", autofocus: true })),
      labelled("Reason", textBox(dialog, "reason"))),
    h("div", { class: "actions" }, h("button", { class: "primary" }, "Branch, and play there"))));
}

export const openBranch = (entry) => openDialog(branchForm, { entry, name: "", reason: "", line: state.live.line, meant: seen(), typing: true });

function origin({ parent, amends, at, author, reason }) {
  if (!parent) return "";
  const where = amends ? `${AMENDED[amends]} ${at + 1} of ${parent}` : `leaves ${parent} after entry ${at}`;
  return `; ${where} (${author}${reason && ": "}${reason})`;
}

const comparison = (dialog) =>
  modal(dialog, `${dialog.a} and ${dialog.b}`, loaded(read("diff", { a: dialog.a, b: dialog.b }), ({ result }) => sideBySide(result)));

function branchRow(node) {
  const { branch, head } = state.live;
  const action = (text, act) => button(text, act, { class: "small", "aria-label": `${text} ${node.name}` });
  return h("li", { key: node.name, class: node.depth > 0 && "nested", style: `margin-left: ${Math.min(Math.max(node.depth - 1, 0), 4)}rem` },
    h("span", { class: "about" }, h("strong", {}, node.name), h("span", { class: "quiet" }, ` at entry ${node.head}${origin(node)}`)),
    node.name === branch
      ? [h("span", { class: "tag" }, "current"), button("Branch…", () => openBranch(state.at ?? head), { class: "small" })]
      : [action("Compare", () => openDialog(comparison, { a: branch, b: node.name, wide: true })), action("Switch to", () => switchTo(node.name))]);
}

export const branchesSection = () =>
  section("Branches", loaded(read("branches"), ({ branches }) => h("ul", { class: "tree" }, branches.map(branchRow))));
