// Exact odds, under the campaign's house rules.

import { remembering } from "./api.js";
import { button, form, h, lines, textBox } from "./dom.js";
import { revision } from "./store.js";

const EXAMPLES = ["poison 13 vs 3 hp=30", "poison vs 3 hp=30 fell=50%", "acid 3-10 vs 1-4", "disease 4 vs 3 days=14", "coat 12"];
const fetchOdds = remembering("odds");

export function oddsPanel(update) {
  const box = textBox({ "aria-label": "Question", placeholder: EXAMPLES[0], required: true });
  let question = "";
  const ask = (text) => {
    question = box.value = text;
    update();
  };
  async function draw() {
    if (!question) {
      return [h("p", { class: "quiet" }, "Ask about a hit and all that follows, or about coating a weapon:"),
        h("div", { class: "row" }, EXAMPLES.map((each) => button(each, () => ask(each), { class: "small mono" })))];
    }
    return h("div", { class: "mono" }, lines((await fetchOdds({ question }, revision)).lines));
  }
  return { controls: form(() => ask(box.value), h("div", { class: "row" }, box, h("button", {}, "Work it out"))), draw };
}
