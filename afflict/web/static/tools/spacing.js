// Keeping the map's tokens and names clear of each other. Everything here is in pixels.

const ROUNDS = 60;
const GOLDEN_ANGLE = 2.4;
const LINE = 17;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Give each spot at `cx`, `cy` a token at `tx`, `ty`: on it, or as near as the others allow. */
export function spread(spots, apart, width, height) {
  for (const spot of spots) Object.assign(spot, { tx: spot.cx, ty: spot.cy });
  const inView = spots.filter(({ cx, cy }) => cx >= 0 && cx <= width && cy >= 0 && cy <= height);
  for (let round = 0; round < ROUNDS; round += 1) {
    inView.forEach((one, index) => inView.slice(index + 1).forEach((other, later) => {
      const [dx, dy] = [other.tx - one.tx, other.ty - one.ty];
      const push = (apart - Math.hypot(dx, dy)) / 2;
      if (push <= 0) return;
      // Those on one spot have no direction between them, so each pair is given its own.
      const angle = dx || dy ? Math.atan2(dy, dx) : later * GOLDEN_ANGLE;
      for (const [spot, step] of [[one, -push], [other, push]]) {
        spot.tx = clamp(spot.tx + step * Math.cos(angle), apart / 2, width - apart / 2);
        spot.ty = clamp(spot.ty + step * Math.sin(angle), apart / 2, height - apart / 2);
      }
    }));
  }
  return inView;
}

const shared = (a, b) =>
  Math.max((a.w + b.w) / 2 - Math.abs(a.x - b.x), 0) * Math.max((a.h + b.h) / 2 - Math.abs(a.y - b.y), 0);

/**
 * Give each token a `label`: the centre of a free place for text as wide as its `textWidth`.
 * It keeps off the points to `avoid` where it can. In a crowd there may be no place.
 */
export function label(spots, avoid, radius, width, height) {
  const taken = spots.map(({ tx, ty }) => ({ x: tx, y: ty, w: 2 * radius, h: 2 * radius }));
  const fits = (box) => box.x >= box.w / 2 && box.x <= width - box.w / 2 && box.y >= box.h / 2 && box.y <= height - box.h / 2;
  const sides = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
  for (const spot of spots) {
    const places = [0, LINE, 2 * LINE].flatMap((gap) => sides.map(([right, down]) => ({
      x: spot.tx + right * ((down ? 0 : radius + 6) + gap + spot.textWidth / 2),
      y: spot.ty + down * (radius + 2 + gap + LINE / 2),
      w: spot.textWidth + 8,
      h: LINE,
      distant: gap > 0,
    })));
    const free = places.filter((box) => fits(box) && !taken.some((other) => shared(box, other)));
    spot.label = free.find((box) => !avoid.some((point) => shared(box, { ...point, w: LINE, h: LINE }))) ?? free[0];
    if (spot.label) taken.push(spot.label);
  }
}
