// What is coming if nobody acts, from the entry in view.

import { remembering } from "./api.js";
import { form, h, lines, textBox } from "./dom.js";
import { chosenCard, revision, shownEntry } from "./store.js";

const fetchForecast = remembering("forecast");

export function forecastPanel(update) {
  const over = textBox({ "aria-label": "How far ahead", placeholder: "How far ahead, such as 3 days" });
  const everyone = h("input", { type: "checkbox", onchange: update });
  let asked = "";
  const ask = () => {
    asked = over.value.trim();
    update();
  };
  async function draw() {
    const name = everyone.checked ? null : chosenCard()?.name ?? null;
    return lines((await fetchForecast({ name, at: shownEntry(), over: asked }, revision)).lines);
  }
  const row = h("div", { class: "row" }, over, h("button", {}, "Forecast"), h("label", { class: "switch" }, everyone, "everyone"));
  return { controls: form(ask, row), draw };
}
