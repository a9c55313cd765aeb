/* What the sections of a sweep's report share: elements, numbers, colours and names. */
/* exported html, svg, table, legend, swatch, groupBy, distinct, milliseconds, count, colorAt,
   show, traits, describe, cellTitle */
"use strict";

/**
 * @typedef {{name: string, median: number, low: number, high: number, min: number, p95: number,
 *   budget: ?number, over: boolean, cached: boolean, draws: number, triangles: number}} Series
 * @typedef {{name: string, tier: string, width: number, height: number, values: Object,
 *   device: {id: string, renderer?: string, version?: string, software?: boolean},
 *   frame?: Series, passes: Series[], error?: string}} Cell
 * @typedef {{label: string, started: string, settings: Object, cells: Cell[]}} Run
 */

const PALETTE = ["#2f7ebd", "#ee8a2b", "#3aa58a", "#d5566a", "#8a6bc4", "#d9b432", "#63bfe0",
  "#97693f", "#e08fc3", "#7fae3e", "#3d4f9e", "#8896a0"];

/** @param {Element} node @param {Object} attributes @param {Array} children */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** @param {string} tag @param {Object} attributes @param {...(Node|string|Array)} children */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Object} attributes @param {...(Node|string|Array)} children */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string[]} headings @param {Array[]} rows */
function table(headings, rows) {
  return html("table", {},
    html("tr", {}, headings.map(text => html("th", {scope: "col"}, text))),
    rows.map(row => html("tr", {}, row.map(entry => html("td", {}, entry)))));
}

/** Past the palette, hues step by the golden angle. @param {number} index */
function colorAt(index) {
  return PALETTE[index] ?? `hsl(${index * 137.5} 45% 58%)`;
}

/** @param {string} color */
function swatch(color) {
  return html("span", {class: "swatch", style: `background: ${color}`});
}

/** @param {{name: string, color: string}[]} entries */
function legend(entries) {
  return html("div", {class: "legend"},
    entries.map(({name, color}) => html("span", {}, swatch(color), name)));
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf @returns {T[][]} */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

/** @template T @param {T[]} items @returns {T[]} */
function distinct(items) {
  return [...new Set(items)];
}

/** @param {number} ms */
function milliseconds(ms) {
  return `${ms.toFixed(2)} ms`;
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** A JSON value as a person would type it. @param {*} value */
function show(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** What sets a cell apart within its scene and device. @param {Cell} cell */
function traits(cell) {
  return new Map([["tier", cell.tier], ["size", `${cell.width}×${cell.height}`],
    ...Object.entries(cell.values).map(([pointer, value]) =>
      [pointer, `${pointer} = ${show(value)}`])]);
}

/** @param {Cell} cell @param {string[]} keys Which of its traits to name. */
function describe(cell, keys = [...traits(cell).keys()]) {
  const own = traits(cell);
  return keys.filter(key => own.has(key)).map(key => own.get(key)).join(" · ");
}

/** @param {Cell} cell */
function cellTitle(cell) {
  return `${cell.name} · ${describe(cell)} on ${cell.device.id}`;
}
