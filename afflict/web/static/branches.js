// The tree of branches: making one, switching to one, and comparing one with the current.

import { get, post, remembering } from "./api.js";
import { alertLine, button, dialog, form, h, labelled, textBox } from "./dom.js";
import { sideBySide } from "./sides.js";
import { logChanged, notify, revision, shownEntry, table } from "./store.js";

const AMENDED = { replace: "replaces entry", insert: "inserts before entry", drop: "drops entry" };
const fetchTree = remembering("branches");

export async function switchTo(name) {
  await post("switch", { name }).then(logChanged, (problem) => notify(problem.message));
}

export function openBranch({ entry }) {
  const name = textBox({ required: true, placeholder: "what-if" });
  const reason = textBox({});
  const problem = alertLine();
  async function submit() {
    try {
      const made = await post("branches", { name: name.value, at: entry, reason: reason.value });
      node.close();
      await switchTo(made.name);
    } catch ({ message }) {
      problem.textContent = message;
    }
  }
  const node = dialog(`Branch after entry ${entry}`, form(submit,
    h("div", { class: "fields" }, labelled("Name", name), labelled("Reason", reason)),
    problem,
    h("div", { class: "row" }, h("button", { class: "primary" }, "Branch, and play there"))));
}

function origin({ parent, amends, at, author, reason }) {
  if (!parent) return "";
  const where = amends ? `${AMENDED[amends]} ${at + 1} of ${parent}` : `leaves ${parent} after entry ${at}`;
  return `; ${where} (${author}${reason && ": "}${reason})`;
}

async function compare(name) {
  try {
    const { result } = await get("diff", { a: table.branch, b: name });
    dialog(`${result.a} and ${result.b}`, h("div", { class: "outcome" }, sideBySide(result))).classList.add("wide");
  } catch (problem) {
    notify(problem.message);
  }
}

export function branchesPanel() {
  function row(node) {
    const current = node.name === table.branch;
    const action = (text, act) =>
      button(text, act, { class: "small", "aria-label": `${text} ${node.name}`, "data-focus": `${text} ${node.name}` });
    return h("li", { class: node.depth > 0 && "nested", style: { marginLeft: `${Math.min(Math.max(node.depth - 1, 0), 8) * 1.2}rem` } },
      h("span", { class: "about" }, h("strong", {}, node.name), h("span", { class: "quiet" }, ` at entry ${node.head}${origin(node)}`)),
      current
        ? [h("span", { class: "tag" }, "current"), button("Branch…", () => openBranch({ entry: shownEntry() }), { class: "small" })]
        : [action("Compare", () => compare(node.name)), action("Switch to", () => switchTo(node.name))]);
  }
  async function draw() {
    const { branches } = await fetchTree({}, revision);
    return h("ul", { class: "tree" }, branches.map(row));
  }
  return { draw, offered: () => !table.player };
}
