// Views give descriptions of elements, and `patch` makes the document match them.
// Text goes in as text nodes, and is never parsed as markup.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked"]);
const HOOKS = new Set(["key", "created", "patched"]);
const described = new WeakMap();

const present = (children) =>
  children.flat(Infinity).filter((child) => child || child === 0)
    .map((child) => (typeof child === "object" ? child : { text: String(child) }));

/**
 * `key` tells an element from its siblings. `created` and `patched` are called with the element
 * once it is in the document. A `class` may be a list, whose false items are left out.
 */
export function h(tag, attributes = {}, ...children) {
  if (Array.isArray(attributes.class)) attributes.class = attributes.class.filter(Boolean).join(" ");
  return { tag, attributes, children: present(children) };
}

const identity = ({ tag, attributes }) =>
  tag && `${tag} ${attributes.key ?? attributes.id ?? attributes["aria-label"] ?? (attributes.class || "").split(" ")[0]}`;

function create({ tag }, parent) {
  if (!tag) return document.createTextNode("");
  return tag === "svg" || parent.namespaceURI === SVG ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function assign(node, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name];
    if (LIVE_PROPERTIES.has(name)) {
      if (node[name] !== value) node[name] = value ?? "";
    } else if (HOOKS.has(name) || value === before[name]) {
      continue;
    } else if (name.startsWith("on")) {
      node[name] = value ? (event) => void value(event) : null; // To return false would cancel the event.
    } else if (value || value === 0) {
      node.setAttribute(name, value === true ? "" : value);
    } else {
      node.removeAttribute(name);
    }
  }
}

function reconcile(parent, wanted, hooks) {
  const spare = Map.groupBy([...parent.childNodes].filter((node) => described.has(node)), (node) => identity(described.get(node)));
  const nodes = wanted.map((each) => spare.get(identity(each))?.shift() ?? create(each, parent));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    const [before, after] = [described.get(node), wanted[index]];
    described.set(node, after);
    while (next && !described.has(next)) next = next.nextSibling;
    // A node that stays where it is keeps its focus and its scrolling.
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (after === before) return;
    if (!after.tag) {
      if (node.data !== after.text) node.data = after.text;
      return;
    }
    reconcile(node, after.children, hooks);
    assign(node, before?.attributes ?? {}, after.attributes);
    const { created, patched } = after.attributes;
    if (created && !before) hooks.push(() => created(node));
    if (patched) hooks.push(() => patched(node));
  });
}

/** A view of data that never changes is described once, and `patch` then passes over it. */
export function remembered(view) {
  const made = new WeakMap();
  return (data) => made.get(data) ?? made.set(data, view(data)).get(data);
}

export function patch(parent, ...children) {
  const hooks = [];
  reconcile(parent, present(children), hooks);
  for (const hook of hooks) hook();
}
