// The form for a hit. Its fields come from the ruleset's own grammar.

import { get } from "./api.js";
import { alertLine, dialog, form, h, labelled, textBox } from "./dom.js";
import { playFrom } from "./play.js";
import { notify, table } from "./store.js";

export const hitLabel = () => table.attack_verb?.replace(/^./, (first) => first.toUpperCase());

function control(field, index) {
  if (field.switch) {
    const input = h("input", { type: "checkbox" });
    return { node: h("label", { class: "switch" }, input, field.name), input, word: () => input.checked && `${field.key}=yes` };
  }
  const list = `choices-${index}`;
  const input = textBox({ list: field.choices.length > 0 && list, required: field.required, placeholder: field.hint.toLowerCase() });
  const choices = h("datalist", { id: list }, field.choices.map((value) => h("option", { value })));
  const word = () => input.value.trim() && `${field.key ? `${field.key}=` : ""}${input.value.trim()}`;
  return { node: [labelled(field.required ? `${field.name} *` : field.name, input), choices], input, word };
}

export async function openHit(target) {
  const grammar = await get("form", { verb: table.attack_verb }).catch((problem) => notify(problem.message));
  if (!grammar) return;
  const controls = grammar.fields.map(control);
  const command = () => [grammar.verb, ...controls.map((each) => each.word())].filter(Boolean).join(" ");
  const preview = h("code", { class: "preview" });
  const node = dialog(hitLabel(), form(() => playFrom(node, command()),
    h("div", { class: "fields" }, controls.map((each) => each.node)),
    grammar.examples.length > 0 && h("p", { class: "quiet" }, "As in ", h("code", {}, grammar.examples[0])),
    alertLine(),
    h("div", { class: "row" }, h("button", { class: "primary" }, hitLabel()), preview)));
  node.oninput = () => (preview.textContent = command());
  if (target) {
    controls[0].input.value = target;
    controls[1]?.input.focus();
  }
  node.oninput();
}
