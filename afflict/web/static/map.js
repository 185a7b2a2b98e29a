// The map: who stands where, how far they reach, who burns, and what just jumped between them.

import { h, svg } from "./dom.js";
import { label, spread } from "./spacing.js";
import { chosenCard, look, shownEntry, table } from "./store.js";
import { toldEntries } from "./told.js";

const TOKEN = 11;
const APART = 40;
const EDGE = 34;
const MOST_LETTERS = 24;
const ruler = h("canvas").getContext("2d");

/** Those who are near each other with no position stand in rings, beside everyone else. */
function places({ positions, huddles, reach_mm: reach }) {
  const at = new Map(positions.map(([name, [x, y, z]]) => [name, { name, x, y, z, placed: true }]));
  const [rightmost = { x: 0, y: 0 }] = [...at.values()].sort((a, b) => b.x - a.x);
  huddles.map((huddle) => huddle.filter((name) => !at.has(name))).forEach((ring, column) =>
    ring.forEach((name, index) => {
      const angle = (2 * Math.PI * index) / ring.length;
      at.set(name, { name, x: rightmost.x + reach * (2.5 * (column + 1) + Math.cos(angle) / 2), y: rightmost.y + (reach * Math.sin(angle)) / 2 });
    }));
  return at;
}

/** Fill the drawing with the `framed` spots, or the `least` span. Gives the pixels in a millimetre. */
function fit(spots, framed, least, width, height) {
  const [[left, right], [low, high]] = ["x", "y"].map((axis) => {
    const values = framed.map((spot) => spot[axis]);
    const margin = Math.max(least - Math.max(...values) + Math.min(...values), 0) / 2;
    return [Math.min(...values) - margin, Math.max(...values) + margin];
  });
  const scale = Math.min((width - 2 * EDGE) / (right - left), (height - 2 * EDGE) / (high - low));
  for (const spot of spots) {
    spot.cx = width / 2 + (spot.x - (left + right) / 2) * scale;
    spot.cy = height / 2 - (spot.y - (low + high) / 2) * scale;
  }
  return scale;
}

/** Bowed to one side, so that a jump there and a jump back do not lie on each other. */
function arc(from, to, repeats) {
  const [dx, dy] = [to.tx - from.tx, to.ty - from.ty];
  const length = Math.hypot(dx, dy) || 1;
  const bow = 0.3 + 0.35 * repeats;
  const [mx, my] = [from.tx + dx / 2 + dy * bow, from.ty + dy / 2 - dx * bow];
  const short = (TOKEN + 4) / (Math.hypot(to.tx - mx, to.ty - my) || length);
  const [ex, ey] = [to.tx + (mx - to.tx) * short, to.ty + (my - to.ty) * short];
  return { d: `M${from.tx} ${from.ty}Q${mx} ${my} ${ex} ${ey}`, x: (from.tx + 2 * mx + ex) / 4, y: (from.ty + 2 * my + ey) / 4 };
}

const jump = ({ d, x, y }, index) =>
  svg("g", { class: "jump" }, svg("path", { d, "marker-end": "url(#arrow)" }), svg("text", { x, y: y + 4 }, index + 1));

function wording(name, z) {
  const letters = [...name];
  return `${letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS).join("")}…` : name}${z ? ` ↑${z / 1000} m` : ""}`;
}

/** Lines that tie a token to the spot that it was moved from, and to a name that stands apart. */
const tethers = ({ cx, cy, tx, ty, label, placed }) => [
  placed && Math.hypot(tx - cx, ty - cy) > 2 &&
    [svg("line", { class: "tether", x1: cx, y1: cy, x2: tx, y2: ty }), svg("circle", { class: "spot", cx, cy, r: 2.5 })],
  label?.distant && svg("line", { class: "tether", x1: tx, y1: ty, x2: label.x, y2: label.y }),
];

function token(name, { tx, ty, text, label }) {
  const card = table.cards.find((each) => each.name === name);
  const burning = table.ground.burning.includes(name);
  const marks = [burning && "burning", card.badges.some((badge) => badge.grave) && "out", name === table.turn && "acting"];
  return svg("g", { class: ["token", ...marks.filter(Boolean)].join(" "), transform: `translate(${tx} ${ty})`, onclick: () => look({ chosen: name }) },
    svg("title", {}, [name, ...card.badges.map((badge) => badge.text)].join(", ")),
    burning && svg("path", { class: "flame", d: "M0 16C-22 14-19-8-11-17C-10-11-7-10-6-12C-7-20-3-26 3-30C3-19 17-16 17 0C17 10 9 16 0 16Z" }),
    svg("circle", { r: TOKEN }),
    label && svg("text", { x: label.x - tx, y: label.y - ty + 5 }, text));
}

/** Where names compete for room, the chosen character and the one who is acting come first. */
function nameTokens(spots, arcs, box, width, height) {
  ruler.font = `14px ${getComputedStyle(box).fontFamily}`;
  for (const spot of spots) {
    spot.text = wording(spot.name, spot.z);
    spot.textWidth = ruler.measureText(spot.text).width;
    spot.rank = [chosenCard().name, table.turn].includes(spot.name) ? 0 : 1;
  }
  label(spots.toSorted((a, b) => a.rank - b.rank), arcs, TOKEN + 1, width, height);
}

async function draw(box, closeUp) {
  const [told] = await toldEntries(shownEntry(), shownEntry());
  const { ground } = table;
  const at = places(ground);
  if (!at.size) return h("p", { class: "empty" }, "Nobody here has a position, or is near anyone.");
  // Drawn at the panel's own size, so that names stay legible on a phone.
  const [width, height] = [box.offsetWidth, Math.max(box.offsetHeight - 2, 120)];
  const centre = closeUp && at.get(chosenCard().name);
  const scale = fit([...at.values()], centre ? [centre] : [...at.values()], 2 * (ground.reach_mm || 1000), width, height);
  const inView = spread([...at.values()], APART, width, height);
  const jumps = (told?.jumps ?? []).filter((names) => names.every((name) => at.has(name)));
  const repeats = (index) => jumps.slice(0, index).filter((names) => `${names}` === `${jumps[index]}`).length;
  const arcs = jumps.map(([from, to], index) => arc(at.get(from), at.get(to), repeats(index)));
  nameTokens(inView, arcs, box, width, height);
  const reach = ([name, { cx, cy, placed }]) =>
    placed && svg("circle", { class: name === chosenCard().name ? "reach chosen" : "reach", cx, cy, r: ground.reach_mm * scale });
  const huddle = (names) => svg("polygon", { class: "huddle", points: names.map((name) => `${at.get(name).tx},${at.get(name).ty}`).join(" ") });
  return svg("svg", { class: "map", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Map of positions" },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 6, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8Z" })),
    [...at].map(reach),
    ground.huddles.map(huddle),
    [...at.values()].map(tethers),
    arcs.map(jump),
    [...at].map(([name, spot]) => token(name, spot)));
}

export function mapPanel(update) {
  const caption = h("p", { class: "quiet" });
  const closeUp = h("input", { type: "checkbox", onchange: update });
  return {
    controls: h("div", { class: "row caption" }, caption, h("label", { class: "switch" }, closeUp, "close up")),
    offered: () => table.ground,
    draw(box) {
      caption.textContent = `Circles are the reach of ${table.ground.reach_mm / 1000} m. Arrows are what jumped in entry ${shownEntry()}.`;
      return draw(box, closeUp.checked);
    },
  };
}
