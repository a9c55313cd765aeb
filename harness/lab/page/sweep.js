/* Lays out the report of the latest sweep, and redraws it when a filter changes. */
/* global html, table, groupBy, distinct, milliseconds, count, colorAt, show, cellTitle, drawCosts,
   dearestPass, drawScaling, drawTrends */
"use strict";

/** @type {Run[]} */
const runs = JSON.parse(document.getElementById("data").textContent);
const latest = runs.at(-1);

/** The costliest passes come first, and so get the most distinct colours. */
const passNames = groupBy(latest.cells.flatMap(cell => cell.passes), pass => pass.name)
  .map(group => ({name: group[0].name, ms: group.reduce((sum, pass) => sum + pass.median, 0)}))
  .sort((a, b) => b.ms - a.ms).map(({name}) => name);
const passColors = new Map(passNames.map((name, index) => [name, colorAt(index)]));

/** @type {Object<string, (cell: Cell) => string>} */
const FILTERS = {
  scene: cell => cell.name,
  tier: cell => cell.tier,
  device: cell => cell.device.id,
};

/** @param {string} name @param {string} figure @param {string} note @param {boolean} bad */
function tile(name, figure, note, bad = false) {
  return html("div", {}, html("dt", {}, name),
    html("dd", {class: bad ? "figure bad" : "figure"}, figure), html("dd", {class: "quiet"}, note));
}

function drawTiles() {
  const {cells} = latest;
  const measured = cells.filter(cell => cell.frame);
  const [slowest] = [...measured].sort((a, b) => b.frame.median - a.frame.median);
  const limited = measured.filter(cell => cell.excesses ||
    [cell.frame, ...cell.passes].some(series => series.budget !== null)).length;
  const over = cells.filter(cell => cell.over).length;
  const failed = cells.filter(cell => cell.error).length;
  const pending = cells.length - measured.length - failed;
  const extent = Object.entries(FILTERS).map(([noun, of]) =>
    count(distinct(cells.map(of)).length, noun));
  return [
    tile("Cells measured", String(measured.length), extent.join(", ")),
    tile("Slowest frame", slowest ? milliseconds(slowest.frame.median) : "–",
      slowest && [cellTitle(slowest), dearestPass(slowest)].filter(Boolean).join("; ")),
    tile("Over budget", limited ? String(over) : "–",
      limited ? `of ${count(limited, "cell")} with a budget` : "no budget was enforced", over > 0),
    tile("Failed", String(failed),
      pending ? `and ${pending} not reached` : `of ${count(cells.length, "cell")}`, failed > 0),
  ];
}

/** "3 rounds", or how far an unfinished sweep got. @param {number} planned */
function roundsDone(planned) {
  const done = latest.cells.filter(cell => !cell.error).map(cell => cell.rounds);
  return done.every(rounds => rounds >= planned) ? count(planned, "round")
    : `unfinished: ${range(done, "")} of ${count(planned, "round")}`;
}

function drawHeader() {
  const {frames = 0, warmup = 0, rounds = 1, cold} = latest.settings ?? {};
  const started = String(latest.started).replace("T", " ").replace(/:\d\dZ/, " UTC");
  const title = latest.label || `Sweep of ${started}`;
  document.title = `${title} · tidepool`;
  document.getElementById("title").textContent = title;
  document.getElementById("method").textContent = [latest.label && started,
    `${roundsDone(rounds)} of ${count(frames, "frame")}, after ${warmup} to warm up`,
    cold && "cached passes run in every frame",
    `tidepool ${latest.tidepool}`].filter(Boolean).join(" · ");
  document.getElementById("tiles").append(...drawTiles());
}

