// A form for any command. Its fields come from the ruleset's own grammar.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { closeDialog, openDialog, update } from "../core/store.js";
import { attempt, button, capitalized, checkBox, form, labelled, loaded, modal, quiet, row, select, textBox, toggle, withCode } from "../core/widgets.js";
import { write } from "../core/writes.js";

const MOST_CHIPS = 24;
const MOST_OPTIONS_IN_SIGHT = 5;

const quoted = (text) => (/^".*"$|^[^\s"“”=,#]*$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`);
const items = (text) => (text.match(/(?:"[^"]*"?|[^,"])+/g) ?? []).map((item) => item.trim()).filter(Boolean);

/** What was typed in a field, with the quotes that it needs in a command. */
function spelled(typed, field) {
  const text = typed.trim();
  if (field.spaces) return text;
  return field.several ? items(text).map(quoted).join(",") : quoted(text);
}

function words(field, values) {
  const value = values[field.name];
  if (field.rows) {
    return (value ?? []).filter((each) => each.value.trim())
      .map((each) => `${each.row.trim() ? quoted(`${field.key}.${each.row.trim()}`) : field.key}=${spelled(each.value, field)}`);
  }
  if (field.switch !== null) return value !== undefined && value !== field.switch ? [`${field.key}=${value ? "yes" : "no"}`] : [];
  return value?.trim() ? [`${field.key ? `${field.key}=` : ""}${spelled(value, field)}`] : [];
}

const YES_OR_NO = "yes|no";

/** A hint in capitals names a kind of value, and one with digits shows how it is written. */
function hint({ hint: label }) {
  if (label === "N") return "a number";
  return (/\d/.test(label) ? label : label.toLowerCase()).replaceAll("|", " or ");
}

const suggestions = (id, choices) => choices.length > 0 && h("datalist", { id }, choices.map((value) => h("option", { value })));

function nameChips(field, values) {
  const chosen = items(values[field.name] ?? "").map(quoted);
  const pick = (word) => {
    const others = field.several ? chosen.filter((each) => each !== word) : [];
    update({ [field.name]: (chosen.includes(word) ? others : [...others, word]).join(",") }, values);
  };
  return h("fieldset", { key: field.name, class: "whole" }, h("legend", {}, field.name),
    row(field.choices.map((word) => toggle(word.replace(/^"|"$/g, ""), chosen.includes(word), () => pick(word), { key: word }))));
}

/** A table of the sheet, such as someone's attacks. There is always an empty row to fill. */
function rowFields(field, values) {
  const rows = (values[field.name] ??= []);
  const [exampleRow, exampleValue] = field.example?.map((each) => `e.g. ${each}`) ?? [field.rows, hint(field)];
  if (!rows.length || rows.at(-1).value) rows.push({ row: "", value: "" });
  return h("fieldset", { key: field.name, class: "whole" }, h("legend", {}, field.name),
    rows.map((each, index) => h("div", { key: index, class: "pair" },
      field.bare_row && !index
        ? h("span", { class: "quiet" }, `any ${field.rows}`)
        : textBox(each, "row", { "aria-label": `${field.name}: ${field.rows}`, placeholder: exampleRow }),
      textBox(each, "value", { "aria-label": `${field.name}: value`, placeholder: exampleValue }))),
    h("small", {}, withCode(field.note)));
}

function control(field, values) {
  if (field.rows) return rowFields(field, values);
  if (field.switch !== null) {
    values[field.name] ??= field.switch;
    return checkBox(field.name, values, field.name);
  }
  if (field.hint === YES_OR_NO) return labelled(field.name, select(values, field.name, [["", ""], ["yes", "yes"], ["no", "no"]]));
  if (field.names && !field.key && field.choices.length && field.choices.length <= MOST_CHIPS) return nameChips(field, values);
  const id = `choices-${field.name.replaceAll(" ", "-")}`;
  const box = textBox(values, field.name, { list: field.choices.length > 0 && id, required: field.required, placeholder: hint(field), title: field.note });
  return [labelled(field.required ? `${field.name} *` : field.name, box), suggestions(id, field.choices)];
}

/** A table takes a whole row, and would leave gaps among the other fields. */
const tablesLast = (fields) => fields.toSorted((a, b) => Boolean(a.rows) - Boolean(b.rows));

function fieldsOf(dialog, grammar) {
  const { values, given } = dialog;
  const subject = grammar.fields.find((field) => field.names && !field.key);
  if (subject && given.subject) values[subject.name] ??= given.subject;
  // A preset stands in for the words after the first.
  const fields = grammar.fields.filter((field, index) => !values.preset || field.key || !index)
    .map((field) => (values.preset && field.key ? { ...field, required: false } : field));
  const options = fields.filter((field) => field.key && !field.required && !field.common && !(field.name in given));
  const tucked = options.length > MOST_OPTIONS_IN_SIGHT ? options : [];
  const presets = Object.entries(grammar.presets).map(([name, text]) => [name, `${name}: ${text}`]);
  const grid = (some, ...more) => h("div", { class: "fields" }, tablesLast(some).map((field) => control(field, values)), more);
  const [first = [], ...rest] = fields.map((field) => words(field, values));
  return {
    line: [grammar.verb, ...first, ...(values.preset ? [quoted(values.preset)] : []), ...rest.flat()].join(" "),
    controls: [
      grid(fields.filter((field) => !tucked.includes(field)), presets.length > 0 && labelled("preset", select(values, "preset", [["", "none"], ...presets]))),
      tucked.length > 0 && h("details", {}, h("summary", {}, "More"), grid(tucked)),
    ],
  };
}

function commandForm(dialog) {
  const draw = (grammar) => {
    const { line, controls } = fieldsOf(dialog, grammar);
    const send = (again) => attempt(dialog, async () => {
      const { kind } = await write("play", { line });
      if (again && kind === "played") update({ values: { ...dialog.given, group: dialog.values.group }, done: line }, dialog);
      else closeDialog(dialog);
    });
    return form(() => send(false),
      quiet(withCode(`${grammar.summary}.`), grammar.examples.length > 0 && [" As in ", h("code", {}, grammar.examples[0])]),
      dialog.done && h("p", { class: "good", role: "status" }, "Played: ", h("code", {}, dialog.done)),
      controls,
      h("code", { class: "preview" }, line),
      h("div", { class: "actions" },
        grammar.verb === "add" && button("Add, and then another", () => send(true)),
        h("button", { class: "primary" }, capitalized(grammar.verb))));
  };
  return modal(dialog, capitalized(dialog.verb), loaded(read("form", { verb: dialog.verb }), (grammar) => grammar.verb === dialog.verb && draw(grammar)));
}

/** `given` fills fields by their names. Its `subject` is whoever the command is about. */
export const openForm = (verb, given = {}) => openDialog(commandForm, { verb, given, values: { ...given } });
