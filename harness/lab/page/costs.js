/* A stacked bar for each cell. Each device has its own scale, since one may be 100 times slower. */
/* global html, table, legend, swatch, groupBy, distinct, milliseconds, count, describe, colorAt,
   lineChart, ticksUpTo */
/* exported drawCosts, dearestPass */
"use strict";

/** @param {Cell} cell */
function dearestPass(cell) {
  const [pass] = [...cell.passes].sort((a, b) => b.median - a.median);
  return pass && `dearest pass: ${pass.name}, ${milliseconds(pass.median)}`;
}

/** @param {Cell} cell @param {Map<string, string>} colors */
function passTable(cell, colors) {
  const times = series => [
    html("span", {class: series.over ? "bad" : ""}, series.median.toFixed(2)),
    series.min.toFixed(2), series.p95.toFixed(2), series.budget?.toFixed(2)];
  const rows = cell.passes.map(pass => [
    [swatch(colors.get(pass.name)), pass.name,
      pass.cached && html("span", {class: "quiet"}, " (cached)")],
    ...times(pass), pass.draws?.toLocaleString("en"), pass.triangles?.toLocaleString("en")]);
  return table(["pass", "median ms", "min", "p95", "budget", "draws", "triangles"],
    [...rows, [html("b", {}, "frame"), ...times(cell.frame), "", ""]]);
}

/** @param {Cell} cell @param {Map<string, string>} colors */
function figures(cell, colors) {
  const points = cell.samples.map((ms, index) => ({x: index, median: ms, low: ms, high: ms,
    label: String(Math.floor(index * cell.frames / cell.samples.length) + 1)}));
  const facts = [dearestPass(cell), count(cell.frames, "frame"),
    cell.target_bytes && `${(cell.target_bytes / 2 ** 20).toFixed(1)} MiB of targets`,
    cell.budget_ms && `the tier allows ${milliseconds(Number(cell.budget_ms))}`,
    cell.load !== null && `load ${cell.load}`,
    cell.temperature !== null && `${cell.temperature} °C`];
  return html("div", {class: "figures"}, passTable(cell, colors),
    html("div", {style: "max-width: 440px"},
      lineChart([{name: "frame", color: colorAt(0), points}], "frame, in the order measured"),
      html("p", {class: "quiet"}, facts.filter(Boolean).join(" · ")),
      [cell.warnings].flat().map(warning => html("p", {class: "quiet"}, warning))));
}

/** @param {Cell} cell @param {(ms: number) => string} share @param {Map<string, string>} colors */
function costRow(cell, share, colors) {
  if (!cell.frame) {
    return html("div", {class: "row"}, html("span", {}, describe(cell)),
      html("span", {class: cell.error ? "bad" : "quiet"}, cell.error ? "failed" : "not measured"),
      html("span", {}));
  }
  const segments = cell.passes.map(pass => html("span", {class: "segment",
    title: `${pass.name}: ${milliseconds(pass.median)}`,
    style: `width: ${share(pass.median)}; background: ${colors.get(pass.name)}`}));
  const budget = cell.frame.budget;
  const row = html("details", {}, html("summary", {class: "row"},
    html("span", {}, describe(cell)),
    html("span", {class: "track"}, segments, share(budget) && html("span",
      {class: "limit", title: `budget: ${milliseconds(budget)}`, style: `left: ${share(budget)}`})),
    html("span", {class: cell.frame.over ? "bad" : ""}, milliseconds(cell.frame.median))));
  row.addEventListener("toggle", () => row.append(figures(cell, colors)), {once: true});
  return row;
}

/** @param {Cell[]} cells Those of one device. @param {Map<string, string>} colors */
function deviceCosts(cells, colors) {
  const totals = cells.map(cell => cell.passes.reduce((sum, pass) => sum + pass.median, 0));
  const longest = Math.max(...totals);
  // A budget far past every bar would only squeeze them.
  const near = cells.map(cell => cell.frame?.budget ?? 0).filter(ms => ms < 2 * longest);
  const ticks = ticksUpTo(Math.max(longest, ...near));
  const share = ms => ms !== null && ms <= ticks.at(-1) ? `${100 * ms / ticks.at(-1)}%` : "";
  const names = distinct(cells.flatMap(cell =>
    cell.passes.filter(pass => pass.median > 0).map(pass => pass.name)));
  const letters = Math.min(48, Math.max(...cells.map(cell => describe(cell).length)));
  const {device} = cells.find(cell => cell.frame) ?? cells[0];
  return html("div", {class: "card", style: `--label-width: ${letters}ch`},
    html("h3", {}, device.id, html("span", {class: "quiet"}, device.renderer)),
    legend(names.map(name => ({name, color: colors.get(name)}))),
    groupBy(cells, cell => cell.name).map(group =>
      [html("h4", {}, group[0].name), group.map(cell => costRow(cell, share, colors))]),
    longest > 0 && html("div", {class: "row"}, html("span", {}),
      html("span", {class: "track ruler"}, ticks.map(tick =>
        html("span", {class: "tick", style: `left: ${share(tick)}`}, String(tick)))),
      html("span", {class: "quiet"}, "frame")));
}

/** @param {Cell[]} cells @param {Map<string, string>} colors The colour of each pass. */
function drawCosts(cells, colors) {
  return groupBy(cells, cell => cell.device.id).map(group => deviceCosts(group, colors));
}
