// Saving the log as a file.

import { open } from "./api.js";
import { button, h } from "./dom.js";
import { notify } from "./store.js";

const FORMATS = {
  html: "A report to read, with charts",
  script: "A script that plays it all again",
  csv: "A row for each event, for a spreadsheet",
  jsonl: "Every entry, for programs",
};

/** A plain link would put the token in the browser's list of downloads. */
async function save(format, trigger) {
  trigger.disabled = true;
  try {
    const response = await open("export", { format });
    const [, download] = response.headers.get("content-disposition").match(/filename="(.*)"/);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download }).click();
    URL.revokeObjectURL(href);
  } catch (problem) {
    notify(problem.message);
  }
  trigger.disabled = false;
}

export const exportPanel = () => ({
  controls: h("ul", { class: "choices" }, Object.entries(FORMATS).map(([format, use]) =>
    h("li", {}, button(format, ({ target }) => save(format, target)), use))),
  draw: async () => null,
});
