// All that the page knows. Nothing is kept in the document itself.

export const state = {
  // From the server.
  link: "connecting", // Or "live", "lost" or "locked".
  fault: null, // Why the link is lost or locked, when the server said.
  rulesets: null, // What to choose from, while there is no campaign yet.
  live: null, // The table as it stands.
  story: null, // Its latest entries.
  rolls: [], // The questions that are open, which mostly ask for dice.
  run: null, // Changes when the server has forgotten them.
  revision: 0, // Rises with every table, so that whatever was read for the last one is read again.

  // What is being looked at.
  eyes: null, // For the GM: `{ player: true }` or `{ seat }`.
  at: null, // An entry, or null to follow play.
  find: "",
  page: 0,
  tab: "table",
  chosen: null, // The character whose chart is drawn.
  dialog: null,
  wide: false,
  sizes: {},
  theme: localStorage.getItem("theme") ?? "system",

  // What is being written.
  aim: null, // An attack that waits for its target.
  dice: JSON.parse(sessionStorage.getItem("dice")) ?? {}, // Typed and not yet sent, by roll.
  box: { text: "", offers: [], active: -1, past: [], recalled: 0 },
  sending: null,
  notice: null,

  // The tools' own fields.
  earlier: 0,
  map: { everyone: false, drag: null, dragged: false },
  chart: { range: "300", over: "", typed: "", everyone: false },
  odds: { typed: "", question: "", policy: "random", simulated: false },
  files: { reader: "gm", against: "" },
  check: { receipt: "" },
};

const GOOD_NEWS_MS = 8000;
let draw;
let scheduled = false;

export const onChange = (listener) => (draw = listener);

/** Change the state, or a `part` of it. The page is drawn once for all changes made together. */
export function update(changes = {}, part = state) {
  Object.assign(part, changes);
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    draw();
  });
}

/** Good news goes by itself. A problem stays until it is dismissed, or something else is done. */
export function notify(text, kind = "problem") {
  const notice = text && { text, kind };
  update({ notice });
  if (kind === "good") setTimeout(() => state.notice === notice && notify(null), GOOD_NEWS_MS);
}

/** `view` is given the dialog's own `fields`, which go when it closes. */
export const openDialog = (view, fields = {}) => update({ dialog: { view, ...fields }, aim: null });

export function closeDialog(dialog = state.dialog) {
  if (state.dialog === dialog) update({ dialog: null });
}

export const lookAt = (entry) => update({ at: entry >= state.live.head ? null : Math.max(entry, 1), earlier: 0, aim: null });

export const isGm = () => !state.live.player;

/** Whether a button for this verb belongs on the page. The server decides what is allowed. */
export const may = (verb) => state.at === null && !state.eyes && state.live.verbs.includes(verb);
