// The links to this table, each with its QR code.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { read } from "../core/reads.js";
import { openDialog, update } from "../core/store.js";
import { attempt, button, labelled, loaded, modal, quiet, row, select, toggle, warning } from "../core/widgets.js";
import { openForm } from "../play/forms.js";

const here = location.origin + location.pathname;
const onLoopback = /^(localhost|127\.|\[::1\])/.test(location.host);

function links(dialog) {
  const draw = ({ links: all, addresses, how_to_open: howToOpen }) => {
    const bases = onLoopback && addresses.length ? addresses : [here];
    const base = bases.includes(dialog.base) ? dialog.base : bases[0];
    const link = all.find((each) => each.holder === dialog.holder) ?? all[0];
    const url = `${base}?token=${link.token}`;
    const replace = () => attempt(dialog, async () => {
      const { token } = await post("links", { holder: link.holder });
      if (link.holder === "gm") location.search = `?token=${token}`;
      update({ sure: false, replaced: token }, dialog);
    });
    const code = read("qr", { text: url });
    return [
      row(all.map(({ holder, title }) => toggle(title, holder === link.holder, () => update({ holder, sure: false }, dialog), { key: holder })),
        button("Seat a player…", () => openForm("seat"), { class: "chip" })),
      link.holder === "gm" && warning("This link shows every secret and can do everything. Keep it to yourself."),
      onLoopback && !addresses.length && h("div", { class: "conflict" },
        h("p", {}, "Phones cannot open this link yet, because the server answers only this computer. To open it to the room's network, stop it with Ctrl-C and start it like this. Your links will stay the same."),
        h("code", { class: "words" }, howToOpen.split(/(?= --)/).map((part) => h("span", {}, part)))),
      h("div", { class: "qr" }, code.data && !code.stale && h("img", { src: code.data.image, alt: `QR code of the link for ${link.title}` })),
      h("a", { class: "mono", href: url, target: "_blank" }, url),
      bases.length > 1 && labelled("This computer's address", select(dialog, "base", bases.map((each) => [each, each]), { value: base })),
      link.fixed
        ? quiet("An environment variable of the server fixes this link.")
        : row(dialog.sure
          ? [h("span", {}, "The old link will stop working."), button("Replace it", replace, { class: "primary" }), button("Keep it", () => update({ sure: false }, dialog))]
          : button("Replace this link…", () => update({ sure: true }, dialog))),
    ];
  };
  return modal(dialog, "Links", loaded(read("links", { after: dialog.replaced }), draw));
}

export const openLinks = () => openDialog(links, { holder: "players" });
