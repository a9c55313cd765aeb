// Moves, turns and scales the selection, for the gizmo, a drag and the keyboard. The paint on it
// goes along.

import {isObject, isWithin, parentOf, withValue} from "../base/pointer.js";
import {add, distance, isPoint, mix, scale, subtract} from "../base/vector.js";
import {isItem, moved, movedStroke, outermost, placed, positionOf} from "../scene/items.js";

// Seen from lower than this, a small drag on the level would throw an object to the horizon.
const FLATTEST_VIEW = 0.1;
const FRAMING_MARGIN = 1.3;
const SNAP_METRES = 0.25;

/** @param {number} value @param {number} step */
export const snapped = (value, step) => Math.round(value / step) * step;

/** @param {{min: number[], max: number[]}} extent */
export const middleOf = ({min, max}) => mix(min, max, 0.5);

/** @param {number[][]} points */
const meanOf = (points) => scale(points.reduce((sum, point) => add(sum, point)), 1 / points.length);

/** Where a selected thing is in the world, if it can be moved. @returns {?number[]} */
function placeOf({editor, schema, picker}, pointer) {
  const extent = picker.extentOf(pointer);
  if (pointer !== outermost(pointer)) return extent?.steps ? middleOf(extent) : null;
  const item = editor.get(pointer);
  const hasPlace = isItem(pointer) && isObject(item) && schema.fieldAt(`${pointer}/position`);
  const position = hasPlace && positionOf(item, editor.time);
  return isPoint(position) ? position : null;
}

/** The middle of those selected things that can be moved, if any can. @returns {?number[]} */
export function selectedPosition(app) {
  const places = app.editor.chosen.map((pointer) => placeOf(app, pointer)).filter(Boolean);
  return places.length ? meanOf(places) : null;
}

/** Looks at the selection, from near enough to fill the picture. @param {{rig, picker}} app */
export function frameSelection(app) {
  const points = app.editor.chosen.flatMap((pointer) => {
    const extent = app.picker.extentOf(pointer);
    return extent ? [extent.min, extent.max] : [placeOf(app, pointer)].filter(Boolean);
  });
  if (!points.length) return;
  const [min, max] = [Math.min, Math.max].map((bound) =>
    [0, 1, 2].map((axis) => bound(...points.map((point) => point[axis]))));
  const height = FRAMING_MARGIN * distance(min, max);
  app.rig.move((camera) =>
    camera.lookAt(middleOf({min, max})).zoom(height ? height / camera.heightAt(camera.range) : 1));
}

/** Sets a field. Where that moves a painted object, its paint goes along. */
export function setField(app, pointer, value) {
  const {editor, picker, schema} = app;
  const {selection} = editor;
  const painted = pointer === `${selection}/position` && picker.extent?.strokes.length;
  const plain = painted && selection === outermost(selection) && !editor.get(selection).keyframes;
  const from = plain && placeOf(app, selection);
  const scene = schema.spelledOut(editor.scene, pointer);
  if (from && isPoint(value)) startMove(app, pointer, [selection])(subtract(value, from));
  else editor.commit({...editor.work, scene: withValue(scene, pointer, value)}, pointer);
}

/**
 * Starts to change some selected things, as one step of the history.
 * @param {{editor, rig, picker, schema}} app @param {*} gesture @param {string[]} pointers
 * @returns {(change: (start: {pointer, item, extent}) => {item, offset?}) => void} `change` gives
 *   what each has become so far, and how far that takes its paint
 */
function startChange(app, gesture, pointers) {
  const {editor, rig, picker} = app;
  rig.hold(gesture);
  const starts = pointers.filter((pointer) => placeOf(app, pointer))
    .map((pointer) => ({pointer, item: editor.get(pointer), extent: picker.extentOf(pointer)}));
  const strokes = editor.items("/strokes");
  const knowsStrokes = picker.seen?.scene.strokes?.length === strokes.length;
  return (change) => {
    let {scene} = editor;
    const carried = new Map();
    for (const start of starts) {
      const {item, offset} = change(start);
      scene = withValue(scene, start.pointer, item);
      if (offset && knowsStrokes) start.extent?.strokes.forEach((i) => carried.set(i, offset));
    }
    const carry = (stroke, i) => carried.has(i) ? movedStroke(stroke, carried.get(i)) : stroke;
    if (carried.size) scene = {...scene, strokes: strokes.map(carry)};
    editor.commit({...editor.work, scene}, gesture);
  };
}

/**
 * Starts to move the selection.
 * @returns {(offset: number[], snaps?: boolean) => void} takes the offset so far
 */
export function startMove(app, gesture = Symbol("move"), pointers = app.editor.chosen) {
  const apply = startChange(app, gesture, pointers);
  // A group's turn and scale apply to the positions of its parts.
  const inGroup = (offset, steps) => !steps ? offset :
    [..."xyz"].reduce((sum, axis, i) => add(sum, steps[axis], offset[i]), [0, 0, 0]);
  return (wanted, snaps) => {
    const offset = snaps ? wanted.map((part) => snapped(part, SNAP_METRES)) : wanted;
    apply(({item, extent}) => ({item: moved(item, inGroup(offset, extent?.steps)), offset}));
  };
}

/**
 * Starts to turn or scale the selection. Things that share a space, the world's or a group's, keep
 * their arrangement about their middle.
 * @returns {(reshape: (object: object) => object, swing: (arm: number[]) => number[]) => void}
 */
export function startReshape(app) {
  const {editor} = app;
  const apply = startChange(app, Symbol("reshape"), editor.chosen);
  const spaceOf = (pointer) => pointer === outermost(pointer) ? "" : parentOf(pointer);
  const spaces = new Map();
  for (const pointer of editor.chosen.filter((each) => placeOf(app, each))) {
    const position = positionOf(editor.get(pointer), editor.time);
    spaces.set(spaceOf(pointer), [...spaces.get(spaceOf(pointer)) ?? [], position]);
  }
  return (reshape, swing) => apply(({pointer, item}) => {
    const reshaped = isWithin(pointer, "/objects") ? reshape(item) : item;
    const positions = spaces.get(spaceOf(pointer));
    if (positions.length === 1) return {item: reshaped};
    const pivot = meanOf(positions);
    const place = (position) => add(pivot, swing(subtract(position, pivot)));
    const from = positionOf(item, editor.time);
    const offset = spaceOf(pointer) ? null : subtract(place(from), from);
    return {item: placed(reshaped, place), offset};
  });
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
