/* The list of frames, its filters, and the keyboard. */
/* global element, make, press, results, thumbnail, showCommand, showDetails, count */
/* global Viewer, ContactSheet, LongList */
"use strict";

/** In the order that they need attention. */
const STATUSES = ["error", "changed", "new", "missing", "flaky", "tolerated", "same"];

const KEYS = {
  "j": () => move(1),
  "k": () => move(-1),
  "x": () => current?.frame.approvable && current.item.querySelector("input").click(),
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
  const tick = make("input", {type: "checkbox", hidden: !frame.approvable, autocomplete: "off",
    checked: Boolean(row.ticked), title: `Approve ${frame.id}`});
  tick.onchange = () => {
    row.ticked = tick.checked;
    remember();
    showApproval();
  };
  const button = make("button", {title: frame.id, onclick: () => select(row)}, ...picture,
    make("span", {}, make("span", {className: "name"}, frame.name), note));
  row.item = make("li", {}, button, tick);
  return row.item;
}

/** The command at the top approves the ticked frames, or else those that are listed. */
function showApproval() {
  const approvable = (some) => some.map((row) => row.frame).filter((frame) => frame.approvable);
  const all = approvable(rows);
  const ticked = approvable(rows.filter((row) => row.ticked));
  const frames = ticked.length ? ticked : approvable(list.items);
  const isWhole = !ticked.length && frames.length === all.filter(hasChosenCause).length;
  const option = chosenCause ? `--cause ${chosenCause}` : "--all";
  showCommand(element("#approve-all"), frames, isWhole ? option : undefined);
  element("#approving").hidden = frames.length === 0;
  element("#approving").textContent =
    `Approves ${count(frames.length, ticked.length ? "ticked frame" : "listed frame")}:`;
  element("#ticking").hidden = all.length === 0;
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
  remember();
}

/** The address names the frame. Its entry in the history has the ticks, for Back and reloads. */
function remember() {
  const ticked = rows.filter((row) => row.ticked).map((row) => row.frame.id);
  history.replaceState({approve: results.approve, ticked}, "",
    `#${encodeURIComponent(current?.frame.id ?? "")}`);
}

/** A later run may have taken the file's place, and its frames are not the ones that were seen. */
function recallTicks() {
  const ticked = new Set(history.state?.approve === results.approve ? history.state?.ticked : []);
  for (const row of rows) row.ticked = ticked.has(row.frame.id);
}

/** @param {number} direction */
function move(direction) {
  select(list.items[list.items.indexOf(current) + direction] ?? current);
  // Space must not tick a frame that is no longer shown.
  if (element("#frames").contains(document.activeElement)) {
    current.item.querySelector(current.frame.approvable ? "input" : "button").focus();
  }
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
  showApproval();
}

function clearFilters() {
  element("#search").value = element("#tier").value = "";
  chosenStatuses.clear();
  chosenCause = undefined;
  for (const button of document.querySelectorAll("#statuses button, #causes button")) {
    press(button, false);
  }
  applyFilters();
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
    results.strict && results.orphans?.length &&
      `--strict fails on ${count(results.orphans.length, "golden")} that no scene uses`,
    results.shard && `shard ${results.shard}`,
    `${results.seconds.toFixed(1)} s`,
  ].filter(Boolean).join(" \u00b7 ");

  const {orphans = []} = results;
  element("#orphans").hidden = orphans.length === 0;
  element("#orphans").open = Boolean(results.strict);
  element("#orphans summary").textContent = `${count(orphans.length, "golden")} that no scene uses`;
  for (const path of orphans) element("#orphans ul").append(make("li", {}, path));
}

function followAddress() {
  const address = location.hash.slice(1);
  // A browser escapes only some of what was typed, and "+" and "&" are plain here.
  const id = new URLSearchParams(`id=${address.replace(/[+&]/g, encodeURIComponent)}`).get("id");
  const row = rows.find(({frame}) => frame.id === id);
  element("#lost").hidden = Boolean(row) || !id;
  element("#lost").textContent = `This run has no frame "${id}".`;
  if (row && row !== current) select(row);
  if (row && !list.items.includes(row)) clearFilters();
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
recallTicks();
followAddress();
applyFilters();
