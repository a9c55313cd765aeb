// The things that an artist adds, copies and moves: objects, lights, effects, passes and materials.

import {titleOf} from "../base/dom.js";
import {childOf, keysOf, lastKeyOf, parentOf, valueAt, withValue} from "../base/pointer.js";
import {add, isPoint, mix, precise, scale, subtract, tidy} from "../base/vector.js";
import {numbered} from "./paths.js";
import {STARTERS} from "./sources.js";

/** @typedef {import("../base/vector.js").Vector} Vector */
/** @typedef {import("./editor.js").Editor} Editor */

const ORIGIN = [0, 0, 0];
const WATER_SIZE = 20;
const GROUND_SHAPES = ["terrain", "plane"];
// Shares of the picture's height. A model in other units than metres falls outside, and is fitted.
const MODEL_SHARES = {least: 0.03, fitted: 0.3, most: 0.7};

/** @param {Vector} position @param {...number} offset */
const beside = (position, ...offset) => add(position, offset).map(tidy);

/** The scene's lists, in the outliner's order, with their icons. */
export const LISTS =
  {water: "waves", slimes: "slime", guns: "target", lights: "bulb", post: "layers", objects: "box"};

/** The same for its maps. */
export const MAPS = {materials: "material", targets: "image"};

/** Whether it is one of a map's. @param {string} pointer */
export const isEntry = (pointer) => Object.hasOwn(MAPS, parentOf(pointer).slice(1));

/** Whether it is one of a list's. @param {string} pointer */
export const isItem = (pointer) => /\/\d+$/.test(pointer) && !isEntry(pointer);

/** What a new entry of a map starts as. @param {string} table @param {?object} camera the view's */
export function newEntry(table, camera) {
  if (table === "target") return {source: STARTERS.pass};
  if (table !== "camera" || !camera) return {};
  return {position: camera.pose.position.map(tidy), target: camera.pose.target.map(tidy)};
}

/** Adds and selects an entry, under a name of its own. @param {Editor} editor */
export function addEntry(editor, map, stem, entry, gesture) {
  const name = numbered(stem, "", (each) => editor.names(map).includes(each));
  editor.set(childOf(map, name), entry, gesture);
  editor.select(childOf(map, name));
}

/** The outermost item that holds a field. @param {string} pointer @returns {string} */
export const outermost = (pointer) => pointer.split("/").slice(0, 3).join("/");

/** @param {*} item @param {string} pointer @param {string} noun what its list holds */
export function labelOf(item, pointer, noun) {
  const named = [item?.name, item?.model, item?.shape, item?.effect, item?.file]
    .find((text) => typeof text === "string");
  return named?.split("/").at(-1) || `${titleOf(noun)} ${Number(lastKeyOf(pointer)) + 1}`;
}

/** Whether a drag across it means "orbit" even when it is selected, as it fills the picture. */
export const isGround = (item, pointer) =>
  keysOf(pointer)[0] === "water" || GROUND_SHAPES.includes(item.shape);

/**
 * Where the ray under a point meets each body of water, which the daemon's picks pass through.
 * @param {object[]} waters @param {import("./camera.js").Camera} camera @param {number[]} point
 */
export function waterHits(waters, camera, point) {
  return waters.flatMap(({position: centre = ORIGIN, size = WATER_SIZE}, index) => {
    const position = camera.onLevel(point, centre[1]);
    const [width, depth = width] = [size].flat();
    const inside = position && Math.abs(position[0] - centre[0]) < width / 2 &&
      Math.abs(position[2] - centre[2]) < depth / 2;
    return inside ? [{pointer: `/water/${index}`, position, normal: [0, 1, 0]}] : [];
  });
}

/** @param {object} item @returns {object[]} the keyframes that set a position */
function pathOf(item) {
  return Array.isArray(item.keyframes) ? item.keyframes.filter((k) => isPoint(k?.position)) : [];
}

/** Where an item is, taking its path as straight between keyframes. @returns {Vector} */
export function positionOf(item, time) {
  const path = pathOf(item).map((key) => ({time: 0, ...key}));
  if (!path.length) return isPoint(item.position) ? item.position : ORIGIN;
  const start = path[0].time, span = path.at(-1).time - start;
  const moment = item.loop && span > 0 ? start + ((time - start) % span + span) % span : time;
  const next = path.findIndex((key) => key.time > moment);
  if (next <= 0) return path.at(next).position;
  const [from, to] = [path[next - 1], path[next]];
  return mix(from.position, to.position, (moment - from.time) / (to.time - from.time));
}

