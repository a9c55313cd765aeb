// Dropped files that change how things look: textures, materials, panoramas, tables and effects.

import {isObject, keysOf, withValue} from "../base/pointer.js";
import {add, tidy} from "../base/vector.js";
import {addItem, isItem, labelOf} from "../scene/items.js";
import {baseName, stemOf} from "../scene/paths.js";
import {withFile} from "../scene/sources.js";

/** @typedef {import("./importer.js").Aim} Aim */

/**
 * The object that a file was dropped on, or else the selected one, and a place for a new one.
 * @param {{editor, picker}} app @param {number[]} [point]
 * @returns {Promise<{pointer?: string, position: number[]}>}
 */
export async function wearerAt({editor, picker}, point) {
  const spot = await picker.spot(point);
  const pointer = [point && spot.pointer, editor.selection]
    .find((each) => each && isItem(each) && keysOf(each)[0] === "objects");
  return {pointer, position: add(spot.position, spot.normal, 0.5).map(tidy)};
}

/** A copy of an object's material, so that others who share it keep their looks. */
export function ownMaterial(editor, object) {
  const material = editor.get(editor.materialOf(object));
  return isObject(material) ? material : {};
}

/**
 * Each puts a file to use, and says what it did. Where several kinds are dropped together, the
 * first of these is meant, and the rest are its side files.
 * @type {Object<string, (app: object, path: string, aim: Aim) => Promise<string>|string>}
 */
export const LOOKS = {
  effect({editor}, effect, {gesture}) {
    addItem(editor, "/post", {effect}, gesture);
    return `Added ${baseName(effect)} as a post pass.`;
  },

  async material(app, shader, {point, gesture}) {
    const {editor} = app;
    const {pointer, position} = await wearerAt(app, point);
    if (!pointer) {
      addItem(editor, "/objects",
        {name: stemOf(shader), shape: "sphere", position, material: {shader}}, gesture);
      return `Put ${baseName(shader)} on a new sphere.`;
    }
    const old = ownMaterial(editor, pointer);
    editor.set(`${pointer}/material`, withFile(old, "/shader", shader, old.shader), gesture);
    editor.select(pointer);
    return `Put ${baseName(shader)} on ${labelOf(editor.get(pointer), pointer, "object")}.`;
  },

  panorama({editor}, texture, {gesture}) {
    const old = editor.scene.environment;
    editor.set("/environment", withValue(old?.texture ? old : {...old, visible: true},
      "/texture", texture), gesture);
    editor.select("");
    return `${baseName(texture)} is now the scene's environment.`;
  },

  table({editor}, table, {gesture}) {
    const channels = ["color", table];
    const index = editor.items("/post").findIndex((post) => post?.effect === "lut");
    if (index < 0) {
      addItem(editor, "/post", {effect: "lut", channels}, gesture);
    } else {
      editor.set(`/post/${index}/channels`, channels, gesture);
      editor.select(`/post/${index}`);
    }
    return `${baseName(table)} now grades the colours.`;
  },
};
