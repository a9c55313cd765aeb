// Moves the selection, for the gizmo, a drag and the keyboard. The paint on it goes along.

import {isObject, withValue} from "../base/pointer.js";
import {isPoint, subtract} from "../base/vector.js";
import {isItem, moved, movedStroke, outermost, positionOf} from "../scene/items.js";

// Seen from lower than this, a small drag on the level would throw an object to the horizon.
const FLATTEST_VIEW = 0.1;

/** The selection's position, if it has a place in the world of its own. @returns {?number[]} */
export function selectedPosition({editor, schema}) {
  const {selection} = editor;
  const item = editor.get(selection);
  const placed = isItem(selection) && selection === outermost(selection) && isObject(item) &&
    schema.fieldAt(`${selection}/position`);
  const position = placed && positionOf(item, editor.time);
  return isPoint(position) ? position : null;
}

/**
 * Starts to move the selection.
 * @param {{editor, rig, scout}} app @param {*} [gesture]
 * @returns {(offset: number[]) => void} takes the offset so far
 */
export function startMove({editor, rig, scout}, gesture = Symbol("move")) {
  rig.hold(gesture);
  const {selection} = editor;
  const item = editor.get(selection);
  const strokes = editor.items("/strokes");
  const carried = new Set(scout.seen?.scene.strokes?.length === strokes.length ?
    scout.extent?.strokes : []);
  return (offset) => {
    const scene = withValue(editor.scene, selection, moved(item, offset));
    if (carried.size) {
      scene.strokes =
        strokes.map((stroke, i) => carried.has(i) ? movedStroke(stroke, offset) : stroke);
    }
    editor.commit({...editor.work, scene}, gesture);
  };
}

/**
 * A drag that keeps the grabbed spot of the selection under the pointer, at the same height.
 * @param {{editor, rig, scout}} app @param {number[]} start in the picture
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
    move(point) {
      const to = under(point);
      if (from && to) shift(subtract(to, from));
    },
  };
}
