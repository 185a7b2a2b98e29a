// Two branches side by side: how each ends, and the entries that differ.

import { h } from "./dom.js";

const MOST_ROWS = 200;
const MOST_EVENTS = 10;

const grid = (headings, rows) =>
  h("table", { class: "sides" },
    h("thead", {}, h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));

const more = (count, what) => count > 0 && h("p", { class: "quiet" }, `And ${count.toLocaleString("en")} more ${what}.`);

function side(told) {
  if (!told) return h("span", { class: "quiet" }, "no such entry");
  return [
    h("code", {}, h("strong", {}, `${told.entry}. ${told.undone ? "(undone) " : ""}${told.command}`)),
    told.events.slice(0, MOST_EVENTS).map((text) => h("p", {}, text)),
    more(told.events.length - MOST_EVENTS, "events"),
  ];
}

export function sideBySide({ a, b, shared, values, changes, more: cut }) {
  const endings = values.slice(0, MOST_ROWS).map((value) => [`${value.who} ${value.key}`, value.a, value.b]);
  return [
    values.length ? grid(["At the end", a, b], endings) : h("p", {}, "Both end with the same sheets."),
    more(values.length - MOST_ROWS, "values"),
    changes.length > 0 && grid([`${a}, after entry ${shared}`, b], changes.map((change) => [side(change.a), side(change.b)])),
    cut && h("p", { class: "quiet" }, "More entries differ; “afflict diff” lists them all."),
  ];
}
