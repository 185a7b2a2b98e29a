// The chosen character's gauges over game time, up to the entry in view.

import { remembering } from "./api.js";
import { h, select } from "./dom.js";
import { chosenCard, revision, shownEntry } from "./store.js";

// The default is bounded, so that the chart costs no more in a long campaign than in a short one.
const RANGES = { "last 30 entries": 30, "last 300 entries": 300, "last 3,000 entries": 3000, everything: Infinity };
const PIXELS_IN_AN_INCH = 92;
const fetchChart = remembering("chart");

const inInches = (pixels, least) => Math.min(Math.max(pixels / PIXELS_IN_AN_INCH, least), 30);

export function chartPanel(update) {
  const title = h("h3");
  const range = select(Object.keys(RANGES), "last 300 entries", { "aria-label": "How far back", class: "small", onchange: update });
  async function draw(box) {
    const name = chosenCard()?.name;
    if (!name) return h("p", { class: "empty" }, "There is nobody to chart.");
    const last = shownEntry();
    const first = Math.max(last - RANGES[range.value] + 1, 1);
    const [inches, tall] = [inInches(box.offsetWidth, 3), inInches(box.offsetHeight - 2, 1)];
    const { svg } = await fetchChart({ name, first, last, inches, tall }, revision);
    title.textContent = name;
    return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  }
  return { controls: h("div", { class: "row caption" }, title, range), draw };
}
