// The keyboard. The same table fills the help dialog.

import {byId, element} from "../base/dom.js";
import {add, scale} from "../base/vector.js";
import {duplicateSelection, removeSelection} from "../scene/selection.js";
import {frameSelection, selectedPosition, startMove} from "./mover.js";

const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const ARROW_STEP = 0.03; // of the picture
const NUDGE_METRES = 0.1;
const ZOOM_STEP = 1.15;
const TYPED_IN = "textarea, input:not([type=range], [type=checkbox], [type=color])";
const PRESSED_BY_SPACE = "button, summary, [type=checkbox], [type=color]";

/** Moves the selection on the level, along the axis that runs most nearly the arrow's way. */
function nudge(app, [x, y]) {
  const {rig} = app;
  if (!selectedPosition(app) || !rig.camera) return;
  const {right} = rig.camera;
  const way = add(scale(right, x), [-right[2], 0, right[0]], y);
  const axis = Math.abs(way[0]) > Math.abs(way[2]) ? 0 : 2;
  const offset = way.map((part, i) => i === axis ? Math.sign(part) * NUDGE_METRES : 0);
  startMove(app, "nudge")(offset);
}

/** @returns {Array<{keys: string[], label?: string, help: string, run: (key: string) => void}>} */
function shortcutsOf(app) {
  const {editor, rig, brush, timeline} = app;
  const arrows = (prefix) => Object.keys(ARROWS).map((key) => prefix + key);
  const step = (key) => scale(ARROWS[key], ARROW_STEP);
  return [
    {keys: arrows(""), label: "Arrows", help: "Orbit", run: (key) => rig.orbit(step(key))},
    {keys: arrows("Shift+"), label: "Shift+Arrows", help: "Pan", run: (key) => rig.pan(step(key))},
    {keys: ["+", "=", "-"], label: "+ −", help: "Zoom",
      run: (key) => rig.zoom(key === "-" ? ZOOM_STEP : 1 / ZOOM_STEP)},
    {keys: ["F"], help: "Frame the selection", run: () => frameSelection(app)},
    {keys: arrows("Ctrl+"), label: "Ctrl+Arrows", help: "Move the selection",
      run: (key) => nudge(app, ARROWS[key])},
    {keys: ["V"], help: "Select", run: () => brush.choose("select")},
    {keys: ["B"], help: "Paint", run: () => brush.choose("paint")},
    {keys: ["E"], help: "Wash", run: () => brush.choose("clean")},
    {keys: ["G"], help: "The frame's graph", run: () => app.graphView.toggle()},
    {keys: ["Enter"], help: "Use the tool in the middle of the picture",
      run: () => app.gestures.click([0.5, 0.5])},
    {keys: [" "], label: "Space", help: "Play or pause", run: () => timeline.toggle()},
    {keys: [",", "."], label: ", .", help: "A frame back or on",
      run: (key) => timeline.step(key === "," ? -1 : 1)},
    {keys: ["Ctrl+Z"], help: "Undo", run: () => editor.undo()},
    {keys: ["Ctrl+Shift+Z", "Ctrl+Y"], help: "Redo", run: () => editor.redo()},
    {keys: ["Ctrl+D"], help: "Duplicate", run: () => duplicateSelection(editor, rig.camera)},
    {keys: ["Delete", "Backspace"], help: "Remove", run: () => removeSelection(editor)},
    {keys: ["Escape"], help: "Select nothing", run: () => editor.select("")},
    {keys: ["?"], help: "This help", run: () => byId("help-dialog").showModal()},
  ];
}

/** "Ctrl+Shift+Z". A sign such as "?" says by itself that Shift is down. */
function chordOf({key, ctrlKey, metaKey, shiftKey}) {
  const shift = shiftKey && /^[a-z]/i.test(key);
  return (ctrlKey || metaKey ? "Ctrl+" : "") + (shift ? "Shift+" : "") +
    (key.length === 1 ? key.toUpperCase() : key);
}

/** Whether the focused control has its own use for a key. @param {KeyboardEvent} event */
function isTaken({target, key, altKey, ctrlKey, metaKey, defaultPrevented}) {
  if (altKey || defaultPrevented || document.querySelector("dialog[open]")) return true;
  if (key in ARROWS || key === "Enter") return !target.matches("body, #stage");
  if (target.matches("select")) return !ctrlKey && !metaKey;
  return target.matches(TYPED_IN) || key === " " && target.matches(PRESSED_BY_SPACE);
}

/** A control that the mouse left in focus would take Space and the arrows for itself. */
function freeKeysAfterClicks() {
  let byPointer = false;
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => (byPointer = type === "pointerdown"), {capture: true});
  }
  for (const [type, controls] of [["click", PRESSED_BY_SPACE], ["change", "select"]]) {
    addEventListener(type, ({target}) => {
      if (byPointer && !target.closest("dialog")) target.closest(controls)?.blur();
    }, {capture: true});
  }
}

/** @param {{editor, rig, brush, timeline, gestures, schema}} app */
export function mountShortcuts(app) {
  const shortcuts = shortcutsOf(app);
  byId("shortcuts").append(...shortcuts.map(({keys, label = keys[0], help}) =>
    element("div", {}, element("dt", {}, help), element("dd", {}, element("kbd", {}, label)))));
  freeKeysAfterClicks();
  addEventListener("keydown", (event) => {
    const shortcut = event.key && shortcuts.find(({keys}) => keys.includes(chordOf(event)));
    if (!shortcut || isTaken(event)) return;
    event.preventDefault();
    shortcut.run(event.key);
  });
}
