// One character's past as a chart, and what is coming for them if nobody acts.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { state, update } from "../core/store.js";
import { checkBox, form, lines, loaded, measured, row, section, select, textBox } from "../core/widgets.js";

// The default is bounded, so that the chart costs no more in a long campaign than in a short one.
const RANGES = [["30", "last 30 entries"], ["300", "last 300 entries"], ["3000", "last 3,000 entries"], ["Infinity", "everything"]];
const PIXELS_IN_AN_INCH = 92;

const inInches = (pixels, least) => Math.min(Math.max(pixels / PIXELS_IN_AN_INCH, least), 30);

const drawing = ({ svg }) =>
  h("div", { key: svg, created: (node) => node.append(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement) });

export function chartPanel(table) {
  const { chart, at } = state;
  const names = [...new Set([...table.cards.map((who) => who.name), state.chosen].filter(Boolean))];
  const name = state.chosen ?? table.cards.find((who) => who.bars.length)?.name ?? names[0];
  if (!name) return h("p", { class: "empty" }, "There is nobody to chart.");
  const last = at ?? state.live.head;
  const first = Math.max(last - Number(chart.range) + 1, 1);
  return [
    row(select(state, "chosen", names.map((each) => [each, each]), { value: name, "aria-label": "Whose chart" }),
      select(chart, "range", RANGES, { "aria-label": "How far back" })),
    measured("chart", ({ width }) => loaded(read("chart", { name, first, last, inches: inInches(width, 3), tall: 2.8 }), drawing)),
    section("Forecast",
      form(() => update({ over: chart.typed.trim() }, chart), row(
        textBox(chart, "typed", { "aria-label": "How far ahead", placeholder: "such as 3 days" }),
        h("button", {}, "Forecast"),
        checkBox("everyone", chart, "everyone"))),
      loaded(read("forecast", { name: chart.everyone ? null : name, at, over: chart.over }), (forecast) => lines(forecast.lines))),
  ];
}
