// Where the map's things go. Ground is in millimetres, and the drawing in pixels.

export const TOKEN = 12;
const EDGE = 44;
const BOW = 0.45;
/** How many times the usual distance from the crowd makes someone a far one. */
const FAR = 4;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)];
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Everyone's spot. Those who are near each other with no position stand in rings, beside the rest. */
export function spots({ positions, huddles, reach_mm: reach }) {
  const at = new Map(positions.map(([name, [x, y, z]]) => [name, { name, x, y, z, placed: true }]));
  const [rightmost = { x: 0, y: 0 }] = crowd([...at.values()], reach).toSorted((a, b) => b.x - a.x);
  huddles.map((huddle) => huddle.filter((name) => !at.has(name))).forEach((ring, column) =>
    ring.forEach((name, index) => {
      const angle = (2 * Math.PI * index) / ring.length;
      at.set(name, { name, x: rightmost.x + reach * (2.5 * (column + 1) + Math.cos(angle) / 2), y: rightmost.y + (reach * Math.sin(angle)) / 2 });
    }));
  return at;
}

/** Those who stand together, without the few who are far from them. */
export function crowd(all, reach) {
  if (all.length < 3) return all;
  const spread = (spot) => median(all.filter((other) => other !== spot).map((other) => apart(spot, other)));
  const [middle] = all.toSorted((a, b) => spread(a) - spread(b));
  const limit = FAR * Math.max(spread(middle), 2 * reach, 2000);
  return all.filter((spot) => apart(spot, middle) <= limit);
}

/** A frame that the `framed` spots fill. It turns ground into pixels, and back. */
export function frame(framed, least, { width, height }) {
  const [[x, across], [y, up]] = ["x", "y"].map((axis) => {
    const values = framed.map((spot) => spot[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [(low + high) / 2, Math.max(high - low, least)];
  });
  const scale = Math.min((width - 2 * EDGE) / across, (height - 2 * EDGE) / up);
  return {
    scale,
    /** Whoever is beyond the frame is held at its edge, in their direction, and is `far` from its middle. */
    place(spot) {
      const [dx, dy] = [(spot.x - x) * scale, (y - spot.y) * scale];
      const shrink = Math.min(1, (width / 2 - TOKEN - 4) / Math.abs(dx), (height / 2 - TOKEN - 4) / Math.abs(dy));
      return { cx: width / 2 + dx * shrink, cy: height / 2 + dy * shrink, far: shrink < 1 && apart(spot, { x, y }) };
    },
    ground: (cx, cy) => ({ x: x + (cx - width / 2) / scale, y: y - (cy - height / 2) / scale }),
  };
}

/**
 * A curve between two tokens, bowed so that a jump there and a jump back do not lie on each other.
 * It stays within its ends and its control point, so holding that point in the drawing holds it all.
 */
export function curve(from, to, { width, height }) {
  const [dx, dy] = [to.tx - from.tx, to.ty - from.ty];
  const mx = clamp(from.tx + dx / 2 + dy * BOW, TOKEN, width - TOKEN);
  const my = clamp(from.ty + dy / 2 - dx * BOW, TOKEN, height - TOKEN);
  const short = Math.min((TOKEN + 4) / (Math.hypot(to.tx - mx, to.ty - my) || 1), 1);
  const [ex, ey] = [to.tx + (mx - to.tx) * short, to.ty + (my - to.ty) * short];
  return { d: `M${from.tx} ${from.ty}Q${mx} ${my} ${ex} ${ey}`, x: (from.tx + 2 * mx + ex) / 4, y: (from.ty + 2 * my + ey) / 4 };
}
