// A card for each character, in the order of combat.

import { h } from "../core/dom.js";
import { may, state, update } from "../core/store.js";
import { broughtIntoView, button, textBox } from "../core/widgets.js";
import { play } from "../core/writes.js";
import { aiming, target } from "./aim.js";
import { openCharacter } from "./character.js";
import { badges, bars, tags } from "./condition.js";
import { emptyTable } from "./welcome.js";

const FEW_ENOUGH_TO_SCAN = 16;
const MOST_DUE = 2;
const FEW_ENOUGH_FOR_ALL_THAT_IS_DUE = 8;

/** Initiative numbers where the fight has them, and else places in the order, but never a mix. */
function rank(who, { cards: all, order, page_size: most }) {
  if (all.some((each) => each.initiative !== null)) return h("span", { class: "initiative", title: "Initiative" }, who.initiative);
  return order.length < most && h("span", { class: "initiative", title: "Place in the order" }, `#${order.indexOf(who.name) + 1}`);
}

function card(who, table) {
  const aim = aiming();
  const acting = who.name === table.turn;
  const more = who.due.length - MOST_DUE;
  const press = () => (aim ? target(who.word) : openCharacter(who.name));
  return h("article", {
    key: who.name,
    class: ["card", acting && "acting", who.out && "out", who.hidden && "unseen", aim?.targets.includes(who.word) && "targeted"],
    "aria-label": who.name,
    "aria-current": acting && "step",
  },
  h("div", { class: "title" },
    h("div", {}, h("h2", {}, button(who.name, press, { class: "name plain" })), tags(who)),
    who.fighting && rank(who, table)),
  bars(who), badges(who, { remedies: !aim }),
  who.due.length > 0 && h("ul", { class: "due" },
    who.due.slice(0, MOST_DUE).map((due) => h("li", {}, due)),
    more > 0 && h("li", { class: "more" }, button(`and ${more} more`, press, { class: "plain" }))),
  acting && broughtIntoView(table.round));
}

function finder(table) {
  const first = state.page * table.page_size;
  const last = first + table.cards.length;
  return h("div", { id: "finder" },
    textBox(state, "find", {
      type: "search", "aria-label": "Find a character", placeholder: "Find a character",
      oninput: ({ target: { value } }) => update({ find: value, page: 0 }),
    }),
    h("span", { class: "quiet" }, last ? `${first + 1}–${last} of ${table.matching.toLocaleString("en")}` : "Nobody"),
    button("‹", () => update({ page: state.page - 1 }), { "aria-label": "Earlier cards", disabled: !first, "data-repeats": true }),
    button("›", () => update({ page: state.page + 1 }), { "aria-label": "More cards", disabled: last >= table.matching, "data-repeats": true }));
}

const heading = (title) => title && h("h3", { key: title }, title);

const reminder = ({ text, when, remedy }) =>
  h("li", { key: text }, h("span", {}, h("strong", {}, text), ` ${when}`),
    may("unremind") && button("Done", () => play(remedy), { class: "small", "aria-label": remedy }));

export function cards(table) {
  if (!table.matching && !table.benched.length && !state.find) return emptyTable();
  const title = (who) => (table.round ? !who.fighting && "Not in the fight" : who.group ?? (table.groups.length > 0 && "Others"));
  const inOrder = table.round ? table.cards : table.cards.toSorted((a, b) => !a.group - !b.group);
  const packed = table.round && (!state.wide || table.cards.length > FEW_ENOUGH_FOR_ALL_THAT_IS_DUE);
  return [
    (table.matching > FEW_ENOUGH_TO_SCAN || state.find) && finder(table),
    h("div", { id: "cards", class: [aiming() && "aiming", packed && "packed"] },
      [...Map.groupBy(inOrder, title)].map(([text, members]) => [heading(text), members.map((who) => card(who, table))])),
    table.reminders.length > 0 && h("section", { class: "aside", "aria-label": "Reminders" }, heading("Reminders"), h("ul", {}, table.reminders.map(reminder))),
    table.benched.length > 0 && h("section", { class: "aside", "aria-label": "On the bench" }, heading("On the bench"),
      h("div", { class: "row" }, table.benched.map((name) => button(name, () => openCharacter(name), { class: "chip" })))),
  ];
}
