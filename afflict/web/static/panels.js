// The tabs under the cards. Only the open one asks the server for anything.

import { coalesced } from "./api.js";
import { branchesPanel } from "./branches.js";
import { chartPanel } from "./chart.js";
import { button, byId, h, redraw } from "./dom.js";
import { exportPanel } from "./export.js";
import { forecastPanel } from "./forecast.js";
import { mapPanel } from "./map.js";
import { oddsPanel } from "./odds.js";
import { onTable, table } from "./store.js";

const panel = byId("panel");
const body = h("div", { class: "body" });
let open = null;

const update = coalesced(async () => {
  const name = open;
  panel.ariaBusy = "true";
  const content = await PANELS[name].draw(body).catch((problem) => h("p", { class: "problem" }, problem.message));
  if (name !== open) return;
  redraw(body, content);
  panel.ariaBusy = "false";
});

const PANELS = {
  Chart: chartPanel(update),
  Map: mapPanel(update),
  Forecast: forecastPanel(update),
  Odds: oddsPanel(update),
  Branches: branchesPanel(),
  Export: exportPanel(),
};

const offered = () => Object.keys(PANELS).filter((name) => !PANELS[name].offered || PANELS[name].offered());

function show(name) {
  // Within one tab the controls stay where they are, since someone may be typing in them.
  if (name !== open) {
    redraw(body);
    redraw(panel, PANELS[name].controls, body);
  }
  open = name;
  redraw(byId("tabs"), offered().map((each) =>
    button(each, () => show(each), {
      role: "tab", "aria-selected": String(each === open), tabindex: each === open ? 0 : -1, "data-focus": each,
    })));
  panel.ariaLabel = name;
  update();
}

/** Show a panel and give it, or null if this campaign has no such panel. */
export function openPanel(name) {
  if (!offered().includes(name)) return null;
  show(name);
  byId("panels").scrollIntoView({ block: "center" });
  return PANELS[name];
}

byId("tabs").onkeydown = ({ key }) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!step) return;
  const names = offered();
  show(names.at((names.indexOf(open) + step) % names.length));
  byId("tabs").querySelector("[aria-selected=true]").focus();
};

byId("enlarge").onclick = ({ target }) => (target.ariaPressed = String(target.ariaPressed !== "true"));
new ResizeObserver(() => open && update()).observe(panel, { box: "border-box" });

onTable(() => show(open ?? "Chart"));