/** A copy of an item, with its whole path put elsewhere. @param {(at: Vector) => Vector} place */
export function placed(item, place) {
  const shift = (owner) => ({...owner, position: place(owner.position ?? ORIGIN).map(tidy)});
  const path = pathOf(item);
  if (!path.length) return shift(item);
  return {...item, keyframes: item.keyframes.map((key) => path.includes(key) ? shift(key) : key)};
}

/** @param {object} item @param {Vector} offset */
export const moved = (item, offset) => placed(item, (position) => add(position, offset));

/** A copy of an object with a field changed, in each keyframe that sets it or else in itself. */
function changed(item, name, fallback, change) {
  const apply = (owner) => ({...owner, [name]: change(owner[name] ?? fallback)});
  const isKeyed = (key) => key?.[name] !== undefined;
  if (!Array.isArray(item.keyframes) || !item.keyframes.some(isKeyed)) return apply(item);
  return {...item, keyframes: item.keyframes.map((key) => isKeyed(key) ? apply(key) : key)};
}

/** @param {object} item @param {number} degrees about the upright axis */
export const turned = (item, degrees) =>
  changed(item, "rotation", ORIGIN, (angles) => beside(angles, 0, degrees, 0));

/** @param {object} item @param {number} factor */
export const scaled = (item, factor) => changed(item, "scale", 1, (size) =>
  Array.isArray(size) ? scale(size, factor).map(precise) : precise(size * factor));

/** @param {object} stroke @param {Vector} offset */
export function movedStroke(stroke, offset) {
  const path = stroke.path?.map((point) => moved(point, offset));
  return {...path?.length && !stroke.position ? stroke : moved(stroke, offset), ...path && {path}};
}

/** The point that a gun aims at, unless keyframes steer it. @returns {?Vector} */
export function aimOf(item, pointer) {
  const steered = Array.isArray(item.keyframes) && item.keyframes.some((key) => key?.target);
  const {target = ORIGIN} = item;
  return keysOf(pointer)[0] === "guns" && !steered && isPoint(target) ? target : null;
}

/** The same scene if an object is paintable, by itself or through its group, or is no object. */
export function withPaintable(scene, pointer) {
  let owner = pointer;
  while (owner && valueAt(scene, owner)?.paintable === undefined) owner = parentOf(owner);
  const done = keysOf(pointer)[0] !== "objects" || valueAt(scene, owner).paintable;
  return done ? scene : withValue(scene, `${pointer}/paintable`, true);
}

/**
 * The position and scale that stand a model on a spot, at a size that can be seen.
 * @param {{pointer: string, position: Vector}} spot @param {{min: Vector, max: Vector}} extent
 * @param {number} viewHeight metres, at the spot
 */
export function poseOn(spot, {min, max}, viewHeight) {
  const share = Math.max(...subtract(max, min)) / viewHeight;
  const fits = !share || share > MODEL_SHARES.least && share < MODEL_SHARES.most;
  const factor = fits ? 1 : Number((MODEL_SHARES.fitted / share).toPrecision(1));
  // A model's origin is its maker's choice of pivot, or of waterline, as long as it lies inside.
  const afloat = keysOf(spot.pointer)[0] === "water";
  const anchor = mix(min, max, 0.5).with(1, min[1]).map((part, axis) =>
    (axis !== 1 || afloat) && min[axis] <= 0 && max[axis] >= 0 ? 0 : part);
  return {position: add(spot.position, anchor, -factor).map(tidy), ...!fits && {scale: factor}};
}

/** Inserts and selects an item, under a name of its own. @param {Editor} editor */
export function addItem(editor, list, item, gesture) {
  const taken = new Set(editor.items(list).map((other) => other?.name));
  let {name} = item;
  for (let n = 2; name && taken.has(name); n++) name = `${item.name.replace(/ \d+$/, "")} ${n}`;
  editor.select(editor.insert(list, name ? {...item, name} : item, {gesture}));
}
