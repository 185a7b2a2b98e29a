// The form for a hit. Its fields come from the ruleset's own grammar.

import { get } from "./api.js";
import { alertLine, dialog, form, h, labelled, redraw, select, textBox } from "./dom.js";
import { playFrom } from "./play.js";
import { notify, table } from "./store.js";

const capitalized = (verb) => verb?.replace(/^./, (first) => first.toUpperCase());

export const hitLabel = () => (table.form_verbs.length > 1 ? "Act" : capitalized(table.form_verbs[0]));

/** What was typed, with the quotes that a name needs on a command line. */
function spelled(typed, { choices, spaces }) {
  const offered = choices.find((choice) => choice.toLowerCase() === `"${typed.toLowerCase()}"`);
  if (offered || spaces) return offered ?? typed;
  const items = (typed.match(/(?:["“][^"”]*["”]?|[^,"“])+/g) ?? []).map((item) => item.trim());
  return items.map((item) => (/^[^"“]*[\s=][^"“]*$/.test(item) ? `"${item}"` : item)).join(",");
}

function switchControl(field) {
  const input = h("input", { type: "checkbox", checked: field.switch });
  const word = () => input.checked !== field.switch && `${field.key}=${input.checked ? "yes" : "no"}`;
  return { node: h("label", { class: "switch" }, input, field.name), input, word };
}

function textControl(field, index) {
  const list = `choices-${index}`;
  const input = textBox({ list: field.choices.length > 0 && list, required: field.required, placeholder: field.hint.toLowerCase() });
  const node = labelled(field.required ? `${field.name} *` : field.name, input);
  node.append(h("datalist", { id: list }, field.choices.map((value) => h("option", { value }))));
  const word = () => input.value.trim() && `${field.key ? `${field.key}=` : ""}${spelled(input.value.trim(), field)}`;
  return { node, input, word };
}

/** A preset stands in for the controls that it has `replaced`. */
function presetControl(presets, replaced) {
  const input = h("select", {}, new Option("none", ""),
    Object.entries(presets).map(([name, words]) => new Option(`${name}: ${words}`, name)));
  input.oninput = () => replaced.forEach((each) => (each.node.hidden = each.input.disabled = Boolean(input.value)));
  return { node: labelled("preset", input), input, word: () => input.value && spelled(input.value, { choices: [] }) };
}

function controlsFor({ fields, presets }) {
  const controls = fields.map((field, index) => ({ field, ...(field.switch === null ? textControl : switchControl)(field, index) }));
  const positional = controls.filter(({ field }) => !field.key);
  if (Object.keys(presets).length) controls.splice(1, 0, presetControl(presets, positional.slice(1)));
  return controls;
}

function formFor(grammar, target, submit) {
  const controls = controlsFor(grammar);
  const command = () => [grammar.verb, ...controls.map((each) => !each.input.disabled && each.word())].filter(Boolean).join(" ");
  const preview = h("code", { class: "preview" });
  const node = form(() => submit(command()),
    h("div", { class: "fields" }, controls.map((each) => each.node)),
    grammar.examples.length > 0 && h("p", { class: "quiet" }, "As in ", h("code", {}, grammar.examples[0])),
    alertLine(),
    h("div", { class: "row" }, h("button", { class: "primary" }, capitalized(grammar.verb)), preview));
  const named = target && controls.find(({ field }) => field?.names && !field.key);
  if (named) named.input.value = target;
  (controls.find((each) => each !== named) ?? named)?.input.setAttribute("autofocus", "");
  node.oninput = () => (preview.textContent = command());
  node.oninput();
  return node;
}

export async function openHit(target) {
  const grammars = await Promise.all(table.form_verbs.map((verb) => get("form", { verb }))).catch((problem) => notify(problem.message));
  if (!grammars) return;
  const body = h("div");
  const choose = () => redraw(body, formFor(grammars[verbs.selectedIndex], target, (command) => playFrom(node, command)));
  const several = grammars.length > 1;
  const verbs = select(grammars.map(({ verb, summary }) => `${verb}: ${summary}`), null, { onchange: choose, autofocus: several });
  choose();
  const node = dialog(hitLabel(), h("div", { class: "outcome" }, several && labelled("command", verbs), body));
}
