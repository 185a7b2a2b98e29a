// The whole page: the fight first, and the tools a step behind it.

import { h } from "./core/dom.js";
import { lookThrough } from "./core/live.js";
import { shownTable } from "./core/reads.js";
import { notify, state, update } from "./core/store.js";
import { button, capitalized, quiet } from "./core/widgets.js";
import { cards } from "./play/cards.js";
import { commandBox } from "./play/command.js";
import { dock } from "./play/dock.js";
import { lockedPage, newCampaign } from "./play/welcome.js";
import { chartPanel } from "./tools/chart.js";
import { mapPanel } from "./tools/map.js";
import { morePanel } from "./tools/more.js";
import { oddsPanel } from "./tools/odds.js";
import { storyPanel } from "./tools/story.js";

const PANELS = { story: storyPanel, map: mapPanel, chart: chartPanel, odds: oddsPanel, more: morePanel };
const LINK = { connecting: "connecting", live: "live", lost: "not live" };

function header(table) {
  const reader = table.seat ?? (table.player ? "Players" : table.branch);
  return h("header", {},
    h("h1", {}, h("img", { src: "static/icon.svg", alt: "afflict", width: 22, height: 22 })),
    h("p", { id: "clock" }, table.round ? [h("strong", {}, `Round ${table.round}`), ` ${table.daytime}`] : h("strong", {}, table.daytime)),
    h("p", { id: "reader" }, state.wide && `${table.ruleset} · `, reader),
    h("span", { id: "link", class: state.link, role: "status" }, LINK[state.link]));
}

const banner = (kind, text, ...actions) =>
  h("div", { key: kind, class: `banner ${kind}`, role: "alert" }, h("p", {}, text), actions);

function banners() {
  const { link, fault, sending, eyes, at, live } = state;
  return h("div", { id: "banners" },
    link === "lost" && banner("lost", fault ?? "The server cannot be reached, so this may be out of date. Trying again…"),
    sending?.late && banner("late", "Not confirmed yet. It is being sent again, and will be played only once.",
      button("Stop", () => update({ abandoned: true }, sending))),
    eyes && banner("eyes", `You see what ${eyes.seat ? `${eyes.seat} sees` : "the players see"}.`,
      button("Back to the GM's view", () => lookThrough(null))),
    at !== null && live && banner("past", `This is the table after entry ${at} of ${live.head}.`, button("Now", () => update({ at: null }))));
}

/** It floats over the page, so that no card moves under a finger when it comes or goes. */
const notice = ({ notice: told }) =>
  told && h("div", { id: "notice" }, banner(told.kind, capitalized(told.text), button("×", () => notify(null), { class: "plain", "aria-label": "Dismiss" })));

function tabs(names, current) {
  const onkeydown = ({ key, currentTarget }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const index = (names.indexOf(current) + step + names.length) % names.length;
    update({ tab: names[index] });
    currentTarget.children[index].focus();
  };
  return h("nav", { id: "tabs", role: "tablist", onkeydown }, names.map((name) =>
    button(name, () => update({ tab: name }), { key: name, role: "tab", "aria-selected": String(name === current), tabindex: name === current ? 0 : -1 })));
}

function atTheTable() {
  const { table, stale } = shownTable();
  const names = [!state.wide && "table", ...Object.keys(PANELS)].filter((name) => name && (name !== "map" || table.ground));
  const tab = names.includes(state.tab) ? state.tab : names[0];
  const playing = state.wide || tab === "table";
  return h("div", { id: "app", class: [state.link !== "live" && "stale", state.at !== null && "past"] },
    header(table),
    banners(),
    playing && commandBox(),
    playing && h("main", { id: "table", "aria-busy": String(stale) }, cards(table)),
    tab !== "table" && h("section", { key: tab, id: "panel", class: tab, role: "tabpanel", "aria-label": tab }, PANELS[tab](table)),
    notice(state),
    dock(playing),
    tabs(names, tab));
}

export function page() {
  if (state.link === "locked") return lockedPage();
  if (state.live) return [atTheTable(), state.dialog?.view(state.dialog)];
  return [banners(), notice(state), state.rulesets ? newCampaign() : h("main", { class: "welcome" }, quiet("Opening the campaign…"))];
}
