// The bar of pass timings, against the tier's frame budget.

import {byId, element} from "../base/dom.js";

const REFRESH_MS = 250; // numbers that change with every frame can't be read
const HEADROOM = 1.15;
const LEGEND_SIZE = 6;
const RATE_WINDOW = 12;

const inMs = (ms) => `${ms.toFixed(1)} ms`;
const drawnIn = (record) => record.passes.filter((pass) => pass.ms > 0);
const dearestIn = (record) => drawnIn(record).sort((a, b) => b.ms - a.ms).slice(0, LEGEND_SIZE);

/** A game would draw the passes that the daemon held. @param {object} record */
function withHeldPasses(record) {
  const passes = record.passes.map((pass) => ({...pass, ms: pass.ms + (pass.spared_ms ?? 0)}));
  const spared = record.passes.reduce((sum, pass) => sum + (pass.spared_ms ?? 0), 0);
  return {...record, passes, frame_ms: record.frame_ms + spared};
}

/** The pass that has each colour of the palette. The rest are grey. */
let palette = Array(LEGEND_SIZE).fill(null);

/** A pass keeps its colour for as long as it is among the dearest. @param {object} record */
function assignColours(record) {
  const names = dearestIn(record).map(({name}) => name);
  const newcomers = names.filter((name) => !palette.includes(name));
  palette = palette.map((name) => names.includes(name) ? name : newcomers.shift());
}

const colourOf = (name) => palette.includes(name) && `pass-${palette.indexOf(name)}`;

/** @param {object} record @param {number} span the milliseconds that the bar's width stands for */
function meter(record, span) {
  const {tier, frame_ms: total, budget_ms: budget} = record;
  const share = (node, property, ms) => {
    node.style[property] = `${100 * ms / span}%`;
    return node;
  };
  const segments = drawnIn(record).map(({name, ms}) =>
    share(element("i", {class: colourOf(name), title: `${name}: ${inMs(ms)}`}), "width", ms));
  return element("div", {class: total > budget ? "meter over" : "meter"},
    element("span", {class: "meter-tier"}, tier),
    element("div", {class: "bar"}, ...segments,
      share(element("b", {title: `The budget: ${inMs(budget)}`}), "left", budget)),
    element("span", {class: "total"}, element("strong", {}, inMs(total)), ` of ${inMs(budget)}`));
}

/** @param {object} record */
function legend(record) {
  return dearestIn(record).map(({name, ms}) =>
    element("span", {}, element("i", {class: colourOf(name)}), `${name} ${ms.toFixed(1)}`));
}

/** @param {object} record @param {number} [rate] frames a second */
function caption({width, height, device, passes}, rate) {
  const first = passes.some((pass) => pass.cold) && "includes start-up";
  return [first, rate && `${rate.toFixed(0)} fps`, `${width}×${height}`,
    device.software ? `${device.id} (no GPU)` : device.id].filter(Boolean).join(" · ");
}

/** @param {{frames}} app */
export function mountTimings({frames}) {
  let drawn = 0;
  let arrivals = [];
  frames.shown.listen(({records: shown, draft}) => {
    const records = shown.map(withHeldPasses);
    const now = performance.now();
    arrivals = draft ? [...arrivals.slice(1 - RATE_WINDOW), now] : [];
    if (draft && now - drawn < REFRESH_MS) return;
    drawn = now;
    const span = HEADROOM * Math.max(...records.flatMap((each) => [each.frame_ms, each.budget_ms]));
    const rate = arrivals.length > 2 && 1000 * (arrivals.length - 1) / (now - arrivals[0]);
    assignColours(records[0]);
    byId("meters").replaceChildren(...records.map((record) => meter(record, span)));
    byId("legend").replaceChildren(...legend(records[0]));
    byId("caption").textContent = caption(records[0], rate);
  });
}
