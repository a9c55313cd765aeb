// Moves the selection, for the gizmo, a drag and the keyboard. The paint on it goes along.

import {isObject, withValue} from "../base/pointer.js";
import {add, distance, isPoint, mix, subtract} from "../base/vector.js";
import {isItem, moved, movedStroke, outermost, positionOf} from "../scene/items.js";

// Seen from lower than this, a small drag on the level would throw an object to the horizon.
const FLATTEST_VIEW = 0.1;
const FRAMING_MARGIN = 1.3;
const SNAP_METRES = 0.25;

/** @param {number} value @param {number} step */
export const snapped = (value, step) => Math.round(value / step) * step;

/** Where the selection is in the world, if it can be moved. @returns {?number[]} */
export function selectedPosition({editor, schema, picker}) {
  const {selection} = editor;
  const {extent} = picker;
  if (selection !== outermost(selection)) {
    return extent?.steps ? mix(extent.min, extent.max, 0.5) : null;
  }
  const item = editor.get(selection);
  const placed = isItem(selection) && isObject(item) && schema.fieldAt(`${selection}/position`);
  const position = placed && positionOf(item, editor.time);
  return isPoint(position) ? position : null;
}

/** Looks at the selection, from near enough to fill the picture. @param {{rig, picker}} app */
export function frameSelection(app) {
  const {extent} = app.picker;
  const centre = extent ? mix(extent.min, extent.max, 0.5) : selectedPosition(app);
  const height = extent && FRAMING_MARGIN * distance(extent.min, extent.max);
  if (!centre) return;
  app.rig.move((camera) =>
    camera.lookAt(centre).zoom(height ? height / camera.heightAt(camera.range) : 1));
}

/** Sets a field. Where that moves a painted object, its paint goes along. */
export function setField(app, pointer, value) {
  const {editor, picker, schema} = app;
  const {selection} = editor;
  const painted = pointer === `${selection}/position` && picker.extent?.strokes.length;
  const plain = painted && selection === outermost(selection) && !editor.get(selection).keyframes;
  const from = plain && selectedPosition(app);
  const scene = schema.spelledOut(editor.scene, pointer);
  if (from && isPoint(value)) startMove(app, pointer)(subtract(value, from));
  else editor.commit({...editor.work, scene: withValue(scene, pointer, value)}, pointer);
}

/**
 * Starts to move the selection.
 * @param {{editor, rig, picker}} app @param {*} [gesture]
 * @returns {(offset: number[], snaps?: boolean) => void} takes the offset so far
 */
export function startMove({editor, rig, picker}, gesture = Symbol("move")) {
  rig.hold(gesture);
  const {selection} = editor;
  const item = editor.get(selection);
  const strokes = editor.items("/strokes");
  const carried = new Set(picker.seen?.scene.strokes?.length === strokes.length ?
    picker.extent?.strokes : []);
  // A group's turn and scale apply to the positions of its parts.
  const steps = picker.extent?.steps;
  const inGroup = (offset) => !steps ? offset :
    [..."xyz"].reduce((sum, axis, i) => add(sum, steps[axis], offset[i]), [0, 0, 0]);
  return (wanted, snaps) => {
    const offset = snaps ? wanted.map((part) => snapped(part, SNAP_METRES)) : wanted;
    const scene = withValue(editor.scene, selection, moved(item, inGroup(offset)));
    if (carried.size) {
      scene.strokes =
        strokes.map((stroke, i) => carried.has(i) ? movedStroke(stroke, offset) : stroke);
    }
    editor.commit({...editor.work, scene}, gesture);
  };
}

/**
 * A drag that keeps the grabbed spot of the selection under the pointer, at the same height.
 * @param {{editor, rig, picker}} app @param {number[]} start in the picture
 * @param {number[]} grabbed
 */
export function levelDrag(app, start, grabbed) {
  const {camera} = app.rig;
  const shift = startMove(app);
  const flat = Math.abs(camera.forward[1]) < FLATTEST_VIEW;
  const under = (point) =>
    flat ? camera.unproject(point, camera.depthOf(grabbed)) : camera.onLevel(point, grabbed[1]);
  const from = under(start);
  return {
    move(point, previous, snaps) {
      const to = under(point);
      if (from && to) shift(subtract(to, from), snaps);
    },
  };
}
