// The page is one function of one state. Everything else changes that state.

import { patch } from "./core/dom.js";
import { follow } from "./core/live.js";
import { forgetUnread } from "./core/reads.js";
import { onChange, state, update } from "./core/store.js";
import { guardTaps } from "./core/taps.js";
import { page } from "./page.js";
import { catchTyping } from "./play/command.js";

onChange(() => {
  patch(document.body, page());
  forgetUnread();
  document.title = state.live?.turn ? `${state.live.turn}'s turn · afflict` : "afflict";
  document.documentElement.dataset.theme = state.theme;
});

const wide = matchMedia("(min-width: 60rem)");
wide.onchange = () => update({ wide: wide.matches });
wide.onchange();
guardTaps();
catchTyping();
follow();
