// Exact odds, under the campaign's house rules.

import { remembering } from "./api.js";
import { button, form, h, lines, textBox } from "./dom.js";
import { revision, table } from "./store.js";

const fetchOdds = remembering("odds");

export function oddsPanel(update) {
  const box = textBox({ "aria-label": "Question", required: true });
  let question = "";
  const ask = (text) => {
    question = box.value = text;
    update();
  };
  async function draw() {
    box.placeholder = table.odds_examples[0];
    if (!question) {
      return [h("p", { class: "quiet" }, "Ask a question such as these:"),
        h("div", { class: "row" }, table.odds_examples.map((each) => button(each, () => ask(each), { class: "small mono" })))];
    }
    return h("div", { class: "mono" }, lines((await fetchOdds({ question }, revision)).lines));
  }
  return {
    controls: form(() => ask(box.value), h("div", { class: "row" }, box, h("button", {}, "Work it out"))),
    offered: () => table.odds_examples.length > 0,
    ask,
    draw,
  };
}
