// The controls that every view uses.

import { h, remembered } from "./dom.js";
import { closeDialog, state, update } from "./store.js";

export const spaced = (key) => key.replace(/[._]/g, " ");

export const capitalized = (text) => text.replace(/^./, (first) => first.toUpperCase());

/** Its words are its key, so that the focus never stays on a button that now does something else. */
export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", key: typeof text === "string" ? text : undefined, onclick, ...attributes }, text);

/** A button that says what it is for, under its name. */
export const choice = (name, about, onclick) => button([h("strong", {}, name), h("span", {}, about)], onclick, { key: name, class: "choice" });

/** Our own help, in which backticks mark a command. */
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

export const toggle = (text, pressed, onclick, attributes = {}) =>
  button(text, onclick, { class: "chip", "aria-pressed": String(pressed), "data-repeats": true, ...attributes });

export const labelled = (text, control, hint) => h("label", { key: text }, h("span", {}, text), control, hint && h("small", {}, hint));

export const row = (...children) => h("div", { class: "row" }, children);

export const quiet = (...children) => h("p", { class: "quiet" }, children);

export const warning = (text) => text && h("p", { class: "problem", role: "alert" }, text);

export const section = (title, ...children) => h("section", { class: "section", "aria-label": title }, h("h3", {}, title), children);

// These three show one field of a `part` of the state, and write to it.

export const textBox = (part, field, attributes = {}) =>
  h("input", {
    value: part[field] ?? "",
    oninput: ({ target }) => update({ [field]: target.value }, part),
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });

export const checkBox = (text, part, field) =>
  h("label", { class: "switch", key: text },
    h("input", { type: "checkbox", checked: Boolean(part[field]), onchange: ({ target }) => update({ [field]: target.checked }, part) }), text);

/** `choices` are pairs of a value and its wording. */
export const select = (part, field, choices, attributes = {}) =>
  h("select", { value: part[field] ?? "", onchange: ({ target }) => update({ [field]: target.value }, part), ...attributes },
    choices.map(([value, text]) => h("option", { key: value, value }, text)));

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

const printed = (wording) => remembered((said) => said.map(({ text, style, depth }) =>
  h("p", { class: style, style: `--depth: ${Math.min(depth, 8)}` }, wording(text))));

const inProse = printed((text) => text);

/** A second column wraps under itself, and the bars of a histogram take a colour. */
const inColumns = printed((text) => {
  const [first = ""] = text.match(/^\S{1,12} {2,}(?=\D)/) ?? [];
  const rest = text.slice(first.length).split(/([█-▏]+)/).map((part, index) => (index % 2 ? h("span", { class: "good" }, part) : part));
  return first ? h("span", { class: "split" }, h("span", {}, first), h("span", {}, rest)) : rest;
});

/** Lines as the terminal prints them. */
export const lines = (said) => h("div", { class: "lines" }, inProse(said));

/** Lines whose spaces line them up. */
export const columns = (said) => h("div", { class: "lines columns" }, inColumns(said));

/** What `read` gave: its data through `draw`, faded while it is stale, or else why there is none. */
export const loaded = ({ data, problem, stale }, draw) =>
  h("div", { class: "loaded", "aria-busy": String(stale) },
    warning(problem?.message), data ? draw(data) : !problem && quiet("Working it out…"));

/** A box whose size in pixels is kept in the state, for a drawing that is made to fit it. */
export function measured(name, draw) {
  const created = (node) => new ResizeObserver(() => {
    if (node.clientWidth) update({ [name]: { width: node.clientWidth, height: node.clientHeight } }, state.sizes);
  }).observe(node);
  return h("div", { class: `measured ${name}-box`, created }, state.sizes[name] && draw(state.sizes[name]));
}

/** Scrolls its parent into view when it appears or its key changes, in a frame that is laid out anyway. */
export const broughtIntoView = (key) =>
  h("i", { key, class: "anchor", created: ({ parentNode }) => requestAnimationFrame(() => parentNode.scrollIntoView({ block: "nearest" })) });

/** The frame of the open dialog. */
export function modal(dialog, title, ...children) {
  const close = () => closeDialog(dialog);
  const onclick = ({ target, currentTarget }) => target === currentTarget && close();
  return h("dialog", { key: dialog.view.name, "aria-label": title, class: dialog.wide && "wide", created: (node) => node.showModal(), onclose: close, onclick },
    h("div", { class: "sheet", tabindex: -1, autofocus: !dialog.typing },
      h("header", {}, h("h2", {}, title), button("×", close, { class: "close plain", "aria-label": "Close" })),
      children, warning(dialog.problem)));
}

/** Run a dialog's write. A refusal is shown in the dialog, which keeps what was typed. */
export async function attempt(dialog, act) {
  update({ problem: null }, dialog);
  try {
    await act();
  } catch (problem) {
    if (problem.error !== "busy") update({ problem: problem.message }, dialog);
  }
}
