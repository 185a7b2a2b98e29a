// The page's keys, and the ruleset's help.

import { get } from "./api.js";
import { byId, dialog, h, lines } from "./dom.js";
import { advice } from "./questions.js";
import { lookAt, notify, shownEntry, table } from "./store.js";

const press = (id) => () => byId(id).checkVisibility() && byId(id).click();

const KEYS = {
  "/": ["command box", () => byId("command").focus()],
  c: ["cards", press("to-cards")],
  p: ["panels", press("to-panels")],
  t: ["timeline", press("to-timeline")],
  n: ["next turn", press("next")],
  h: ["hit", press("hit")],
  s: ["skip", press("skip")],
  u: ["undo", press("undo")],
  r: ["redo", press("redo")],
  "[": ["an entry back", () => lookAt(shownEntry() - 1)],
  "]": ["an entry on", () => lookAt(shownEntry() + 1)],
  ".": ["back to now", press("now")],
  "?": ["help", press("help")],
};

export async function showHelp(verb = null) {
  if (advice(verb)) return notify(advice(verb), "good");
  try {
    const help = await get("help", { verb });
    const keys = Object.entries(KEYS).map(([key, [what]]) => h("li", {}, h("kbd", {}, key), what));
    dialog(verb ? `Help: ${verb}` : "Help", !verb && h("ul", { class: "keys" }, keys), h("div", { class: "mono" }, lines(help))).classList.add("wide");
  } catch (problem) {
    notify(problem.message);
  }
}

byId("help").onclick = () => showHelp();

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=range]), select") || document.querySelector("dialog");
  if (typing || !table || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key][1]();
});
