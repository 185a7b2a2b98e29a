// How someone stands: what their card and their sheet both show.

import { h } from "../core/dom.js";
import { may, state, update } from "../core/store.js";
import { button } from "../core/widgets.js";
import { complain, write } from "../core/writes.js";

const percent = (value, most) => `${Math.min(100, (100 * value) / most)}%`;

/** What follows in brackets is set smaller, so that the name of the condition stands out. */
function worded(text) {
  const [, name, particulars] = text.match(/^(.+?) (\(.*\))$/s) ?? [];
  return name ? [name, " ", h("small", {}, particulars)] : text;
}

/** A remedy that cannot be played as it stands goes to the command box, to be finished. */
async function apply({ remedy, unfinished }) {
  const finish = (text) => {
    update({ text, focus: true }, state.box);
    update({ dialog: null, tab: state.wide ? state.tab : "table" });
  };
  if (unfinished) return finish(remedy);
  try {
    if ((await write("play", { line: remedy })).kind === "asking") update({ dialog: null });
  } catch (problem) {
    complain(problem);
    if (problem.error === "refused") finish(`${remedy} `);
  }
}

function remedyButton(badge) {
  if (!badge?.remedy || !may(badge.verb)) return null;
  return button(`${badge.verb}${badge.unfinished ? "…" : ""}`, () => apply(badge), { key: badge.remedy, class: "remedy", title: badge.remedy, "aria-label": badge.remedy });
}

export function tags({ hidden, secret: numbers, seat }) {
  const shown = [
    hidden && h("span", { class: "tag secret", title: "The players do not see them" }, "hidden"),
    numbers && h("span", { class: "tag secret", title: "The players do not see their numbers" }, "secret"),
    seat && h("span", { class: "tag", title: "Their player" }, seat),
  ];
  return shown.some(Boolean) && h("p", { class: "tags" }, shown);
}

const badgeOf = (who, bar) => who.badges.find((badge) => badge.key === bar.key);
const shownBars = (who) => who.bars.filter((bar) => bar.value || badgeOf(who, bar));

export const bars = (who) => shownBars(who).map((bar) => {
  const { key, label, value, most, thresholds, tone } = bar;
  const badge = badgeOf(who, bar);
  return h("div", { key, class: "bar" },
    h("span", { class: "reading" }, worded(badge?.text ?? `${label} ${value}`)), !state.aim && remedyButton(badge),
    h("div", { class: "track", role: "meter", "aria-label": label, "aria-valuenow": value, "aria-valuemax": Math.max(most, value) },
      h("div", { class: `fill ${tone}`, style: `scale: ${percent(value, most)} 1` }),
      thresholds.map(([name, level]) => h("i", { title: `${name}: ${level}`, style: `left: ${percent(level, most)}` }))));
});

export function badges(who, { remedies = true } = {}) {
  const onBars = shownBars(who).map((bar) => badgeOf(who, bar));
  const shown = who.badges.filter((badge) => !onBars.includes(badge));
  return shown.length > 0 && h("ul", { class: "badges" }, shown.map((badge) =>
    h("li", { key: badge.text, class: [badge.grave ? "grave" : badge.remedy && "curable", badge.key === "secret" && "secret"] },
      h("span", {}, worded(badge.text)), remedies && remedyButton(badge))));
}
