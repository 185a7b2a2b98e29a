// The map: who stands where, how far they reach, who burns, and what just jumped between them.

import { byId, h, svg } from "./dom.js";
import { chosenCard, look, shownEntry, table } from "./store.js";
import { toldEntries } from "./told.js";

const CAPTION_PX = 50;
const TOKEN = 11;

/** Those who are near each other with no position stand in rings, beside everyone else. */
function places({ positions, huddles, reach_mm: reach }) {
  const at = new Map(positions.map(([name, [x, y, z]]) => [name, { x, y, z, placed: true }]));
  const [rightmost = { x: 0, y: 0 }] = [...at.values()].sort((a, b) => b.x - a.x);
  huddles.map((huddle) => huddle.filter((name) => !at.has(name))).forEach((ring, column) =>
    ring.forEach((name, index) => {
      const angle = (2 * Math.PI * index) / ring.length;
      at.set(name, { x: rightmost.x + reach * (2.5 * (column + 1) + Math.cos(angle) / 2), y: rightmost.y + (reach * Math.sin(angle)) / 2 });
    }));
  return at;
}

/** Place the spots so that the `framed` ones fill the drawing. Gives the pixels in a millimetre. */
function fit(spots, framed, margin, width, height) {
  const [[left, right], [low, high]] = ["x", "y"].map((axis) => {
    const values = framed.map((spot) => spot[axis]);
    return [Math.min(...values) - margin, Math.max(...values) + margin];
  });
  const scale = Math.min((width - 40) / (right - left), (height - 20) / (high - low));
  for (const spot of spots) {
    spot.cx = width / 2 + (spot.x - (left + right) / 2) * scale;
    spot.cy = height / 2 - (spot.y - (low + high) / 2) * scale;
  }
  return scale;
}

/** Bowed to one side, so that a jump there and a jump back do not lie on each other. */
function jump(from, to, number, repeats) {
  const [dx, dy] = [to.cx - from.cx, to.cy - from.cy];
  const length = Math.hypot(dx, dy) || 1;
  const bow = 0.3 + 0.35 * repeats;
  const [mx, my] = [from.cx + dx / 2 + dy * bow, from.cy + dy / 2 - dx * bow];
  const short = (TOKEN + 4) / (Math.hypot(to.cx - mx, to.cy - my) || length);
  const [ex, ey] = [to.cx + (mx - to.cx) * short, to.cy + (my - to.cy) * short];
  return svg("g", { class: "jump" },
    svg("path", { d: `M${from.cx} ${from.cy}Q${mx} ${my} ${ex} ${ey}`, "marker-end": "url(#arrow)" }),
    svg("text", { x: (from.cx + 2 * mx + ex) / 4, y: (from.cy + 2 * my + ey) / 4 + 4 }, number));
}

function token(name, { cx, cy, z }) {
  const card = table.cards.find((each) => each.name === name);
  const burning = table.ground.burning.includes(name);
  const marks = [burning && "burning", card.badges.some((badge) => badge.grave) && "out", name === table.turn && "acting"];
  return svg("g", { class: ["token", ...marks.filter(Boolean)].join(" "), transform: `translate(${cx} ${cy})`, onclick: () => look({ chosen: name }) },
    svg("title", {}, card.badges.map((badge) => badge.text).join(", ")),
    burning && svg("path", { class: "flame", d: "M0 16C-22 14-19-8-11-17C-10-11-7-10-6-12C-7-20-3-26 3-30C3-19 17-16 17 0C17 10 9 16 0 16Z" }),
    svg("circle", { r: TOKEN }),
    svg("text", { y: TOKEN + 18 }, name, z ? ` ↑${z / 1000} m` : ""));
}

async function draw(closeUp) {
  const [told] = await toldEntries(shownEntry(), shownEntry());
  const { ground } = table;
  const at = places(ground);
  if (!at.size) return h("p", { class: "empty" }, "Nobody here has a position, or is near anyone.");
  // Drawn at the panel's own size, so that names stay legible on a phone.
  const { clientWidth: width, clientHeight } = byId("panel");
  const height = Math.max(clientHeight - CAPTION_PX, 120);
  const centre = closeUp && at.get(chosenCard().name);
  const margin = (ground.reach_mm || 1000) * (centre ? 1.3 : 0.6);
  const scale = fit([...at.values()], centre ? [centre] : [...at.values()], margin, width, height);
  const jumps = (told?.jumps ?? []).filter((names) => names.every((name) => at.has(name)));
  const repeats = (index) => jumps.slice(0, index).filter((names) => `${names}` === `${jumps[index]}`).length;
  const reach = ([name, { cx, cy, placed }]) =>
    placed && svg("circle", { class: name === chosenCard().name ? "reach chosen" : "reach", cx, cy, r: ground.reach_mm * scale });
  const huddle = (names) => svg("polygon", { class: "huddle", points: names.map((name) => `${at.get(name).cx},${at.get(name).cy}`).join(" ") });
  return svg("svg", { class: "map", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Map of positions" },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 6, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8Z" })),
    [...at].map(reach),
    ground.huddles.map(huddle),
    jumps.map(([from, to], index) => jump(at.get(from), at.get(to), index + 1, repeats(index))),
    [...at].map(([name, spot]) => token(name, spot)));
}

export function mapPanel(update) {
  const caption = h("p", { class: "quiet" });
  const closeUp = h("input", { type: "checkbox", onchange: update });
  return {
    controls: h("div", { class: "row caption" }, caption, h("label", { class: "switch" }, closeUp, "close up")),
    offered: () => table.ground,
    draw() {
      caption.textContent = `Circles are the reach of ${table.ground.reach_mm / 1000} m. Arrows are what jumped in entry ${shownEntry()}.`;
      return draw(closeUp.checked);
    },
  };
}
