// Asking for the dice that were thrown at the table, one roll at a time.

import { button, dialog, form, h, labelled, textBox } from "./dom.js";

/** `652`, `6 5 2` and `6,5,2` are one pool. An empty box leaves its pool to the seed. */
function pool(typed, size, sides) {
  const text = typed.trim();
  if (!text) return size ? "auto" : "none";
  return sides < 10 && /^\d+$/.test(text) ? [...text].join(",") : text;
}

/**
 * Gives the roll as the language writes it and as it was typed, or null if the GM backs out.
 * `retry` is an earlier answer that did not go through, with a `message` that says why.
 */
export function askForRoll({ prompt, pools, sides }, retry) {
  const names = { 1: ["Roll"], 2: ["Attack", "Defense"] }[pools.length] ?? pools.map((_, index) => `Pool ${index + 1}`);
  const boxes = pools.map((size, index) =>
    textBox({ inputmode: "decimal", placeholder: size ? "auto" : "none", disabled: !size, value: retry?.typed[index] }));
  boxes.forEach((box, index) => (box.onkeydown = (event) => {
    const next = boxes.slice(index + 1).find((later) => !later.disabled && !later.value.trim());
    if (event.key !== "Enter" || !next) return;
    event.preventDefault();
    next.focus();
  }));
  return new Promise((resolve) => {
    const answer = (text) => {
      resolve({ text, typed: boxes.map((box) => box.value) });
      node.close();
    };
    const submit = () => answer(boxes.map((box, index) => pool(box.value, pools[index], sides)).join(" vs "));
    const node = dialog(prompt, form(submit,
      h("div", { class: "fields dice" }, boxes.map((box, index) => labelled(`${names[index]}: ${pools[index]}d${sides}`, box))),
      h("p", { class: retry ? "problem" : "quiet", role: "alert" },
        retry?.message ?? "Type the faces, as in 6 5 2, then Enter. An empty box is rolled for you."),
      h("div", { class: "row" },
        h("button", { class: "primary" }, "Use these"),
        button("Auto", () => answer("auto")),
        button("Auto for the rest", () => answer("auto rest")))));
    node.addEventListener("close", () => resolve(null));
  });
}
