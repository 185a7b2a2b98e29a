// A card for each character.

import { startTyping } from "./command.js";
import { button, byId, h, redraw, reveal } from "./dom.js";
import { hitLabel, openHit } from "./hit.js";
import { play } from "./play.js";
import { chosenCard, look, looking, notify, onTable } from "./store.js";
import { showWhy } from "./why.js";

const opened = new Set();
let lastTurn = null;
const spaced = (key) => key.replace(/[._]/g, " ");
const percent = (value, most) => `${Math.min(100, (100 * value) / most)}%`;

const explained = (card, key, content, kind) =>
  button(content, () => showWhy(card.name, key), {
    class: `why ${kind}`, title: `Why? ${card.name}'s ${key}`, "data-focus": `${kind} ${key} ${card.name}`,
  });

/** A remedy that cannot be played as it stands goes to the command box, to be finished. */
function apply({ remedy, unfinished }) {
  if (unfinished) return startTyping(remedy);
  play(remedy, (message) => {
    notify(message);
    startTyping(`${remedy} `);
  });
}

function remedy(badge) {
  if (!badge?.remedy) return null;
  return button(`${badge.remedy.split(" ")[0]}${badge.unfinished ? "…" : ""}`, () => apply(badge), {
    class: "remedy gm", title: badge.remedy, "aria-label": badge.remedy, "data-focus": badge.remedy, disabled: looking.at !== null,
  });
}

function bar(card, { key, label, value, most, thresholds, tone }) {
  const badge = card.badges.find((each) => each.key === key);
  const track = h("div", { class: "track", role: "meter", "aria-label": label, "aria-valuenow": value, "aria-valuemax": Math.max(most, value) },
    h("div", { class: `fill ${tone}`, style: { width: percent(value, most) } }),
    thresholds.map(([name, level]) => h("i", { title: `${name}: ${level}`, style: { left: percent(level, most) } })));
  return h("div", { class: "bar" }, explained(card, key, badge?.text ?? `${label} ${value}`, "reading"), remedy(badge), track);
}

function sheet(card) {
  const ontoggle = ({ target }) => (target.open ? opened.add(card.name) : opened.delete(card.name));
  return h("details", { open: opened.has(card.name), ontoggle },
    h("summary", { "data-focus": `sheet ${card.name}` }, "Sheet"),
    h("dl", {}, card.facts.map(({ key, value }) =>
      [h("dt", {}, spaced(key)), h("dd", {}, explained(card, key, value, "fact"))])));
}

function draw(card, table) {
  const told = (key) => card.badges.some((badge) => badge.key === key);
  const bars = card.bars.filter((each) => each.value || told(each.key));
  const badges = card.badges.filter((badge) => !bars.some((each) => each.key === badge.key));
  const acting = card.name === table.turn;
  const marks = { acting, chosen: card === chosenCard(), out: card.badges.some((badge) => badge.grave) };
  const classes = Object.keys(marks).filter((mark) => marks[mark]);
  return h("article", { class: ["card", ...classes].join(" "), "aria-label": card.name, "data-fallback": `name ${card.name}` },
    h("div", { class: "title" },
      h("div", { class: "who" },
        h("h2", {}, button(card.name, () => look({ chosen: card.name }), {
          class: "plain", title: "Show their chart and forecast", "data-focus": `name ${card.name}`,
        })),
        acting && h("span", { class: "tag" }, "their turn"),
        card.hidden && h("span", { class: "tag secret" }, "hidden")),
      hitLabel() && button(hitLabel(), () => openHit(card.word), {
        class: "gm small", "aria-label": `${hitLabel()} ${card.name}`, "data-focus": `hit ${card.name}`, disabled: looking.at !== null,
      })),
    bars.map((each) => bar(card, each)),
    badges.length > 0 && h("ul", { class: "badges" }, badges.map((badge) =>
      h("li", { class: badge.grave ? "grave" : badge.remedy && "curable" },
        explained(card, badge.key, badge.text, "badge"), remedy(badge)))),
    card.due.length > 0 && h("ul", { class: "due", "aria-label": "Next" }, card.due.map((due) => h("li", {}, due))),
    h("footer", {},
      card.facts.filter((fact) => fact.featured).map(({ key, value }) =>
        h("p", { class: "gear" }, `${spaced(key)}: `, explained(card, key, value, "featured"))),
      sheet(card)));
}

function nobody(table) {
  if (looking.find) return "Nobody has such a name.";
  return table.player || looking.at ? "Nobody is in play." : "Nobody is in play yet. Type “help add” to see how to begin.";
}

onTable((table) => {
  const first = looking.page * table.page_size;
  const last = first + table.cards.length;
  byId("finder").hidden = table.matching <= 12 && !looking.find;
  byId("found").textContent = last ? `${first + 1}–${last} of ${table.matching.toLocaleString("en")}` : "";
  byId("page-back").disabled = !first;
  byId("page-on").disabled = last >= table.matching;
  redraw(byId("cards"), last ? table.cards.map((card) => draw(card, table)) : h("p", { class: "empty" }, nobody(table)));
  if (table.turn !== lastTurn) reveal(byId("cast"), byId("cards").querySelector(".acting"));
  lastTurn = table.turn;
});

byId("find").oninput = ({ target }) => look({ find: target.value, page: 0 });
byId("page-back").onclick = () => look({ page: Math.max(looking.page - 1, 0) });
byId("page-on").onclick = () => look({ page: looking.page + 1 });