/** @param {Cell[]} cells */
function drawProblems(cells) {
  const line = (kind, cell, text) =>
    html("p", {}, html("span", {class: "bad"}, kind), " ", html("b", {}, cellTitle(cell)), text);
  const lines = cells.flatMap(cell => cell.error ? [line("Failed", cell, `: ${cell.error}`)]
    : [cell.frame, ...cell.passes].filter(series => series?.over).map(({name, median, budget}) =>
      line("Over budget", cell,
        `: ${name} takes ${milliseconds(median)}, and may take ${budget}`)));
  lines.push(...cells.flatMap(cell =>
    (cell.excesses ?? []).map(text => line("Over budget", cell, `: ${text}`))));
  return lines.length ? [html("div", {class: "card"}, lines)] : [];
}

/** The least and the greatest reading. @param {?number[]} readings @param {string} unit */
function range(readings, unit) {
  const known = readings.filter(Number.isFinite).sort((a, b) => a - b);
  return known.length ? distinct([known[0], known.at(-1)]).join(" to ") + unit : "not exposed";
}

/** @param {Cell[]} cells */
function drawDevices(cells) {
  const measured = cells.filter(cell => cell.frame);
  const groups = groupBy(measured, cell => show([cell.device, cell.machine]));
  const rows = groups.map(group => {
    const {device, machine, clock, host} = group[0];
    const clocks = distinct(group.flatMap(cell => Object.keys(cell.host?.clocks_mhz ?? {})));
    return [html("b", {}, device.id),
      [device.renderer, html("div", {class: "quiet"}, device.version)], machine, clock,
      range(group.map(cell => cell.load), host ? ` on ${count(host.cores ?? 0, "core")}` : ""),
      range(group.map(cell => cell.temperature), " °C"),
      clocks.length ? clocks.map(name => html("div", {},
        `${name}: ${range(group.map(cell => cell.host?.clocks_mhz?.[name]), " MHz")}`))
        : "not exposed"];
  });
  if (!rows.length) return [];
  return [
    html("div", {class: "card"},
      table(["device", "driver", "machine", "timer", "load", "temperature", "clocks"], rows)),
    html("p", {class: "quiet", style: "margin-top: 12px"},
      groups.some(([cell]) => cell.device.software) && "A software device's times show which " +
      "changes add work. They do not say what a frame costs on a phone, or how tiers rank there."),
  ];
}

/** @param {string} id @param {Node[]} content @param {string} layout */
function setSection(id, content, layout = "") {
  const section = document.getElementById(id);
  // The first drawing has no filter, so it decides which sections the report has.
  section.hidden = !content.length && !section.dataset.used;
  if (content.length) section.dataset.used = true;
  section.lastElementChild.replaceWith(content.length ? html("div", {class: layout}, content)
    : html("p", {class: "quiet"}, "Nothing here matches the filters."));
}

function draw() {
  const chosen = name => document.getElementById(`choose-${name}`)?.value ?? "";
  const shown = cell =>
    Object.entries(FILTERS).every(([name, of]) => ["", of(cell)].includes(chosen(name)));
  const cells = latest.cells.filter(shown);
  const history = runs.map(run => ({...run, cells: run.cells.filter(shown)}));
  setSection("problems", drawProblems(cells));
  setSection("costs", drawCosts(cells, passColors));
  setSection("scaling", drawScaling(cells, chosen("pass")), "charts");
  setSection("trends", drawTrends(history, chosen("pass")), "charts");
  setSection("devices", drawDevices(cells));
}

/** @param {string} name @param {string} label @param {string} none @param {string[]} choices */
function addChooser(name, label, none, choices) {
  const select = html("select", {id: `choose-${name}`, autocomplete: "off"},
    html("option", {value: ""}, none), choices.map(value => html("option", {value}, value)));
  select.addEventListener("change", draw);
  document.getElementById("filters").append(html("label", {}, label, select));
}

drawHeader();
draw();
for (const [name, of] of Object.entries(FILTERS)) {
  const choices = distinct(latest.cells.map(of));
  if (choices.length > 1) addChooser(name, name, "all", choices);
}
if (document.querySelector(".charts .card")) {
  addChooser("pass", "curves of", "the frame", passNames);
}
