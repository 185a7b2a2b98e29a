// What is coming if nobody acts, from the entry in view.

import { remembering } from "./api.js";
import { form, h, lines, textBox } from "./dom.js";
import { chosenCard, looking, revision, shownEntry } from "./store.js";

const fetchForecast = remembering("forecast");

export function forecastPanel(update) {
  const over = textBox({ "aria-label": "How far ahead", placeholder: "How far ahead, such as 3 days" });
  const everyone = h("input", { type: "checkbox", onchange: update });
  let ahead = "";
  // A name from the command box holds until another card is chosen.
  let typed = {};
  const submit = () => {
    ahead = over.value.trim();
    update();
  };
  function ask(name, time) {
    typed = { name, chosen: looking.chosen };
    everyone.checked = !name;
    over.value = time;
    submit();
  }
  async function draw() {
    if (typed.chosen !== looking.chosen) typed = {};
    const name = everyone.checked ? null : typed.name || (chosenCard()?.name ?? null);
    return lines((await fetchForecast({ name, at: shownEntry(), over: ahead }, revision)).lines);
  }
  const row = h("div", { class: "row" }, over, h("button", {}, "Forecast"), h("label", { class: "switch" }, everyone, "everyone"));
  return { controls: form(submit, row), ask, draw };
}
