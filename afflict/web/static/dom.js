// Building the page. Text goes in as text nodes, and is never parsed as markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value || value === 0) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

export const textBox = (attributes) =>
  h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

export const labelled = (text, control) => h("label", {}, h("span", {}, text), control);

export const select = (choices, chosen, attributes = {}) =>
  h("select", attributes, choices.map((each) => h("option", { value: each, selected: each === chosen }, each)));

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

/** Lines as the terminal prints them. */
export const lines = (said) =>
  h("div", { class: "lines" }, said.map(({ text, style, depth }) =>
    h("p", { class: style, style: { marginLeft: `${Math.min(depth, 8) * 0.8}em` } }, text)));

/**
 * Replace a node's content. Whatever had the focus keeps it, by its `data-focus`. If that is gone,
 * the `data-fallback` around it names its heir.
 */
export function redraw(node, ...children) {
  const had = node.contains(document.activeElement) && document.activeElement;
  const heirs = had ? [had.dataset.focus, had.closest("[data-fallback]")?.dataset.fallback] : [];
  node.replaceChildren(...present(children));
  const found = heirs.map((name) => name && node.querySelector(`[data-focus="${CSS.escape(name)}"]:not(:disabled)`));
  found.find(Boolean)?.focus({ preventScroll: true });
}

/** Scroll a box, and never the page, until something in it shows. */
export function reveal(box, node) {
  if (!node) return;
  const [outer, inner] = [box, node].map((each) => each.getBoundingClientRect());
  const beyond = (start, end) => Math.min(inner[start] - outer[start], Math.max(inner[end] - outer[end], 0));
  box.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

/** Show a modal dialog, which is thrown away when it closes. */
export function dialog(title, ...children) {
  const close = button("×", () => node.close(), { class: "plain close", "aria-label": "Close" });
  const node = h("dialog", { "aria-label": title, onclose: () => node.remove() },
    h("h2", {}, title), children, close);
  document.body.append(node);
  node.showModal();
  return node;
}

export const alertLine = () => h("p", { class: "problem", role: "alert" });
