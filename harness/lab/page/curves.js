/* Scaling curves and trends: a chart for each scene on each device, with a line for each
 * combination of what else was varied. */
/* global html, legend, groupBy, distinct, colorAt, show, traits, describe, cellTitle, lineChart */
/* exported drawScaling, drawTrends */
"use strict";

/** @typedef {{cell: Cell, x: number, label: string, note?: string}} Placed */

/** @param {Cell} cell @param {string} pass A pass's name, or "" for the frame. */
function seriesOf(cell, pass) {
  return pass ? cell.passes.find(series => series.name === pass) : cell.frame;
}

/** The traits that differ between cells. @param {Cell[]} cells */
function varying(cells) {
  const all = cells.map(traits);
  return distinct(all.flatMap(own => [...own.keys()]))
    .filter(key => distinct(all.map(own => own.get(key))).length > 1);
}

/**
 * @param {Placed[]} placed Those of one scene and device.
 * @param {{key?: string, name: string}} axis
 * @param {string} pass
 */
function curveCard(placed, axis, pass) {
  const keys = varying(placed.map(({cell}) => cell)).filter(key => key !== axis.key);
  const measured = placed.filter(({cell}) => !cell.error);
  const failures = placed.filter(({cell}) => cell.error).map(({cell, x, label}) =>
    ({x, label, note: `${cellTitle(cell)} failed: ${cell.error}`}));
  const lines = groupBy(measured, ({cell}) => describe(cell, keys)).map((group, index) => ({
    name: describe(group[0].cell, keys),
    color: colorAt(index),
    points: group.map(point => ({...seriesOf(point.cell, pass), ...point}))
      .sort((a, b) => a.x - b.x),
  }));
  if (!lines.some(line => line.points.length > 1)) return [];
  const {cell} = placed[0];
  const fixed = [...traits(cell).keys()].filter(key => key !== axis.key && !keys.includes(key));
  const context = [pass || "frame", cell.device.id, describe(cell, fixed)].filter(Boolean);
  return html("div", {class: "card"},
    html("h3", {}, cell.name, html("span", {class: "quiet"}, context.join(" · "))),
    lineChart(lines, axis.name, failures), keys.length > 0 && legend(lines));
}

/** Sizes get charts of their own, unless they are the axis. @type {typeof curveCard} */
function curveCards(placed, axis, pass) {
  const chartOf = ({cell}) =>
    show([cell.device.id, cell.name, axis.key !== "size" && traits(cell).get("size")]);
  return groupBy(placed.filter(({cell}) => cell.error || seriesOf(cell, pass)), chartOf)
    .flatMap(group => curveCard(group, axis, pass));
}

/** Numbers lie to scale, and other values in the order given. @param {Cell[]} cells */
function placeByValue(cells, pointer) {
  const labels = distinct(cells.map(cell => show(cell.values[pointer])));
  const numeric = cells.every(cell => typeof cell.values[pointer] === "number");
  return cells.map(cell => {
    const label = show(cell.values[pointer]);
    return {cell, label, x: numeric ? cell.values[pointer] : labels.indexOf(label)};
  });
}

/** @param {Cell[]} cells @param {string} pass */
function drawScaling(cells, pass) {
  const bySize = cells.map(cell =>
    ({cell, x: cell.width * cell.height, label: traits(cell).get("size")}));
  const pointers = distinct(cells.flatMap(cell => Object.keys(cell.values)));
  return [...curveCards(bySize, {key: "size", name: "resolution, by pixel count"}, pass),
    ...pointers.flatMap(pointer => curveCards(
      placeByValue(cells.filter(cell => pointer in cell.values), pointer),
      {key: pointer, name: pointer}, pass))];
}

/** What, besides the scene, decides a cell's times. @param {Run} run @param {Cell} cell */
function setupOf({settings = {}}, cell) {
  return [cell.machine, cell.device.renderer, cell.device.version, `${cell.clock} clock`,
    settings.cold ? "cold" : "with cached passes", `step ${settings.step}`,
    `${settings.warmup} to warm up`, `${settings.frames} frames`];
}

/** @param {Run[]} runs @param {string} pass */
function drawTrends(runs, pass) {
  const labelOf = run => String(run.label || run.started);
  const latestSetups = new Map();
  const placed = runs.flatMap((run, x) => run.cells.map(cell => {
    if (!cell.frame) return {cell, x, label: labelOf(run)};
    const setup = setupOf(run, cell);
    const earlier = latestSetups.get(cellTitle(cell)) ?? setup;
    latestSetups.set(cellTitle(cell), setup);
    const changes = setup.filter((part, index) => part !== earlier[index]).join(", ");
    return {cell, x, label: labelOf(run), note: changes && `changed to ${changes}`};
  }));
  const failures = runs.flatMap(run => run.cells.filter(cell => cell.error).map(cell =>
    html("p", {}, html("span", {class: "bad"}, "Failed"), ` in ${labelOf(run)}: `,
      html("b", {}, cellTitle(cell)), `: ${cell.error}`)));
  return [...curveCards(placed, {name: "sweep"}, pass),
    ...runs.length > 1 && failures.length ? [html("div", {class: "card"}, failures)] : []];
}
