// The handles on the selection: its middle slides it on the level, and an arrow along one axis.

import {byId, onDrag, shape} from "../base/dom.js";
import {isObject} from "../base/pointer.js";
import {add, dot, isPoint, scale, subtract} from "../base/vector.js";
import {isItem, moved, outermost, positionOf} from "../scene/items.js";
import {pointOf} from "./viewport.js";

const AXES = {x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1]};
const ARM_SHARE = 0.14; // of the picture's height
// Seen from lower than this, a small drag on the level would throw an object to the horizon.
const FLATTEST_VIEW = 0.1;

/**
 * Starts to move the selection.
 * @param {{editor, rig}} app @returns {(offset: number[]) => void} takes the offset so far
 */
function startMove({editor, rig}) {
  const {selection} = editor;
  const item = editor.get(selection);
  const gesture = Symbol("move");
  rig.hold(gesture);
  return (offset) => editor.set(selection, moved(item, offset), gesture);
}

/**
 * A drag that keeps the grabbed spot of the selection under the pointer, at the same height.
 * @param {{editor, rig}} app @param {number[]} start in the picture @param {number[]} grabbed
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

/** The selection, if it has a place in the world of its own. @returns {?number[]} */
export function selectedPosition({editor, schema}, time = editor.time) {
  const {selection} = editor;
  const item = editor.get(selection);
  const placed = isItem(selection) && selection === outermost(selection) && isObject(item) &&
    schema.fieldAt(`${selection}/position`);
  const position = placed && positionOf(item, time);
  return isPoint(position) ? position : null;
}

/** @param {{editor, frames, rig, schema, brush}} app */
export function mountGizmo(app) {
  const {editor, frames, brush} = app;
  const overlay = byId("gizmo");
  const middle = shape("circle", {class: "middle", r: 9});
  let placed = null;

  /** The way that an axis runs in the picture, in pixels for a metre. */
  const inPixels = (axis) => {
    const {camera, position, pixels} = placed;
    const reach = camera.heightAt(camera.depthOf(position)) * ARM_SHARE;
    const [from, to] = [position, add(position, axis, reach)].map((p) => camera.project(p));
    return {reach, arm: subtract(to ?? from, from).map((share, i) => share * pixels[i])};
  };

  const arms = Object.entries(AXES).map(([name, axis]) => {
    const line = shape("line");
    const tip = shape("g", {}, shape("circle", {class: "grip", r: 16}), shape("circle", {r: 8}),
      shape("text", {}, name.toUpperCase()));
    const group = shape("g", {class: `arm ${name}`}, line, tip);
    onDrag(group, (down) => {
      const {reach, arm} = inPixels(axis);
      const shift = startMove(app);
      return {
        move(event) {
          const dragged = [event.clientX - down.clientX, event.clientY - down.clientY];
          shift(scale(axis, reach * dot(dragged, arm) / Math.max(1, dot(arm, arm))));
        },
      };
    });
    return {axis, line, tip, group};
  });
  onDrag(middle, (down) => {
    const drag = levelDrag(app, pointOf(down), placed.position);
    return {move: (event) => drag.move(pointOf(event))};
  });
  const handles = shape("g", {}, ...arms.map(({group}) => group), middle);
  overlay.append(handles);

  const draw = () => {
    const position = !brush.active && frames.last && selectedPosition(app);
    const {camera} = frames;
    const point = position && camera.project(position);
    overlay.classList.toggle("empty", !point);
    if (!point) return;
    placed = {camera, position, pixels: [overlay.clientWidth, overlay.clientHeight]};
    handles.setAttribute("transform", `translate(${point.map((x, i) => x * placed.pixels[i])})`);
    for (const {axis, line, tip} of arms) {
      const [x, y] = inPixels(axis).arm;
      line.setAttribute("x2", x);
      line.setAttribute("y2", y);
      tip.setAttribute("transform", `translate(${x} ${y})`);
    }
  };
  for (const signal of [frames.shown, editor.selected, brush.changed]) signal.listen(draw);
  new ResizeObserver(draw).observe(byId("picture"));
}
