// What the page is looking at, and the table as the server last gave it.

import { coalesced, get } from "./api.js";
import { byId } from "./dom.js";

/** `at` is an entry, or null to follow play. `chosen` is the name whose chart is drawn. */
export const looking = { at: null, find: "", page: 0, chosen: null };
export let table = null;
/** Rises whenever the log changes, on any branch. */
export let revision = 0;

const drawers = [];

export const onTable = (draw) => drawers.push(draw);
export const shownEntry = () => Math.min(looking.at ?? table.head, table.head);

export function notify(text, kind = "problem") {
  Object.assign(byId("notice"), { textContent: text, className: kind });
}

const refresh = coalesced(async () => {
  const { at, find, page } = looking;
  try {
    const fresh = await get("table", { at, find, page });
    const switched = table && fresh.branch !== table.branch;
    table = fresh;
    if (switched && at !== null) look({ at: null });
    else if (page && !table.cards.length) look({ page: 0 });
    for (const draw of drawers) draw(table);
  } catch (problem) {
    // Another branch may have become current, and be too short to have this entry.
    if (problem.error === "refused" && at !== null) look({ at: null });
    else notify(problem.message);
  }
});

export function look(changes) {
  Object.assign(looking, changes);
  return refresh();
}

export const lookAt = (entry) => look({ at: entry >= table.head ? null : Math.max(entry, 1) });

export function logChanged() {
  revision += 1;
  return refresh();
}

export const chosenCard = () =>
  table.cards.find((card) => card.name === looking.chosen) ??
  table.cards.find((card) => card.due.length) ??
  table.cards[0];
