// Why a value on a card is what it is.

import { get } from "./api.js";
import { button, dialog, h, lines, redraw } from "./dom.js";
import { looking } from "./store.js";

export function showWhy(name, key, { at = looking.at, all = false } = {}) {
  const body = h("div", {}, h("p", { class: "quiet" }, "Looking back…"));
  async function explain(everything) {
    try {
      const { result, lines: said } = await get("why", { name, key, at, everything });
      // The last line of a shortened answer names a flag of the command line. Here it is a button.
      const shortened = !result.complete && !everything;
      redraw(body, lines(shortened ? said.slice(0, -1) : said), shortened && button("Tell every step", () => explain(true)));
    } catch (problem) {
      redraw(body, h("p", { class: "problem" }, problem.message));
    }
  }
  dialog(`Why? ${name}'s ${key}`, body).classList.add("wide");
  body.className = "outcome";
  explain(all);
}
