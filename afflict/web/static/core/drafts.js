// Dice that are typed and not yet sent. They outlast a refusal, an outage, a restart and a reload,
// because they are kept by the roll that they are for, and not by the id of its question.

import { state, update } from "./store.js";

const keyOf = ({ command, given, roll }) => JSON.stringify([command, given.length, roll?.label, roll?.who]);
const save = () => sessionStorage.setItem("dice", JSON.stringify(state.dice));

/** `pools` has the text of each of the roll's pools, and `whole` is an answer to all of it. */
export const draftOf = (question) => (state.dice[keyOf(question)] ??= { pools: question.roll?.pools.map(() => "") ?? [], whole: "" });

export function type(draft, changes) {
  update({ ...changes, problem: null }, draft);
  save();
}

export function spend(question) {
  delete state.dice[keyOf(question)];
  save();
}

/** Drop the drafts of commands that no longer wait. */
export function forgetDice(questions) {
  const commands = questions.map((question) => question.command);
  for (const key of Object.keys(state.dice)) if (!commands.includes(JSON.parse(key)[0])) delete state.dice[key];
  save();
}
