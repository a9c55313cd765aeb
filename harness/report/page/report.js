/* The list of frames, its filters, and the keyboard. */
/* global element, make, press, results, thumbnail, showCommand, showDetails, count */
/* global Viewer, ContactSheet, LongList */
"use strict";

/** In the order that they need attention. */
const STATUSES = ["error", "changed", "new", "missing", "flaky", "tolerated", "same"];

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
  "s": () => element("#show-sheet").click(),
  "/": () => element("#search").focus(),
};

/** @type {(frame: Frame) => number} */
const severity = (frame) => frame.verdict?.rules?.local.value ?? 1;

/**
 * Its elements are made when they are first shown.
 * @typedef {{frame: Frame, words: string, ticked?: boolean, item?: HTMLElement,
 *   tile?: HTMLElement}} Row
 * @type {Row[]}
 */
const rows = [...results.frames]
  .sort((a, b) => a.pass - b.pass || STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
    severity(b) - severity(a))
  .map((frame) => ({frame,
    words: `${frame.id} ${frame.message} ${frame.blame?.text ?? ""}`.toLowerCase()}));
const list = new LongList(element("#frames ol"), itemOf);
const viewer = new Viewer();
const sheet = new ContactSheet((row) => {
  sheet.toggle(false);
  select(row);
});
/** @type {string | undefined} The id of the one cause whose frames are listed. */
let chosenCause;
/** @type {Set<string>} Empty shows them all. */
const chosenStatuses = new Set();
/** @type {Row | undefined} */
let current;

/** @param {Row} row */
function itemOf(row) {
  if (row.item) return row.item;
  const {frame} = row;
  const picture = frame.images ? [thumbnail(frame)] : [];
  const note = make("small", {}, make("b", {className: frame.status}, frame.status),
    [frame.tier, frame.blame?.pass].filter(Boolean).map((word) => ` \u00b7 ${word}`).join(""));
  const tick = make("input", {type: "checkbox", hidden: !frame.approvable,
    title: `Approve ${frame.id}`});
  tick.onchange = () => {
    row.ticked = tick.checked;
    showApproval();
  };
  const button = make("button", {title: frame.id, onclick: () => select(row)}, ...picture,
    make("span", {}, make("span", {className: "name"}, frame.name), note));
  row.item = make("li", {}, button, tick);
  return row.item;
}

/** The command at the top approves the ticked frames, or else the chosen cause's, or else all. */
function showApproval() {
  const box = element("#approve-all");
  const approvable = rows.filter((row) => row.frame.approvable);
  const ticked = approvable.filter((row) => row.ticked).map((row) => row.frame);
  const caused = approvable.map((row) => row.frame).filter(hasChosenCause);
  if (ticked.length) showCommand(box, ticked);
  else showCommand(box, caused, chosenCause ? `--cause ${chosenCause}` : "--all");
}

/** @type {(frame: Frame) => boolean} */
const hasChosenCause = (frame) => !chosenCause || frame.cause === chosenCause;

/** @param {Row | undefined} row */
function select(row) {
  current?.item.removeAttribute("aria-current");
  current = row;
  element("#frame").hidden = !row;
  if (!row) return;
  itemOf(row).setAttribute("aria-current", "true");
  list.reveal(row);
  showDetails(row.frame, (area) => viewer.focus(area));
  viewer.show(row.frame);
  location.replace(`#${encodeURIComponent(row.frame.id)}`);
}

/** @param {number} direction */
function move(direction) {
  select(list.items[list.items.indexOf(current) + direction] ?? current);
}

function applyFilters() {
  const terms = element("#search").value.toLowerCase().split(/\s+/);
  const tier = element("#tier").value;
  const shown = rows.filter(({frame, words}) => (!tier || frame.tier === tier) &&
    terms.every((term) => words.includes(term)) && hasChosenCause(frame) &&
    (chosenStatuses.size === 0 || chosenStatuses.has(frame.status)));
  list.show(shown);
  sheet.show(shown);
  if (shown.includes(current)) list.reveal(current);
  else select(shown[0]);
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

function showCauses() {
  const box = element("#causes");
  for (const cause of results.causes) {
    const button = make("button", {title: cause.text},
      make("b", {}, cause.frames.toLocaleString("en")), make("span", {}, cause.text));
    press(button, false);
    button.onclick = () => {
      chosenCause = chosenCause === cause.id ? undefined : cause.id;
      for (const other of box.children) press(other, other === button && Boolean(chosenCause));
      applyFilters();
      showApproval();
    };
    box.append(button);
  }
  box.hidden = results.causes.length === 0;
}

function showTotals() {
  const failed = results.frames.filter((frame) => !frame.pass).length;
  const isReview = results.kind === "review";
  const outcome = results.pass ? "Passed" : "Failed";
  element("#outcome").hidden = isReview && results.pass;
  if (isReview) element("#command").textContent = "tidepool review";
  if (rows.length === 0) element("#no-match").textContent = "There is nothing to show.";
  Object.assign(element("#outcome"),
    {textContent: outcome, className: `badge ${results.pass ? "pass" : "fail"}`});
  document.title = isReview ? "tidepool review" : `${outcome}: tidepool check`;
  element("#totals").textContent = [
    (failed ? `${failed.toLocaleString("en")} ${isReview ? "changed" : "failed"} of ` : "") +
      count(rows.length, "frame"),
    results.summary.not_rendered &&
      `${results.summary.not_rendered.toLocaleString("en")} not rendered`,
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

showTotals();
showFilters();
showCauses();
showApproval();
followAddress();
applyFilters();
