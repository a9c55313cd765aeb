/* The page of `tidepool cost`: one cell at a time, with the dearest things first. */
/* global html, table, count */
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const cellMenu = document.getElementById("cell");
const rankMenu = document.getElementById("rank");

const FIRST_ROWS = 12;
const MORE_ROWS = 500;
const COUNTS = ["fragments", "triangles", "draws"];
const LABELS = {uncompiled: "Does not compile", over_budget: "Over budget", dearer: "Dearer",
  moved: "Moved", advice: "Note"};

/** @param {?number} value */
function exact(value) {
  return value === undefined ? "–" : value.toLocaleString("en", {maximumFractionDigits: 2});
}

/** @param {number} value */
function rough(value) {
  return value.toLocaleString("en", {notation: "compact", maximumSignificantDigits: 3});
}

/** @param {number} value */
function bytes(value) {
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / 10), 3);
  return `${Number((value / 1024 ** power).toPrecision(3))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {string} text @param {number} share */
function withBar(text, share) {
  const width = `width: ${Math.min(100 * share || 0, 100)}%`;
  return [text, html("span", {class: "share"}, html("span", {style: width}))];
}

/** @param {string} name @param {...?string} notes */
function named(name, ...notes) {
  return [name, html("small", {}, notes.filter(Boolean).join(" · "))];
}

/** A card of the first items, with a button for more.
 * @template T @param {T[]} items @param {(shown: T[]) => Node|Node[]} draw */
function card(items, draw, title = "") {
  const node = html("div", {class: "card"});
  const showFirst = shown => {
    const more = html("button", {type: "button"}, `${items.length - shown} more`);
    more.addEventListener("click", () => showFirst(shown + MORE_ROWS));
    node.replaceChildren(...[title && html("h3", {}, title), draw(items.slice(0, shown)),
      shown < items.length && more].flat().filter(Boolean));
  };
  showFirst(FIRST_ROWS);
  return node;
}

/** @param {string} title @param {Object[]} items @param {(shown: Object[]) => Node|Node[]} draw */
function section(title, items, draw) {
  return items.length ? [html("h2", {}, title), card(items, draw)] : [];
}

/** What rows are ranked by: work on a GPU, or a count. @param {Object} cell */
function measureOf(cell) {
  const key = rankMenu.value;
  const gpu = cell.gpus[key];
  if (!gpu) {
    return {heading: `Share of ${key}`, total: cell[key], of: row => row[key],
      text: row => `${Math.round(100 * row[key] / cell[key] || 0)}%`};
  }
  return {heading: `Modelled ${gpu.unit}`, total: gpu.work, of: row => row.work[key],
    text: row => rough(row.work[key]) + (row.loops?.includes(key) ? "+" : "")};
}

/** @param {Object} cell @param {string} title @param {Object[]} rows */
function drawRows(cell, title, rows) {
  const measure = measureOf(cell);
  const columns = [["Draws", "draws", exact], ["Triangles", "triangles", exact],
    ["Under a pixel", "small_triangles", exact], ["Fragments", "fragments", exact],
    ["Program changes", "program_changes", exact], ["Texture changes", "texture_changes", exact],
    ["Loaded", "loaded_bytes", bytes], ["Stored", "stored_bytes", bytes],
  ].filter(([, key]) => key in (rows[0] ?? {}));
  const sorted = [...rows].sort((a, b) => (a.cached - b.cached) || measure.of(b) - measure.of(a));
  return section(title, sorted, shown => table(
    ["", measure.heading, ...columns.map(([heading]) => heading)],
    shown.map(row => [
      named(row.name, row.cached && "cached, and not in the totals", row.groups?.join(" < ")),
      !row.cached && withBar(measure.text(row), measure.of(row) / measure.total),
      ...columns.map(([, key, format]) => format(row[key]))])));
}

/** @param {Object} gpu @param {Object} program */
function programRow(gpu, program) {
  const name =
    named(program.name, `in ${program.pass}`, program.cached && "cached", program.variant);
  if (!program.compiles) return [name, html("span", {class: "bad"}, "does not compile")];
  const {vertex} = program;
  const mark = stage => stage.loops ? "+" : "";
  const spills = program.spills + vertex.spills;
  return [name,
    withBar(rough(program.work) + (mark(program) || mark(vertex)),
      program.cached ? 0 : program.work / gpu.work),
    exact(program.instructions) + mark(program), exact(program.cycles),
    html("span", {class: spills ? "bad" : ""}, exact(spills)), exact(program.threads),
    exact(program.fragments), exact(vertex[gpu.unit]) + mark(vertex), exact(program.vertices)];
}

/** @param {?Object} gpu */
function drawPrograms(gpu) {
  return gpu ? section(`Programs on ${gpu.title}`, gpu.programs, shown => table(
    ["", `Modelled ${gpu.unit}`, "Instructions", "Cycles", "Spills", "Threads", "Fragments",
      `A vertex, in ${gpu.unit}`, "Vertices"],
    shown.map(program => programRow(gpu, program)))) : [];
}

/** @param {Object} cell */
function drawMemory(cell) {
  const list = (title, items, total) => card(items, shown => table(["", ""], shown.map(item => [
    named(item.name, item.width && `${item.width}×${item.height}`,
      item.oversized && `${item.excess} times as wide as it is seen`),
    withBar(bytes(item.bytes), item.bytes / total)])), `${title}: ${bytes(total)}`);
  return [html("h2", {}, "Memory"), html("div", {class: "memories"},
    list("Textures", cell.textures, cell.texture_bytes),
    list("Meshes", cell.meshes, cell.mesh_bytes),
    list("Targets", cell.targets, cell.target_bytes))];
}

/** @param {Object} cell */
function drawTiles(cell) {
  const tile = (name, figure, note) => html("div", {}, html("dt", {}, name),
    html("dd", {class: "figure"}, figure), html("dd", {class: "quiet"}, note));
  const budget = key => cell.budgets[key] && `the tier's budget is ${rough(cell.budgets[key])}`;
  return [
    tile("Draws", exact(cell.draws), budget("draws")),
    tile("Triangles", rough(cell.triangles), budget("triangles")),
    tile("Fragments", rough(cell.fragments),
      `${exact(cell.fragments / cell.width / cell.height)} for each pixel`),
    tile("Tile traffic", bytes(cell.loaded_bytes + cell.stored_bytes), "loaded and stored"),
    ...Object.values(cell.gpus).map(gpu =>
      tile(gpu.title, rough(gpu.work) + (gpu.loops ? "+" : ""), `modelled ${gpu.unit}`)),
  ];
}

