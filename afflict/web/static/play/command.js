// The command box, with completion and history.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify, openDialog, state, update } from "../core/store.js";
import { form, textBox } from "../core/widgets.js";
import { complain, write } from "../core/writes.js";
import { answerDialog } from "../tools/answers.js";

const { box } = state;
let asking = null;

async function suggest(line) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  update({ offers: [], active: -1 }, box);
  const offers = line ? await get("completions", { line }, signal).catch(() => []) : [];
  if (!signal.aborted) update({ offers }, box);
}

function setText(text) {
  update({ text }, box);
  box.suggested = suggest(text);
}

async function accept(index) {
  await box.suggested;
  const offer = box.offers[index];
  if (!offer) return;
  // The server counts code points, and a string here counts UTF-16 units.
  const kept = [...box.text].slice(0, offer.start).join("");
  setText(kept + (/[=.]$/.test(offer.text) ? offer.text : `${offer.text} `));
}

function recall(step) {
  const recalled = Math.min(Math.max(box.recalled + step, 0), box.past.length);
  update({ recalled, text: box.past[recalled] ?? "" }, box);
}

function onkeydown(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const { offers, active } = box;
  if (event.isComposing) return;
  if (step && offers.length) update({ active: (Math.max(active, Math.min(-step, 0)) + step + offers.length) % offers.length }, box);
  else if (step) recall(step);
  else if (event.key === "Tab" && !event.shiftKey && box.text && !box.dismissed) accept(Math.max(active, 0));
  else if (event.key === "Enter" && active >= 0) accept(active);
  else if (event.key === "Escape") suggest("");
  else return;
  box.dismissed = event.key === "Escape";
  event.preventDefault();
}

async function submit() {
  const line = box.text.trim();
  if (!line) return;
  if (line !== box.past.at(-1)) box.past.push(line);
  update({ recalled: box.past.length }, box);
  setText("");
  try {
    // A line that is typed ahead follows the one before it, once the page shows what that did.
    while (state.sending && !state.sending.late) await state.sending.finished.promise;
    const outcome = await write("play", { line });
    if (outcome.kind === "answered" && outcome.lines.length > 1) openDialog(answerDialog, { title: line, said: outcome.lines, wide: true });
    else if (outcome.kind === "answered") notify(outcome.lines[0]?.text, "good");
    else update({ at: null });
  } catch (problem) {
    complain(problem);
    if (!box.text) update({ text: line }, box);
  }
}

function takeFocus(node) {
  if (box.focus) node.focus();
  box.focus = false;
}

export function commandBox() {
  if (state.eyes || !state.live.verbs.length) return null;
  const offer = ({ text, hint }, index) =>
    h("li", {
      id: `offer-${index}`, role: "option", "aria-selected": String(index === box.active),
      onmousedown: (event) => event.preventDefault(), onclick: () => accept(index),
      patched: index === box.active && ((node) => node.scrollIntoView({ block: "nearest" })),
    }, h("code", {}, text), h("span", {}, hint));
  return h("div", { id: "box" }, form(submit,
    textBox(box, "text", {
      id: "command", role: "combobox", "aria-label": "Command", "aria-autocomplete": "list", "aria-controls": "completions",
      "aria-expanded": String(box.offers.length > 0), "aria-activedescendant": box.active >= 0 && `offer-${box.active}`,
      placeholder: "Type a command, or help", autocorrect: "off", enterkeyhint: "go",
      oninput: ({ target }) => {
        box.dismissed = false;
        setText(target.value);
      },
      onkeydown, onblur: () => suggest(""), patched: takeFocus,
    }),
    box.offers.length > 0 && h("ul", { id: "completions", role: "listbox", "aria-label": "Completions" }, box.offers.map(offer))));
}

/** No letter is a shortcut: typing goes to the roll that is asked for, or else to the box. */
export function catchTyping() {
  addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    if ([...key].length > 1 || key === " " || ctrlKey || metaKey || state.dialog) return;
    const dice = /[\d=[]/.test(key) && document.querySelector("#pad .pool input");
    const typing = target.matches("textarea, select, input:not([type=range], [type=checkbox])");
    if (dice && (!typing || (target.id === "command" && !box.text))) dice.focus();
    else if (!typing && document.getElementById("command")) document.getElementById("command").focus();
    else if (!typing && state.live?.verbs.length && !state.eyes) {
      update({ tab: "table" });
      update({ focus: true }, box);
    }
  }, { capture: true });
}
