// The entries around the one in view. Each is fetched once, since an entry never changes.

import { get } from "./api.js";
import { table } from "./store.js";

const MOST_KEPT = 2000;
const kept = new Map();
let keptFor = null;

export async function toldEntries(first, last) {
  // When someone steps out of hiding, the players may read their past too.
  const scope = JSON.stringify([table.branch, table.player && table.cast_now]);
  if (scope !== keptFor || kept.size > MOST_KEPT) kept.clear();
  keptFor = scope;
  const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const missing = numbers.filter((number) => !kept.has(number));
  if (missing.length) {
    const fetched = await get("entries", { first: missing[0], last: missing.at(-1), events: false });
    // The branch may have changed while they were on their way.
    if (scope !== keptFor) return fetched;
    for (const told of fetched) kept.set(told.entry, told);
  }
  return numbers.map((number) => kept.get(number)).filter(Boolean);
}
