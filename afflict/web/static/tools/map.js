// The map: who stands where, how far they reach, who burns, and what just jumped between them.

import { h } from "../core/dom.js";
import { may, state, update } from "../core/store.js";
import { button, checkBox, measured, quiet, row } from "../core/widgets.js";
import { play, seen } from "../core/writes.js";
import { aiming, target } from "../play/aim.js";
import { openCharacter } from "../play/character.js";
import { openForm } from "../play/forms.js";
import { TOKEN, crowd, curve, frame, spots } from "./framing.js";
import { label, spread } from "./spacing.js";

const APART = 40;
const MOST_LETTERS = 24;
const SNAP_MM = 500;
const LEAST_DRAG_PX = 8;
const FLAME = "M0 16C-22 14-19-8-11-17C-10-11-7-10-6-12C-7-20-3-26 3-30C3-19 17-16 17 0C17 10 9 16 0 16Z";
const ruler = document.createElement("canvas").getContext("2d");

const metres = (mm) => mm / 1000;

function wording({ name, z, far }) {
  const letters = [...name];
  const short = letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS).join("")}…` : name;
  if (far) return `${short}, ${Math.round(metres(far))} m off`;
  return z ? `${short} ↑${metres(z)} m` : short;
}

function jump({ d, x, y, kind, text }) {
  if (kind === "fire_spread") {
    return h("g", { class: "jump fire" }, h("path", { d, "marker-end": "url(#fire)" }), h("path", { class: "flame", d: FLAME, transform: `translate(${x} ${y}) scale(.45)` }));
  }
  return h("g", { class: "jump spark" }, h("path", { d, "marker-end": "url(#spark)" }), h("text", { x, y: y + 4 }, text));
}

/** Lines that tie a token to the spot that it was moved from, and to a name that stands apart. */
const tethers = ({ cx, cy, tx, ty, label: name, placed, far }) => [
  placed && !far && Math.hypot(tx - cx, ty - cy) > 2 &&
    [h("line", { class: "tether", x1: cx, y1: cy, x2: tx, y2: ty }), h("circle", { class: "spot", cx, cy, r: 2.5 })],
  name?.distant && h("line", { class: "tether", x1: tx, y1: ty, x2: name.x, y2: name.y }),
];

function dragging(who, spot, view) {
  const { map } = state;
  const onpointerdown = ({ currentTarget, pointerId, clientX, clientY }) => {
    currentTarget.setPointerCapture(pointerId);
    update({ drag: { name: who.name, clientX, clientY, meant: seen(), to: null } }, map);
  };
  const onpointermove = ({ currentTarget, clientX, clientY }) => {
    const { drag } = map;
    if (!drag || !may("move") || (!drag.to && Math.hypot(clientX - drag.clientX, clientY - drag.clientY) < LEAST_DRAG_PX)) return;
    const { left, top } = currentTarget.ownerSVGElement.getBoundingClientRect();
    const { x, y } = view.ground(clientX - left, clientY - top);
    update({ to: { x: Math.round(x / SNAP_MM) * SNAP_MM, y: Math.round(y / SNAP_MM) * SNAP_MM } }, drag);
  };
  const onpointerup = () => {
    const { to, meant } = map.drag ?? {};
    update({ drag: null, dragged: Boolean(to) }, map);
    if (to && (to.x !== spot.x || to.y !== spot.y)) play(`move ${who.word} ${[to.x, to.y, ...(spot.z ? [spot.z] : [])].map(metres).join(",")}`, meant);
  };
  const onclick = () => !map.dragged && (aiming() ? target(who.word) : openCharacter(who.name));
  return { onclick, onpointerdown, onpointermove, onpointerup, onpointercancel: () => update({ drag: null }, map) };
}

function token(table, spot, view) {
  const { name, tx, ty, text, label: place, far } = spot;
  const who = table.cards.find((each) => each.name === name);
  return h("g", {
    key: name,
    class: ["token", who.out && "out", who.hidden && "unseen", name === table.turn && "acting", far && "far"],
    transform: `translate(${tx} ${ty})`,
    "aria-label": name,
    ...dragging(who, spot, view),
  },
  h("title", {}, [name, ...who.badges.map((badge) => badge.text)].join(", ")),
  table.ground.burning.includes(name) && h("path", { class: "flame", d: FLAME }),
  h("circle", { class: "grip", r: 2 * TOKEN }),
  h("circle", { class: "body", r: TOKEN }),
  place && h("text", { x: place.x - tx, y: place.y - ty + 5 }, text));
}

function ghost(view, reach) {
  const { to } = state.map.drag ?? {};
  if (!to) return null;
  const { cx, cy } = view.place(to);
  return h("g", { class: "ghost", transform: `translate(${cx} ${cy})` },
    h("circle", { r: Math.max(reach, TOKEN) }), h("circle", { r: TOKEN }), h("text", { y: -2.5 * TOKEN }, `${metres(to.x)}, ${metres(to.y)}`));
}

function drawing(table, at, framed, size) {
  const { ground, latest } = table;
  const { width, height } = size;
  const all = [...at.values()];
  const view = frame(framed, 4 * (ground.reach_mm || 1000), size);
  for (const spot of all) Object.assign(spot, view.place(spot));
  spread(all, APART, width, height);
  const jumps = latest.jumps.map(([from, to], index) => ({ from, to, kind: latest.jump_types[index] })).filter(({ from, to }) => at.has(from) && at.has(to));
  // Arcs are numbered. If some go the same way again, each way is drawn once, and has a count instead.
  const ways = [...Map.groupBy(jumps, (each) => JSON.stringify(each)).values()];
  const curves = ways.map(({ 0: first, length }, index) => {
    const text = ways.length === jumps.length ? index + 1 : length > 1 && `×${length}`;
    return { kind: first.kind, text, ...curve(at.get(first.from), at.get(first.to), size) };
  });
  ruler.font = `14px ${getComputedStyle(document.body).fontFamily}`;
  for (const spot of all) Object.assign(spot, { text: wording(spot), textWidth: ruler.measureText(wording(spot)).width });
  // Where names compete for room, whoever is acting comes first.
  label(all.toSorted((a, b) => (b.name === table.turn) - (a.name === table.turn)), curves, TOKEN + 1, width, height);
  const reach = ground.reach_mm * view.scale;
  const marker = (id) => h("marker", { id, viewBox: "0 0 8 8", refX: 6, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" }, h("path", { d: "M0 0L8 4L0 8Z" }));
  return h("svg", { class: "map", width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Map of positions" },
    marker("spark"), marker("fire"),
    all.map(({ name, cx, cy, placed, far }) => placed && !far && h("circle", { class: ["reach", name === table.turn && "acting"], cx, cy, r: reach })),
    ground.huddles.map((names) => h("polygon", { class: "huddle", points: names.map((name) => `${at.get(name).tx},${at.get(name).ty}`).join(" ") })),
    all.map(tethers), curves.map(jump), all.map((spot) => token(table, spot, view)), ghost(view, reach));
}

export function mapPanel(table) {
  const at = spots(table.ground);
  const near = crowd([...at.values()], table.ground.reach_mm);
  const unplaced = may("move") ? table.cards.filter((who) => !at.has(who.name)) : [];
  return [
    at.size
      ? measured("map", (size) => drawing(table, at, state.map.everyone ? [...at.values()] : near, size))
      : h("p", { class: "empty" }, "Nobody here has a position, or is near anyone."),
    at.size > 0 && row(
      quiet(`A ring is a reach of ${metres(table.ground.reach_mm)} m.`, may("move") && " Drag a token to move it."),
      near.length < at.size && checkBox("Fit the far ones in", state.map, "everyone")),
    unplaced.length > 0 && row(quiet("Put on the map:"),
      unplaced.map((who) => button(who.name, () => openForm("move", { subject: who.word }), { key: who.name, class: "chip" }))),
  ];
}
