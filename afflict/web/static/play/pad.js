// Asking for the dice that were thrown at the table: the result in one tap, or face by face.

import { h } from "../core/dom.js";
import { draftOf, spend, type } from "../core/drafts.js";
import { isGm, notify, state, update } from "../core/store.js";
import { button, capitalized, form, quiet, textBox, warning } from "../core/widgets.js";
import { write } from "../core/writes.js";

const MOST_RESULT_KEYS = 14;
const MOST_FACE_KEYS = 20;
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

const faces = (text, sides) => text.match(sides < 10 ? /\d/g : /\d+/g) ?? [];

/** The pools that this page may fill, each with its place in the roll. */
const ownPools = ({ roll }) => roll?.pools.map((pool, index) => ({ ...pool, index })).filter((pool) => pool.yours) ?? [];

function typedFor(question) {
  const { whole, pools } = draftOf(question);
  if (whole.trim()) return [question.roll ? `=${whole.trim()}` : whole];
  return ownPools(question).map(({ index }) => pools[index]);
}

/** After going back, what was taken back is there to be corrected. */
function refill(text) {
  const [question] = state.rolls;
  if (!question?.roll || text.startsWith("=")) return;
  const parts = text.split(" vs ").map((part) => (/\d/.test(part) ? part.replaceAll(",", " ") : ""));
  type(draftOf(question), { pools: question.roll.pools.map((_, index) => parts[index] ?? "") });
}

async function answer(question, action, pools = typedFor(question)) {
  const draft = draftOf(question);
  try {
    const outcome = await write("rolls", { id: question.id, action, pools }, undefined, () => !state.rolls.includes(question));
    if (action === "back") refill(outcome.draft);
    else spend(question);
    if (outcome.kind !== "played" && action !== "back") notify(outcome.lines[0]?.text, "good");
  } catch (problem) {
    if (problem.error === "cancelled") notify(problem.message);
    else if (problem.error !== "busy") update({ problem: problem.message }, draft);
  }
}

/** The pool that the next face goes into. The GM's own dice come before a seat's. */
function filling(question) {
  const draft = draftOf(question);
  const short = ownPools(question).filter(({ index, size }) => faces(draft.pools[index], question.roll.sides).length < size);
  return short.find(({ index }) => index === draft.turn) ?? short.find(({ seat }) => !seat) ?? short[0];
}

function poolBox(question, { owner, size, seat, given, yours }, index) {
  const draft = draftOf(question);
  const { sides } = question.roll;
  const label = `${owner ?? "Dice"}: ${size}d${sides}`;
  if (!yours) return size > 0 && h("p", { key: index, class: "pool closed" }, h("span", {}, label), h("b", {}, given));
  const oninput = ({ target }) => {
    const text = target.value.trimStart();
    const grew = text.length > draft.pools[index].length;
    type(draft, { pools: draft.pools.with(index, text) });
    const full = /^[\d\s,]*$/.test(text) && faces(text, sides).length === size && (sides < 10 || text.endsWith(" "));
    if (grew && full) target.closest(".pool").nextElementSibling?.querySelector("input")?.focus();
  };
  return h("label", { key: index, class: ["pool", index === filling(question)?.index && "filling"] },
    h("span", {}, label, seat && isGm() && h("em", {}, ` waiting for ${seat}`)),
    textBox(draft.pools, index, {
      oninput, onfocus: () => update({ turn: index }, draft), "aria-label": label,
      inputmode: sides > MOST_FACE_KEYS ? "decimal" : "none", placeholder: "· ".repeat(Math.min(size, 12)),
    }));
}

