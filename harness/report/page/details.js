/* The words and numbers about one frame. */
/* global element, make, count, results, showCommand */
/* exported showDetails */
"use strict";

const RULE_HELP = {
  local: "FLIP error of the changed pixels, averaged over the worst 16x16 window",
  mean: "FLIP error of the changed pixels, averaged over the frame",
  alpha: "Change of alpha, averaged over the worst 16x16 window",
};

/** @type {(value: number) => string} To three digits, as the command line prints it. */
const figure = (value) => value.toLocaleString("en", {maximumSignificantDigits: 3});

/** @type {(area: Rectangle) => string} */
const describeArea = (area) => `${area.width}\u00d7${area.height} at (${area.x}, ${area.y})`;

/** @type {(device?: Record<string, string>) => string | undefined} */
const describeDriver = (device) =>
  device && [device.renderer, device.version, device.arithmetic].filter(Boolean).join(", ");

/**
 * @param {HTMLElement} list
 * @param {Record<string, string | undefined>} facts Those without a value are left out.
 */
function showFacts(list, facts) {
  list.replaceChildren(...Object.entries(facts).filter(([, value]) => value)
    .flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
}

/**
 * @param {Record<string, any>} verdict
 * @param {(area: Rectangle) => void} focus
 */
function showRules(verdict, focus) {
  element("#rules tbody").replaceChildren(...Object.entries(verdict.rules).map(([name, rule]) => {
    const where = rule.where &&
      make("button", {className: "link", onclick: () => focus(rule.where)},
        describeArea(rule.where));
    const outcome = rule.pass ? "pass" : "fail";
    const cells = [figure(rule.value), figure(rule.limit), where ?? "",
      make("span", {className: `badge ${outcome}`}, outcome)];
    return make("tr", {}, make("th", {title: RULE_HELP[name]}, name),
      ...cells.map((cell) => make("td", {}, cell)));
  }));
  showFacts(element("#measures"), {
    "Plain FLIP": `mean ${figure(verdict.flip.mean)}, max ${figure(verdict.flip.max)}`,
    "Different": count(verdict.different_pixels, "pixel"),
    "Changed": count(verdict.changed_pixels, "pixel"),
    "Allowed": `${count(verdict.rounding, "level")} of rounding` +
      (verdict.edges ? `, edges moved by ${count(verdict.edges, "pixel")}` : ""),
    "Masks": verdict.masks.map(describeArea).join("; "),
  });
}

/** @param {Frame} frame */
function showOrigin(frame) {
  const {golden} = frame;
  const otherDriver = golden?.device && !golden.same_driver;
  showFacts(element("#origin"), {
    "Scene": frame.scene,
    "Frame": frame.width && `${frame.width}\u00d7${frame.height}` +
      (frame.tier && ` on ${frame.tier}`) +
      (frame.time === undefined ? "" : `, at ${frame.time} s`),
    "Driver": describeDriver(frame.device),
    "Base": results.base,
    "Machine": frame.machine,
    "Golden": golden && golden.path + (golden.override ? " (this device's own)" : ""),
    "Its driver": golden && (otherDriver ? describeDriver(golden.device)
      : golden.device ? "The same" : "Not recorded"),
    "Limits": frame.loose ? "Loose, as only the driver has changed"
      : otherDriver && "Strict, as more than the driver has changed",
    "Warnings": frame.warnings?.join("\n"),
  });
}

/** @param {Frame} frame */
function describeSameness(frame) {
  if (frame.rendered === false) return "Not rendered, as no change since the base can reach it.";
  return results.kind === "base" ? "Identical to the base's." : "Identical to its golden.";
}

/**
 * @param {Frame} frame
 * @param {(area: Rectangle) => void} focus Brings part of the frame into view.
 */
function showDetails(frame, focus) {
  Object.assign(element("#status"),
    {className: `badge ${frame.status}`, textContent: frame.status});
  element("#name").textContent = frame.id;
  element("#message").textContent = frame.message || describeSameness(frame);
  element("#message").classList.toggle("output", frame.status === "error");
  element("#blame").hidden = !frame.blame;
  element("#blame strong").textContent = frame.blame?.pass ?? "";
  element("#blame span").textContent = frame.blame?.text ?? "";
  element("#rules").hidden = !frame.verdict?.rules;
  if (frame.verdict?.rules) showRules(frame.verdict, focus);
  showOrigin(frame);
  showCommand(element("#approve"), frame.approvable ? [frame] : []);
}
