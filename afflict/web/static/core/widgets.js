// The controls that every view uses.

import { h } from "./dom.js";
import { closeDialog, state, update } from "./store.js";

export const capitalized = (text) => text.replace(/^./, (first) => first.toUpperCase());

export const button = (text, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, text);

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

/** Lines as the terminal prints them. */
export const lines = (said, kind) =>
  h("div", { class: ["lines", kind] }, said.map(({ text, style, depth }) =>
    h("p", { class: style, style: `margin-left: ${Math.min(depth, 8) * 0.8}em` }, text)));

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

/** The frame of the open dialog. */
export function modal(dialog, title, ...children) {
  const close = () => closeDialog(dialog);
  const onclick = ({ target, currentTarget }) => target === currentTarget && close();
  return h("dialog", { key: dialog.view.name, "aria-label": title, class: dialog.wide && "wide", created: (node) => node.showModal(), onclose: close, onclick },
    h("div", { class: "sheet", tabindex: -1, autofocus: !dialog.typing },
      h("h2", {}, title), children, warning(dialog.problem), button("×", close, { class: "close plain", "aria-label": "Close" })));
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
