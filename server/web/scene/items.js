// The things that an artist adds, copies and moves: objects, water, slimes, guns and post passes.

import {titleOf} from "../base/dom.js";
import {isObject, keysOf, lastKeyOf, parentOf} from "../base/pointer.js";
import {add, isPoint, mix, scale, tidy} from "../base/vector.js";

/** @typedef {import("../base/vector.js").Vector} Vector */
/** @typedef {import("./editor.js").Editor} Editor */

const ORIGIN = [0, 0, 0];
const WATER_SIZE = 20;
const GROUND_SHAPES = ["terrain", "plane"];
const TINT = `void mainImage(out vec4 color, in vec2 pixel) {
    color = texture(iChannel0, pixel / iResolution.xy) * vec4(1.0, 0.95, 0.85, 1.0);
}`;

/** @param {Vector} position @param {...number} offset */
const beside = (position, ...offset) => add(position, offset).map(tidy);

/** The scene's lists, in the outliner's order. `create` puts a new item on a spot. */
export const LISTS = {
  objects: {
    icon: "cube",
    create: (spot, shape) => ({
      name: shape, shape, position: beside(spot, 0, 0.5, 0), material: {color: "#f2a65a"},
    }),
  },
  water: {icon: "waves", create: (spot) => ({position: beside(spot, 0, 0.2, 0), size: [8, 8]})},
  slimes: {
    icon: "slime",
    create: (spot, _, time) => ({time: Math.max(0, time), position: beside(spot, 0, 0.5, 0)}),
  },
  guns: {
    icon: "target",
    create: (spot) => ({position: beside(spot, 2, 2, 3), target: beside(spot, 0, 0, 0)}),
  },
  post: {icon: "layers", create: () => ({name: "tint", source: TINT})},
};

/** @param {string} pointer */
export const isItem = (pointer) => /\/\d+$/.test(pointer);

/** The outermost item that holds a field. @param {string} pointer @returns {string} */
export const outermost = (pointer) => pointer.split("/").slice(0, 3).join("/");

/** @param {*} item @param {string} pointer @param {string} noun what its list holds */
export function labelOf(item, pointer, noun) {
  const named = [item?.name, item?.model, item?.shape].find((text) => typeof text === "string");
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

/** A copy of an item, shifted along with its whole path. @param {Vector} offset */
export function moved(item, offset) {
  const shift = (owner) => ({...owner, position: beside(owner.position ?? ORIGIN, ...offset)});
  const path = pathOf(item);
  if (!path.length) return shift(item);
  return {...item, keyframes: item.keyframes.map((key) => path.includes(key) ? shift(key) : key)};
}

/** Inserts and selects an item, under a name of its own. @param {Editor} editor */
export function addItem(editor, list, item, index) {
  const taken = new Set(editor.items(list).map((other) => other?.name));
  let {name} = item;
  for (let n = 2; name && taken.has(name); n++) name = `${item.name.replace(/ \d+$/, "")} ${n}`;
  editor.select(editor.insert(list, name ? {...item, name} : item, index));
}

/** Copies the selection to one side, where the copy can be seen. @param {Editor} editor */
export function duplicateSelection(editor, camera) {
  const {selection} = editor;
  const item = editor.get(selection);
  if (!isItem(selection) || !isObject(item)) return;
  const placed = camera && isPoint(item.position) && selection === outermost(selection);
  const copy = placed ? moved(item, scale(camera.right, camera.heightAt(camera.range) / 10)) : item;
  addItem(editor, parentOf(selection), copy);
}
