// The links that take the keyboard past the cards and the story.

import { byId } from "./dom.js";

const first = (...selectors) => selectors.map((each) => document.querySelector(each)).find(Boolean);

const TARGETS = {
  "to-cards": () => first(".card.acting h2 button", ".card h2 button"),
  "to-panels": () => first("#tabs [aria-selected=true]"),
  "to-timeline": () => byId("scrub"),
};

for (const [id, target] of Object.entries(TARGETS)) {
  byId(id).onclick = (event) => {
    event.preventDefault();
    if (id === "to-cards") byId("enlarge").ariaPressed = "false";
    target()?.focus();
  };
}
