// The timeline, and the story of the entries up to its handle.

import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { isGm, lookAt, openDialog, state, update } from "../core/store.js";
import { broughtIntoView, button, lines, loaded, modal, quiet, row, warning } from "../core/widgets.js";
import { openAmend } from "./amend.js";
import { openBranch } from "./branches.js";

const PAGE = 20;
const AFTER = 4;
const MOST_IN_VIEW = 200;

function detail(dialog) {
  const draw = ([told]) => told && [
    lines(told.lines),
    quiet(`${told.author && `${told.author}, `}${new Date(told.written).toLocaleString()}. Receipt `, h("code", {}, told.receipt), "."),
    row(
      button("See the table then", () => {
        lookAt(told.entry);
        update({ dialog: null, tab: state.wide ? state.tab : "table" });
      }),
      isGm() && [told.entry > 1 && button("Amend", () => openAmend(told)), button("Branch from here", () => openBranch(told.entry))]),
  ];
  return modal(dialog, `Entry ${dialog.entry}`, loaded(read("entries", { first: dialog.entry, last: dialog.entry, events: false }), draw));
}

const item = (told, shown, last) =>
  h("li", { key: told.entry, class: [told.entry > shown && "later", told.undone && "undone"], "aria-current": told.entry === shown && "true" },
    button([h("span", { class: "number" }, told.entry), h("code", {}, told.command)], () => openDialog(detail, { entry: told.entry }), {
      class: "heading plain", title: "Its dice, and what can be done with it",
    }),
    lines(told.lines),
    told.entry === state.at && broughtIntoView(last));

export function storyPanel() {
  const { at, earlier, live } = state;
  const shown = at ?? live.head;
  const first = Math.max(shown - PAGE * (earlier + 1) + 1, 1);
  // The latest entries come with the table. Any others are asked for.
  const { data, stale, problem } = at === null && !earlier
    ? { data: state.story?.entries, stale: state.story?.stamp !== live.stamp }
    : read("story", { first, last: Math.min(shown + AFTER, first + MOST_IN_VIEW - 1) });
  const further = () => (PAGE * (earlier + 2) + AFTER > MOST_IN_VIEW ? lookAt(first - 1) : update({ earlier: earlier + 1 }));
  return [
    h("div", { id: "timeline" },
      h("input", {
        type: "range", min: 1, max: live.head, value: String(shown), "aria-label": "Timeline",
        oninput: ({ target }) => lookAt(target.valueAsNumber),
      }),
      h("output", {}, `entry ${shown.toLocaleString("en")} of ${live.head.toLocaleString("en")}`)),
    warning(problem?.message),
    h("ol", { id: "story", tabindex: 0, "aria-label": "What happened, newest first", "aria-busy": String(stale) },
      data?.toReversed().map((told) => item(told, shown, data.at(-1).entry)),
      first > 1 && h("li", { key: "earlier" }, button("Earlier…", further, { class: "small" }))),
  ];
}