function faceKeys(question) {
  const draft = draftOf(question);
  const { sides } = question.roll;
  const change = (pool, edit) => pool && type(draft, { pools: draft.pools.with(pool.index, edit(faces(draft.pools[pool.index], sides)).join(" ")) });
  const erase = () => change(ownPools(question).findLast(({ index }) => draft.pools[index]), (given) => given.slice(0, -1));
  const pips = (face) => h("svg", { viewBox: "0 0 40 40", "aria-hidden": "true" },
    PIPS[face].map((spot) => h("circle", { cx: 10 + 10 * (spot % 3), cy: 10 + 10 * Math.floor(spot / 3), r: 3.6 })));
  // One die is a whole roll, so its face is sent at once, as a result is.
  const single = question.roll.pools.length === 1 && question.roll.pools[0].size === 1;
  const give = (face) => (single ? answer(question, "give", [String(face)]) : change(filling(question), (given) => [...given, face]));
  const key = (face) => button(sides === 6 ? pips(face) : face, () => give(face), { "aria-label": `Face ${face}`, "data-repeats": !single });
  return h("div", { class: "faces" }, Array.from({ length: sides }, (_, index) => key(index + 1)),
    button("⌫", erase, { "aria-label": "Erase a face", "data-repeats": true }));
}

/** A result takes the place of faces, so it waits until none are typed. */
const hasFaces = (question) => draftOf(question).pools.some(Boolean);

function resultKeys(question) {
  const { results: [low, high], pools } = question.roll;
  const key = (result) =>
    button(result, () => answer(question, "give", [`=${result}`]), { disabled: hasFaces(question), "aria-label": `Result ${result}` });
  return h("div", { class: "results" },
    h("span", { class: "quiet" }, `Tap the ${pools.length > 1 ? "successes" : "total"}, or give the faces`),
    Array.from({ length: high - low + 1 }, (_, index) => key(low + index)));
}

function totalBox(question) {
  const draft = draftOf(question);
  const [low, high] = question.roll.results;
  return h("label", { class: "pool" }, h("span", {}, "or the total"),
    textBox(draft, "whole", {
      oninput: ({ target }) => type(draft, { whole: target.value }), disabled: hasFaces(question),
      "aria-label": "Total", inputmode: low < 0 ? "text" : "numeric", placeholder: `${low} to ${high}`,
    }));
}

function controls(question) {
  const { roll, conflicts } = question;
  const draft = draftOf(question);
  if (!roll) return conflicts.length > 0 && textBox(draft, "whole", { "aria-label": "Answer", placeholder: conflicts[0].choices.join(", ") });
  const few = roll.results && roll.results[1] - roll.results[0] < MOST_RESULT_KEYS;
  return [
    roll.meanings.length > 0 && quiet(roll.meanings.map((meaning, index) => `${index + 1}: ${meaning}`).join(", ")),
    few && resultKeys(question),
    h("div", { class: "pools" }, roll.pools.map((pool, index) => poolBox(question, pool, index)), roll.results && !few && totalBox(question)),
    roll.sides <= MOST_FACE_KEYS && !draft.whole && faceKeys(question),
  ];
}

function entry(question) {
  const typed = typedFor(question).some(Boolean);
  const earlier = question.given.length > 0 || question.roll?.pools.some((pool) => pool.given && pool.size);
  return form(() => typed && answer(question, "give"),
    controls(question),
    warning(draftOf(question).problem),
    h("div", { class: "actions" },
      isGm() && earlier && button("Back", () => answer(question, "back"), { "aria-label": "Back one roll" }),
      button("Auto", () => answer(question, "auto"), { title: "Roll whichever dice are not typed" }),
      !question.conflicts.length && button("Auto for the rest", () => answer(question, "auto rest")),
      h("button", { class: "primary", disabled: !typed }, "Send")));
}

export function pad(question, others) {
  const { prompt, command, given, yours } = question;
  const answers = !state.eyes;
  return h("div", { id: "pad", role: "group", "aria-label": "Dice" },
    h("div", { class: "heading" },
      h("div", {}, h("p", { class: "prompt", role: "status" }, h("strong", {}, capitalized(prompt))),
        command && quiet(h("code", {}, command), given.length > 0 && ` · so\u00a0far\u00a0${given.join("; ")}`, others > 0 && ` · ${others} more waiting`)),
      answers && command && button("Cancel", () => answer(question, "cancel"), { class: "small", title: "Give up the command and its dice" })),
    answers && yours ? entry(question) : warning(draftOf(question).problem));
}
