/* The list of frames, its filters, and the keyboard. */
/* global element, make, press, results, imageAddress, showCommand, showDetails, count, Viewer */
"use strict";

/** In the order that they need attention. */
const STATUSES = ["error", "changed", "new", "flaky", "tolerated", "same"];

const KEYS = {
  "j": () => move(1),
  "k": () => move(-1),
  "1": () => element("[data-mode=side]:enabled")?.click(),
  "2": () => element("[data-mode=slider]:enabled")?.click(),
  "3": () => element("[data-mode=blink]:enabled")?.click(),
  "4": () => element("[data-mode=heat]:enabled")?.click(),
  "+": () => element("#zoom-in").click(),
  "-": () => element("#zoom-out").click(),
  "0": () => element("#zoom-fit").click(),
  "w": () => element("#zoom-worst").click(),
  "/": () => element("#search").focus(),
};

/** @type {(frame: Frame) => number} */
const severity = (frame) => frame.verdict?.rules?.local.value ?? 1;

/**
 * @typedef {{frame: Frame, item: HTMLElement, tick: HTMLInputElement, words: string}} Row
 * @type {Row[]}
 */
const rows = [...results.frames]
  .sort((a, b) => a.pass - b.pass || STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
    severity(b) - severity(a))
  .map(makeRow);
const viewer = new Viewer();
/** @type {Set<string>} Empty shows them all. */
const chosenStatuses = new Set();
/** @type {Row | undefined} */
let current;

/**
 * @param {Frame} frame
 * @returns {Row}
 */
function makeRow(frame) {
  const path = frame.images?.actual;
  const thumbnail = path ? [make("img", {loading: "lazy", src: imageAddress(path), alt: ""})] : [];
  const note = make("small", {}, make("b", {className: frame.status}, frame.status),
    [frame.tier, frame.blame?.pass].filter(Boolean).map((word) => ` \u00b7 ${word}`).join(""));
  const tick = make("input", {type: "checkbox", hidden: !frame.approvable, onchange: showApproval,
    title: `Approve ${frame.id}`});
  const button = make("button", {title: frame.id, onclick: () => select(row)}, ...thumbnail,
    make("span", {}, make("span", {className: "name"}, frame.name), note));
  const row = {frame, tick, item: make("li", {}, button, tick),
    words: `${frame.id} ${frame.message} ${frame.blame?.text ?? ""}`.toLowerCase()};
  return row;
}

/** The command at the top approves the ticked frames, or all if none is ticked. */
function showApproval() {
  const approvable = rows.filter((row) => row.frame.approvable);
  const ticked = approvable.filter((row) => row.tick.checked);
  const frames = (ticked.length ? ticked : approvable).map((row) => row.frame);
  showCommand(element("#approve-all"), frames, ticked.length === 0);
}

/** @param {Row | undefined} row */
function select(row) {
  current?.item.removeAttribute("aria-current");
  current = row;
  element("#frame").hidden = !row;
  if (!row) return;
  row.item.setAttribute("aria-current", "true");
  row.item.scrollIntoView({block: "nearest"});
  showDetails(row.frame, (area) => viewer.focus(area));
  viewer.show(row.frame);
  location.replace(`#${encodeURIComponent(row.frame.id)}`);
}

/** @param {number} direction */
function move(direction) {
  const shown = rows.filter((row) => !row.item.hidden);
  select(shown[shown.indexOf(current) + direction] ?? current);
}

function applyFilters() {
  const terms = element("#search").value.toLowerCase().split(/\s+/);
  const tier = element("#tier").value;
  for (const {frame, item, words} of rows) {
    item.hidden = (tier && frame.tier !== tier) || !terms.every((term) => words.includes(term)) ||
      (chosenStatuses.size > 0 && !chosenStatuses.has(frame.status));
  }
  if (!current || current.item.hidden) select(rows.find((row) => !row.item.hidden));
  element("#no-match").hidden = Boolean(current);
}

function showFilters() {
  for (const status of STATUSES.filter((name) => results.summary[name])) {
    const chip = make("button", {className: status}, make("b", {}, results.summary[status]),
      ` ${status}`);
    press(chip, false);
    chip.onclick = () => {
      if (!chosenStatuses.delete(status)) chosenStatuses.add(status);
      press(chip, chosenStatuses.has(status));
      applyFilters();
    };
    element("#statuses").append(chip);
  }
  const tiers = new Set(results.frames.map((frame) => frame.tier).filter(Boolean));
  element("#tier").append(...[...tiers].map((tier) => new Option(tier, tier)));
  element("#tier").onchange = element("#search").oninput = applyFilters;
}

function showTotals() {
  const failed = results.frames.filter((frame) => !frame.pass).length;
  const outcome = results.pass ? "Passed" : "Failed";
  Object.assign(element("#outcome"),
    {textContent: outcome, className: `badge ${results.pass ? "pass" : "fail"}`});
  document.title = `${outcome}: tidepool check`;
  element("#totals").textContent = [
    (failed ? `${failed} failed of ` : "") + count(rows.length, "frame"),
    results.summary.loose && `${count(results.summary.loose, "frame")} judged loosely`,
    results.shard && `shard ${results.shard}`,
    `${results.seconds.toFixed(1)} s`,
  ].filter(Boolean).join(" \u00b7 ");

  const {orphans = []} = results;
  element("#orphans").hidden = orphans.length === 0;
  element("#orphans summary").textContent = `${count(orphans.length, "golden")} that no scene uses`;
  for (const path of orphans) element("#orphans ul").append(make("li", {}, path));
}

function followAddress() {
  const row = rows.find(({frame}) => `#${encodeURIComponent(frame.id)}` === location.hash);
  if (row && row !== current) select(row);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("#search, select") ||
      !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", followAddress);

for (const row of rows) element("#frames").append(row.item);
showTotals();
showFilters();
showApproval();
followAddress();
applyFilters();
