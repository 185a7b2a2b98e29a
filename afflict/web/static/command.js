// The command box, with completion and history.

import { coalesced, get } from "./api.js";
import { byId, h, redraw } from "./dom.js";
import { showHelp } from "./help.js";
import { play } from "./play.js";
import { advice, answer, questionOffers } from "./questions.js";

const box = byId("command");
const list = byId("completions");
const past = [];
let recalled = 0;
let offers = [];
let active = -1;
let offeredFor = null;

const beforeCursor = () => box.value.slice(0, box.selectionStart);

function offer(completions) {
  offers = completions;
  redraw(list, offers.map(({ text, hint }, index) =>
    h("li", { id: `offer-${index}`, role: "option", onmousedown: (event) => event.preventDefault(), onclick: () => accept(index) },
      h("code", {}, text), h("span", {}, hint))));
  list.hidden = !offers.length;
  box.ariaExpanded = String(offers.length > 0);
  highlight(-1);
}

function highlight(index) {
  active = index;
  [...list.children].forEach((item, each) => (item.ariaSelected = String(each === index)));
  list.children[index]?.scrollIntoView({ block: "nearest" });
  box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

const suggest = coalesced(async () => {
  const line = beforeCursor();
  const completions = line ? [...(await get("completions", { line }).catch(() => [])), ...questionOffers(line)] : [];
  if (line !== beforeCursor() || document.activeElement !== box) return;
  offeredFor = line;
  offer(completions);
});

async function accept(index) {
  if (offeredFor !== beforeCursor()) await suggest();
  if (!offers[index]) return;
  const { text, start } = offers[index];
  // The server counts code points, and a string here counts UTF-16 units.
  const kept = [...offeredFor].slice(0, start).join("");
  box.setRangeText(/[=.]$/.test(text) ? text : `${text} `, kept.length, offeredFor.length, "end");
  offer([]);
  suggest();
}

function recall(step) {
  recalled = Math.min(Math.max(recalled + step, 0), past.length);
  box.value = past[recalled] ?? "";
}

export function startTyping(text) {
  box.value = text;
  box.focus();
  suggest();
}

box.oninput = () => {
  highlight(-1);
  suggest();
};
box.onblur = () => offer([]);

box.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const mayComplete = box.value && (offers.length || offeredFor !== beforeCursor());
  if (event.isComposing) return;
  if (step && offers.length) highlight((Math.max(active, Math.min(-step, 0)) + step + offers.length) % offers.length);
  else if (step) recall(step);
  else if (event.key === "Tab" && !event.shiftKey && mayComplete) accept(Math.max(active, 0));
  else if (event.key === "Enter" && active >= 0) accept(active);
  else if (event.key === "Escape" && offers.length) offer([]);
  else if (event.key === "Escape") box.blur();
  else return;
  event.preventDefault();
};

byId("command-form").onsubmit = async (event) => {
  event.preventDefault();
  const line = box.value.trim();
  if (!line) return;
  if (line !== past.at(-1)) past.push(line);
  recalled = past.length;
  box.value = "";
  offer([]);
  const [verb, topic] = line.toLowerCase().split(/\s+/);
  if (verb === "help") return showHelp(topic);
  const done = advice(verb) ? answer(verb, line.slice(verb.length).trim()) : await play(line);
  if (!done && !box.value) box.value = line;
};
