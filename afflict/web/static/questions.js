// Words of the console that are no commands: the page answers them, or says where to look.

import { openPanel } from "./panels.js";
import { notify, table } from "./store.js";
import { showWhy } from "./why.js";

const unquoted = (text) => text.replace(/["“”]/g, "").trim();

/** The text before any `--option`, and the options, of which only the `known` may be there. */
function read(text, known) {
  const [plain, ...rest] = ` ${text}`.split(/\s--/);
  const options = Object.fromEntries(rest.map((each) => each.match(/^([^\s=]*)=?(.*)/).slice(1).map(unquoted)));
  return Object.keys(options).every((key) => known.includes(key)) && { ...options, plain: plain.trim() };
}

function why(text) {
  const asked = read(text, ["at", "all"]);
  const words = asked ? asked.plain.match(/(?:["“][^"”]*["”]|\S)+/g) ?? [] : [];
  if (words.length < 2) return false;
  const key = unquoted(words.pop());
  showWhy(unquoted(words.join(" ")), key, { at: asked.at, all: "all" in asked });
  return true;
}

function forecast(text) {
  const asked = read(text, ["over"]);
  if (asked) openPanel("Forecast").ask(unquoted(asked.plain), asked.over ?? "");
  return asked;
}

function odds(text) {
  const panel = openPanel("Odds");
  if (panel) panel.ask(text.replace(/--rule[\s=]+/g, "").replace(/--(\w+)[\s=]+/g, "$1="));
  else notify(`${table.ruleset} has no exact odds; “afflict simulate” estimates them.`);
  return true;
}

const ANSWERED = {
  why: [why, "Write why NAME KEY [--at MOMENT] [--all], or click a value on a card."],
  forecast: [forecast, "Write forecast [NAME] [--over DURATION]. It starts from the entry in view."],
  odds: [odds, "Write odds QUESTION. The Odds tab has examples."],
};

const IN_THE_TIMELINE = "The timeline tells every entry: drag it, or press [ and ].";
const ELSEWHERE = {
  amend: ["Point at an entry of the timeline, and press Amend."],
  branch: ["Point at an entry of the timeline, and press Branch.", "Branches"],
  branches: ["The Branches tab has the tree.", "Branches"],
  diff: ["Press Compare beside a branch.", "Branches"],
  export: ["Choose a format in the Export tab.", "Export"],
  log: [IN_THE_TIMELINE],
  replay: [IN_THE_TIMELINE],
  rules: ["“afflict rules” lists the rules in force, in a terminal. Here, “help rule” lists the settings and “rule KEY=VALUE” changes one."],
  show: ["The cards show everyone, and Sheet on a card has every key."],
  switch: ["Press Switch beside a branch.", "Branches"],
  verify: ["“afflict verify” checks the log, in a terminal."],
};

/** A ruleset's own command of the same name comes first. */
const among = (verbs, verb) => (Object.hasOwn(verbs, verb) && !table.verbs.includes(verb) ? verbs[verb] : []);

/** How to ask this on the page, if it is one of these words. */
export const advice = (verb) => among(ANSWERED, verb)[1] ?? among(ELSEWHERE, verb)[0];

export const questionOffers = (line) =>
  Object.keys(ANSWERED).filter((verb) => verb.startsWith(line.toLowerCase()) && !table.verbs.includes(verb))
    .map((verb) => ({ text: verb, start: 0, hint: advice(verb) }));

/** Answer a word that has `advice`. Gives false if the rest of the line needs correcting. */
export function answer(verb, rest) {
  const [respond] = among(ANSWERED, verb);
  const [, panel] = among(ELSEWHERE, verb);
  notify("");
  if (respond?.(rest)) return true;
  if (panel) openPanel(panel);
  notify(advice(verb), respond ? "problem" : "good");
  return !respond;
}
