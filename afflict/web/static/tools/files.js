// Files: saving the campaign in its forms, and loading a roster, a script or house rules.

import { open } from "../core/api.js";
import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { isGm, may, notify, openDialog, state } from "../core/store.js";
import { choice, labelled, section, select } from "../core/widgets.js";
import { complain, write } from "../core/writes.js";
import { answerDialog } from "./answers.js";

const MOST_BYTES = 700_000;
const FORMATS = [
  ["html", "Report", "The story and its charts, to read or print"],
  ["csv", "Spreadsheet", "A row for each event"],
  ["roster", "Roster", "The characters, for a spreadsheet or another campaign"],
  ["script", "Script", "The commands that play it all again"],
  ["jsonl", "Record", "Every entry, for “afflict verify” and other programs"],
];

/** A plain link would put the token in the browser's list of downloads. */
async function save(path, query) {
  notify("Preparing the file…", "good");
  try {
    const response = await open(path, query);
    const [, encoded, plain] = response.headers.get("content-disposition").match(/filename(?:\*=utf-8''(.*)|="(.*)")/);
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(await response.blob()), download: plain ?? decodeURIComponent(encoded),
    });
    link.click();
    URL.revokeObjectURL(link.href);
    notify(`Saved ${link.download}.`, "good");
  } catch (problem) {
    notify(problem.message);
  }
}

async function load({ target }) {
  const [file] = target.files;
  if (!file) return;
  if (file.size > MOST_BYTES) return notify(`${file.name} is too large for the page, which takes up to 700 kB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  target.value = "";
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  await write("load", { name: file.name, content })
    .then((outcome) => openDialog(answerDialog, { title: file.name, said: outcome.lines }), complain);
}

export const loadButton = (text) =>
  h("label", { class: "button" }, text, h("input", { type: "file", accept: ".csv,.encounter,.toml,.txt", class: "unseen-input", onchange: load }));

export function filesSection() {
  const { files } = state;
  const others = isGm() ? read("branches").data?.branches.map((each) => each.name).filter((name) => name !== state.live.branch) ?? [] : [];
  const against = others.includes(files.against) ? files.against : "";
  const exported = (format) => save("export", { format, player: files.reader === "players" || null, against: format === "html" ? against : null });
  return section("Files",
    isGm() && [
      choice("Backup", "A whole copy of the campaign, with every branch and secret", () => save("backup")),
      h("div", { class: "fields" },
        labelled("Export", select(files, "reader", [["gm", "the GM's copy"], ["players", "the players' copy"]])),
        others.length > 0 && labelled("Report beside the branch",
          select(files, "against", [["", "none"], ...others.map((name) => [name, name])], { value: against }))),
    ],
    h("div", { class: "commands" }, FORMATS.map(([format, name, use]) => choice(name, use, () => exported(format)))),
    may("add") && loadButton("Load a roster, an encounter or house rules"));
}
