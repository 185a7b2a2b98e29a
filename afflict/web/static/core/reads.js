// What views read from the server. An answer belongs to its question and to the table that it was
// asked for, and a question that no view asks any more is cancelled.

import { get, pause } from "./api.js";
import { state, update } from "./store.js";

const RETRY_MS = 1000;
const readings = new Map();

async function fetchInto(reading, path, query) {
  const { signal } = reading.control;
  while (!signal.aborted) {
    try {
      return update({ data: await get(path, query, signal), problem: null, stale: false }, reading);
    } catch (problem) {
      if (signal.aborted) return;
      if (!problem.unanswered) return update({ data: null, problem, stale: false }, reading);
      update({ problem }, reading);
      await pause(RETRY_MS);
    }
  }
}

/**
 * Gives `{ data, problem, stale }`. While `stale`, `data` is the answer to the question before,
 * or null. An answer that is asked for `once` is not renewed when the table changes.
 */
export function read(path, query = {}, { once = false } = {}) {
  const key = JSON.stringify([query, state.eyes, once || state.revision]);
  let reading = readings.get(path);
  if (reading?.key !== key) {
    reading?.control.abort();
    reading = { key, data: reading?.data ?? null, problem: null, stale: true, control: new AbortController() };
    readings.set(path, reading);
    fetchInto(reading, path, query);
  }
  reading.wanted = true;
  return reading;
}

/** To be called after each drawing. */
export function forgetUnread() {
  for (const [path, reading] of readings) {
    if (!reading.wanted) {
      reading.control.abort();
      readings.delete(path);
    }
    reading.wanted = false;
  }
}

/** The table in view: the live one, unless another moment or another page of cards is wanted. */
export function shownTable() {
  const { at, find, page, live } = state;
  if (at === null && !find && !page) return { table: live, stale: false };
  const { data, stale, problem } = read("table", { at, find, page });
  return { table: data ?? live, stale: stale || Boolean(problem) };
}
