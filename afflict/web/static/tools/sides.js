// Two branches side by side: how each ends, and the entries that differ.

import { h } from "../core/dom.js";
import { quiet, spaced } from "../core/widgets.js";

const MOST_ROWS = 200;
const MOST_EVENTS = 10;

const grid = (headings, rows) =>
  h("table", { class: "sides" },
    h("thead", {}, h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));

/** The first `most` of a list, with the rest behind a line that opens. */
export function shortened(list, most, what, draw) {
  const rest = list.slice(most);
  return [draw(list.slice(0, most)), rest.length > 0 && h("details", {}, h("summary", {}, `And ${rest.length} more ${what}`), draw(rest))];
}

function side(told) {
  if (!told) return quiet("no such entry");
  return [
    h("code", {}, h("strong", {}, `${told.entry}. ${told.undone ? "(undone) " : ""}${told.command}`)),
    shortened(told.events, MOST_EVENTS, "events", (some) => some.map((text) => h("p", {}, text))),
  ];
}

export function sideBySide({ a, b, shared, values, changes, more }) {
  const endings = (some) => grid(["At the end", a, b], some.map((value) => [`${value.who} ${spaced(value.key)}`, value.a, value.b]));
  return [
    values.length ? shortened(values, MOST_ROWS, "values", endings) : h("p", {}, "Both end with the same sheets."),
    changes.length > 0 && grid([`${a}, after entry ${shared}`, b], changes.map((change) => [side(change.a), side(change.b)])),
    more && quiet("More entries differ. The report of the two branches, under More, has them all."),
  ];
}
