// The page starts here. Each part draws itself whenever the table changes.

import { follow } from "./api.js";
import "./buttons.js";
import "./cards.js";
import { byId } from "./dom.js";
import "./header.js";
import "./panels.js";
import "./skips.js";
import { logChanged, notify } from "./store.js";
import "./story.js";

follow(logChanged, (problem) => {
  if (!problem && byId("link").className === "lost") notify("");
  const locked = problem?.error === "unauthorized";
  byId("locked").hidden = !locked;
  Object.assign(byId("link"), problem ? { textContent: "offline", className: "lost" } : { textContent: "live", className: "live" });
});
