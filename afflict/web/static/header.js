// The clock, the order of combat and the theme.

import { byId, h, redraw, reveal } from "./dom.js";
import { looking, onTable } from "./store.js";

const root = document.documentElement;

function setTheme(theme) {
  if (theme) root.dataset.theme = theme;
}

setTheme(localStorage.getItem("theme"));

byId("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  setTheme((root.dataset.theme ?? system) === "dark" ? "light" : "dark");
  localStorage.setItem("theme", root.dataset.theme);
};

onTable((table) => {
  document.body.dataset.role = table.player ? "player" : "gm";
  document.body.classList.toggle("past", looking.at !== null);
  document.title = `${table.turn ? `${table.turn}'s turn` : table.clock} · afflict`;
  redraw(byId("clock"), h("strong", {}, table.clock), table.turn && ` round ${table.round}`);
  redraw(byId("order"), table.order.map((name) =>
    h("li", { "aria-current": name === table.turn && "step" }, name)));
  reveal(byId("order"), byId("order").querySelector("[aria-current]"));
  const setting = [table.player && "players' view", table.ruleset, table.branch];
  byId("setting").textContent = setting.filter(Boolean).join(" · ");
});
