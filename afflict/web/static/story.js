// The timeline, and the story of the entries around its handle.

import { openAmend } from "./amend.js";
import { coalesced } from "./api.js";
import { openBranch } from "./branches.js";
import { button, byId, h, lines, redraw } from "./dom.js";
import { look, lookAt, looking, notify, onTable, shownEntry, table } from "./store.js";
import { toldEntries } from "./told.js";

const BEFORE = 24;
const AFTER = 6;
const scrub = byId("scrub");
const story = byId("story");
let drawn = null;

function undone({ entry, restores }) {
  const known = entry >= table.standing.at(-1)[0];
  return known && !restores && !table.standing.some(([first, last]) => first <= entry && entry <= last);
}

function draw(told, shown) {
  const { entry } = told;
  const marks = [entry > shown && "later", undone(told) && "undone"];
  const action = (text, open) =>
    button(text, () => open(told), { class: "small", "aria-label": `${text} at entry ${entry}`, "data-focus": `${text} ${entry}` });
  return h("li", { class: marks.filter(Boolean).join(" "), "aria-current": entry === shown && "true", "data-entry": entry },
    h("div", { class: "heading" },
      button([h("span", { class: "number" }, entry), h("code", {}, told.command)], () => lookAt(entry), {
        class: "plain", title: `${told.author}, ${new Date(told.written).toLocaleString()}`, "data-focus": `entry ${entry}`,
      }),
      h("span", { class: "actions gm" }, entry > 1 && action("Amend", openAmend), action("Branch", openBranch))),
    lines(told.lines.slice(1).filter((line) => line.style !== "due").map((line) => ({ ...line, depth: line.depth - 1 }))));
}

const tell = coalesced(async () => {
  const shown = shownEntry();
  const first = Math.max(shown - BEFORE, 1);
  const wanted = JSON.stringify([table.branch, table.head, shown]);
  if (wanted === drawn) return; // Someone may have scrolled back, and be reading.
  const entries = await toldEntries(first, Math.min(shown + AFTER, table.head));
  const earlier = first > 1 && h("li", {}, button("Earlier…", () => lookAt(first - 1), { class: "plain earlier" }));
  redraw(story, earlier, entries.map((told) => draw(told, shown)));
  drawn = wanted;
  scrollToCurrent();
});

function scrollToCurrent() {
  const current = story.querySelector("[aria-current]");
  if (!current) return;
  const below = looking.at === null ? 0 : story.clientHeight / 4;
  story.scrollTop = current.offsetTop + Math.min(current.offsetHeight + below - story.clientHeight, 0);
}

new ResizeObserver(scrollToCurrent).observe(story);

function showPosition(entry) {
  byId("position").textContent = `entry ${entry.toLocaleString("en")} of ${table.head.toLocaleString("en")}`;
}

onTable(() => {
  scrub.max = table.head;
  scrub.value = shownEntry();
  showPosition(shownEntry());
  byId("now").disabled = looking.at === null;
  tell().catch((problem) => notify(problem.message));
});

scrub.oninput = () => {
  showPosition(scrub.valueAsNumber);
  lookAt(scrub.valueAsNumber);
};
byId("now").onclick = () => look({ at: null });
