// Builds the page's nodes. Text is always added as text, never parsed as markup.

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} id @returns {HTMLElement} */
export const byId = (id) => document.getElementById(id);

/**
 * Sets attributes, or listeners for keys that start with "on". False and undefined are left out.
 * @param {Element} node @param {object} attributes @param {Array<Node|string|false>} children
 */
function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(key, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

/** @param {string} tag @param {object} [attributes] @returns {HTMLElement} */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {object} [attributes] @returns {SVGElement} */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/** Puts the icons into the page, so that a new one needs no server. */
export async function loadIcons() {
  const text = await (await fetch("web/icons.svg")).text();
  const sheet = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  document.body.append(shape("svg", {hidden: true}, ...sheet.children));
}

/** @param {string} name a symbol of icons.svg */
export function icon(name) {
  return shape("svg", {class: "icon", "aria-hidden": true},
    shape("use", {href: `#icon-${name}`}));
}

/** @param {string} name @param {string} label @param {(event: Event) => void} onclick */
export function iconButton(name, label, onclick) {
  return element("button", {class: `quiet ${name}`, title: label, "aria-label": label, onclick},
    icon(name));
}

/**
 * Fills a select, and leaves it alone if nothing changed, since it may be open.
 * @param {HTMLSelectElement} select @param {Array<[string, string]>} options values and labels
 * @param {string} chosen
 */
export function setOptions(select, options, chosen) {
  const shown = [...select.options].map((option) => [option.value, option.text]);
  if (JSON.stringify(shown) !== JSON.stringify(options)) {
    select.replaceChildren(...options.map(([value, label]) => element("option", {value}, label)));
  }
  select.value = chosen;
}

/**
 * Follows drags that start on `handle`.
 * @param {Element} handle
 * @param {(event: PointerEvent) => {move: (event: PointerEvent) => void, end?: () => void}} start
 */
export function onDrag(handle, start) {
  handle.addEventListener("pointerdown", (down) => {
    if (down.button !== 0) return;
    down.stopPropagation();
    handle.setPointerCapture(down.pointerId);
    const {move, end} = start(down);
    handle.addEventListener("pointermove", move);
    handle.addEventListener("lostpointercapture", () => {
      handle.removeEventListener("pointermove", move);
      end?.();
    }, {once: true});
  });
}

/** "shallow_color" as "Shallow color". @param {string} name */
export const titleOf = (name) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, " ");