/** @param {Object} finding @param {?Object} cell */
function findingLine({kind, fails, message}, cell) {
  return html("p", {}, html("span", {class: fails ? "bad" : "quiet"}, LABELS[kind] ?? "Failed"),
    " ", cell && [html("b", {}, cell.title), ": "], message);
}

function drawCell() {
  const cell = report.cells[cellMenu.value];
  const others = cell.findings.filter(finding => !finding.fails);
  document.getElementById("tiles").replaceChildren(...drawTiles(cell));
  document.getElementById("model").textContent = [cell.compilers &&
    `Work is a model, and not a time: each program's cost, as the compiler of ${cell.compilers}
    gives it, times its vertices and fragments. A + marks a loop, which is counted once.`,
  ...cell.warnings].filter(Boolean).join(" ");
  document.getElementById("sheet").replaceChildren(
    ...section(report.base ? "What else moved, and notes" : "Notes", others,
      shown => shown.map(finding => findingLine(finding))),
    ...drawRows(cell, "Passes", cell.passes),
    ...drawPrograms(cell.gpus[rankMenu.value]),
    ...drawRows(cell, "Materials", cell.materials),
    ...drawRows(cell, "Objects", cell.objects),
    ...drawMemory(cell));
}

function chooseCell() {
  const before = rankMenu.value;
  const choices = [
    ...Object.entries(report.cells[cellMenu.value].gpus)
      .map(([id, gpu]) => [id, `Work on ${gpu.title}`]),
    ...COUNTS.map(key => [key, key[0].toUpperCase() + key.slice(1)])];
  rankMenu.replaceChildren(...choices.map(([value, text]) => html("option", {value}, text)));
  if (choices.some(([value]) => value === before)) rankMenu.value = before;
  drawCell();
}

function start() {
  const failed = report.cells.filter(cell => !cell.passed);
  document.getElementById("title").textContent = failed.length
    ? `${failed.length} of ${count(report.cells.length, "cell")} failed`
    : `${count(report.cells.length, "cell")} passed`;
  document.getElementById("method").textContent = [
    report.base && `against ${report.base}, with a threshold of ${report.threshold}%`,
    `tidepool ${report.tidepool}`].filter(Boolean).join(" · ");

  const failures = failed.flatMap(cell => (cell.findings ?? [{fails: true, message: cell.error}])
    .filter(finding => finding.fails).map(finding => [finding, cell]));
  document.getElementById("problems").hidden = !failures.length;
  document.querySelector("#problems .card").replaceWith(
    card(failures, shown => shown.map(([finding, cell]) => findingLine(finding, cell))));

  const counted = [...report.cells.entries()].filter(([, cell]) => !cell.error)
    .sort(([, a], [, b]) => a.passed - b.passed);
  cellMenu.append(...counted.map(([value, cell]) => html("option", {value}, cell.title)));
  cellMenu.addEventListener("change", chooseCell);
  rankMenu.addEventListener("change", drawCell);
  document.getElementById("filters").hidden = !counted.length;
  if (counted.length) chooseCell();
}

start();
