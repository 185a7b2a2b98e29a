// An attack takes two taps: its own button, and then its target's card.

import { h } from "../core/dom.js";
import { state, update } from "../core/store.js";
import { button, row, toggle } from "../core/widgets.js";
import { play, seen } from "../core/writes.js";

/** The attack that waits for a target. It lapses when the table that it was chosen on has gone. */
export const aiming = () => (state.aim?.meant.stamp === state.live.stamp ? state.aim : null);

function strike(targets) {
  const { attack, meant } = state.aim;
  update({ aim: null });
  play(`${attack.verb} ${targets.join(",")} ${attack.words}`, meant);
}

export function target(word) {
  const { aim } = state;
  if (!aim.several) return strike([word]);
  update({ targets: aim.targets.includes(word) ? aim.targets.filter((each) => each !== word) : [...aim.targets, word] }, aim);
}

export function attackButton(attack) {
  const aim = () => update({ aim: { attack, meant: seen(), targets: [], several: false }, dialog: null, notice: null, tab: state.wide ? state.tab : "table" });
  return button([h("strong", {}, attack.name), h("small", {}, attack.detail)], aim, { key: attack.name, class: "attack" });
}

export const aimPrompt = (aim) => [
  h("p", { class: "prompt" }, h("strong", {}, aim.attack.name), aim.several ? ": tap each target." : ": tap the target's card."),
  state.live.groups.length > 0 && row(state.live.groups.map(({ name, word }) =>
    toggle(`all of ${name}`, aim.targets.includes(word), () => target(word), { key: word, "data-repeats": false }))),
  h("div", { class: "actions" },
    button("Cancel", () => update({ aim: null })),
    aim.several
      ? button("Attack", () => strike(aim.targets), { class: "primary", disabled: !aim.targets.length })
      : button("Several targets", () => update({ several: true }, aim))),
];
