/* A line chart of times, which always start from zero. */
/* global svg, distinct, milliseconds */
/* exported lineChart, ticksUpTo */
"use strict";

/**
 * @typedef {{x: number, label: string, median: number, low: number, high: number,
 *   note?: string}} Point A point with a note gets a ring.
 * @typedef {{name: string, color: string, points: Point[]}} Line
 * @typedef {{x: number, label: string, note: string}} Failure A cross on the x axis.
 */

const CHART = {width: 400, height: 220, left: 40, right: 20, top: 22, bottom: 40};
const LETTER_WIDTH = 6;
const TICK_LETTERS = 12;

/** Round numbers from zero to at least `most`. @param {number} most */
function ticksUpTo(most) {
  const rough = Math.max(most, 0.001) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find(multiple => unit * multiple >= rough * 0.999);
  return Array.from({length: Math.max(1, Math.ceil(most / step)) + 1},
    (_, index) => Number((index * step).toPrecision(6)));
}

/**
 * Cuts a long label round where it parts from the one most like it.
 * @param {string} label @param {string[]} labels @param {number} room In letters.
 */
function shortened(label, labels, room) {
  if (label.length <= room + 2) return label;
  const shared = Math.max(0, ...labels.filter(other => other !== label)
    .map(other => `${label}\0`.split("").findIndex((letter, index) => letter !== other[index])));
  const start = Math.min(Math.max(0, shared - Math.floor(room / 2)), label.length - room);
  return (start ? "…" : "") + label.slice(start, start + room) +
    (start + room < label.length ? "…" : "");
}

/** The least room in which no two labels read alike. @param {string[]} labels */
function roomFor(labels) {
  let room = TICK_LETTERS;
  while (distinct(labels.map(label => shortened(label, labels, room))).length < labels.length) {
    room += 2;
  }
  return room;
}

/**
 * Labels as many points as fit, from the right, since the last matters most.
 * @param {(Point|Failure)[]} points @param {(x: number) => number} toX
 */
function xLabels(points, toX) {
  const labels = [];
  const names = distinct(points.map(point => point.label));
  const room = roomFor(names);
  let free = Infinity;
  for (const point of [...points].sort((a, b) => b.x - a.x)) {
    const text = shortened(point.label, names, room);
    const half = text.length * LETTER_WIDTH / 2;
    const x = Math.max(half, Math.min(toX(point.x), CHART.width - half));
    if (x + half > free) continue;
    free = x - half - LETTER_WIDTH;
    labels.push(svg("text", {x, y: CHART.height - CHART.bottom + 16, "text-anchor": "middle"},
      text));
  }
  return labels;
}

/** @param {Line} line @param {(x: number) => number} toX @param {(ms: number) => number} toY */
function drawLine({name, color, points}, toX, toY) {
  const path = key => points.map(point => `${toX(point.x)},${toY(point[key])}`);
  const dots = points.map(point => {
    const center = {cx: toX(point.x), cy: toY(point.median)};
    const tip = [name, `${point.label}: ${milliseconds(point.median)}`, point.note];
    return [point.note && svg("circle", {...center, r: 6.5, class: "ring"}),
      svg("circle", {...center, r: points.length > 24 ? 2 : 3.5, fill: color, class: "dot"},
        svg("title", {}, tip.filter(Boolean).join("\n")))];
  });
  return svg("g", {},
    svg("polygon", {class: "band", fill: color,
      points: [...path("low"), ...path("high").reverse()].join(" ")}),
    svg("polyline", {class: "curve", stroke: color, points: path("median").join(" ")}),
    dots);
}

/** @param {Line[]} lines @param {string} axis What the x axis shows. @param {Failure[]} failures */
function lineChart(lines, axis, failures = []) {
  const points = lines.flatMap(line => line.points);
  const places = [...points, ...failures];
  const first = places.reduce((least, point) => Math.min(least, point.x), Infinity);
  const last = places.reduce((most, point) => Math.max(most, point.x), -Infinity);
  const ticks = ticksUpTo(points.reduce((most, point) => Math.max(most, point.high), 0));
  const right = CHART.width - CHART.right;
  const floor = CHART.height - CHART.bottom;
  const inset = CHART.left + 10;
  const toX = x => inset + (right - 10 - inset) * (last > first ? (x - first) / (last - first) : 1);
  const toY = ms => floor - (floor - CHART.top) * ms / ticks.at(-1);
  return svg("svg", {viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img",
    "aria-label": `Milliseconds by ${axis}`},
  svg("text", {x: CHART.left - 8, y: 9, "text-anchor": "end"}, "ms"),
  ticks.map(tick => [
    svg("line", {class: "grid", x1: CHART.left, x2: right, y1: toY(tick), y2: toY(tick)}),
    svg("text", {x: CHART.left - 8, y: toY(tick) + 4, "text-anchor": "end"}, String(tick))]),
  xLabels(places, toX),
  svg("text", {x: (CHART.left + right) / 2, y: CHART.height - 5, "text-anchor": "middle"}, axis),
  lines.map(line => drawLine(line, toX, toY)),
  failures.map(({x, label, note}) =>
    svg("path", {class: "cross", d: `M${toX(x) - 4} ${floor - 4}l8 8m0 -8l-8 8`},
      svg("title", {}, `${label}: ${note}`))));
}
