// The menu that adds things where the camera is looking, and passes and materials.

import {byId, element, icon, titleOf} from "../base/dom.js";
import {add, isPoint, scale, tidy} from "../base/vector.js";
import {
  LISTS, MAPS, addEntry, addItem, labelOf, newEntry, withPaintable,
} from "../scene/items.js";
import {STARTERS, libraryNames} from "../scene/sources.js";

/** @typedef {{spot: import("../net/picker.js").Hit, ground: object, camera, time: number}} Site */

const GROUND_SCALES = {plane: [6, 1, 6], terrain: [12, 3, 12]};

/** @param {Site} site @param {number} metres */
const off = ({spot}, metres) => add(spot.position, spot.normal, metres).map(tidy);

/** A gun stands in view, between the camera and its target. @param {Site} site */
function createGun({spot, camera}) {
  const reach = Math.min(5, camera.depthOf(spot.position) / 3);
  const aside = add(scale(camera.right, 0.6), camera.up, 0.15);
  const position = add(spot.position, add(aside, camera.forward, -1), reach);
  return {position: position.map(tidy), target: spot.position.map(tidy)};
}

/** A spot light hangs over the spot, low enough to be in the picture. @param {Site} site */
function createSpot({spot, camera}) {
  const height = Math.min(4, camera.heightAt(camera.depthOf(spot.position)) / 4);
  return {type: "spot", position: add(spot.position, [0, height, 0]).map(tidy), intensity: 3};
}

/** Water fills a terrain up to its shore, or else lies just over the spot. @param {Site} site */
function createWater({spot, ground}) {
  if (ground.shape === "terrain" && isPoint(ground.scale)) {
    return {position: ground.position, size: [ground.scale[0], ground.scale[2]].map(Math.abs)};
  }
  return {position: add(spot.position, [0, 0.2, 0]).map(tidy), size: [8, 8]};
}

/** @param {string} shape */
const shapeEntry = (shape) => ({
  label: titleOf(shape), icon: shape, list: "objects",
  create: (site) => ({
    name: shape, shape,
    ...shape in GROUND_SCALES ? {position: off(site, 0.01), scale: GROUND_SCALES[shape]} :
      {position: off(site, 0.5), ...shape === "torus" && {scale: [2, 0.5, 2]}},
    ...shape !== "terrain" && {material: {color: "#f2a65a"}},
  }),
});

/** One that `paints` makes the object that it meets paintable, or it would leave no mark. */
const EFFECTS = {
  water: {label: "Water", list: "water", create: createWater},
  slime: {
    label: "Slime", list: "slimes", paints: true,
    create: (site) => ({time: Math.max(0, site.time), position: off(site, 0.5), roam: 2}),
  },
  "paint-gun": {label: "Paint gun", list: "guns", paints: true, create: createGun},
  "water-gun": {
    label: "Water gun", list: "guns", create: (site) => ({kind: "water", ...createGun(site)}),
  },
  "point-light": {
    label: "Point light", list: "lights",
    create: (site) => ({position: off(site, 1), color: "#ffcc88", intensity: 2}),
  },
  "spot-light": {label: "Spot light", list: "lights", create: createSpot},
  post: {label: "Post pass", list: "post", create: () => ({name: "tint", source: STARTERS.pass})},
};

/** What goes into the scene's maps. */
const NAMED = {
  material: {map: "materials", create: () => newEntry("material")},
  target: {map: "targets", create: () => newEntry("target")},
  view: {map: "targets", create: (camera) => ({view: {camera: newEntry("camera", camera)}})},
};

/** The library's `lut` needs a table, so it comes with a dropped one. @param {object} library */
const libraryEntries = (library) => libraryNames(library, "effect")
  .filter((effect) => effect !== "lut")
  .map((effect) => [effect, {label: titleOf(effect), list: "post", create: () => ({effect})}]);

/** @param {{editor, frames, picker, notices}} app */
async function addAtSpot({editor, frames, picker, notices}, {list, create, paints}) {
  const spot = await picker.spot();
  if (!frames.camera) throw new Error("Mend the scene first: there is no picture to add to.");
  const gesture = Symbol("add");
  const scene = paints ? withPaintable(editor.scene, spot.pointer) : editor.scene;
  if (scene !== editor.scene) {
    editor.commit({...editor.work, scene}, gesture);
    notices.say(`${labelOf(editor.get(spot.pointer), spot.pointer, "object")} is now paintable.`);
  }
  const site = {spot, ground: editor.get(spot.pointer), camera: frames.camera, time: editor.time};
  addItem(editor, `/${list}`, create(site), gesture);
}

/** @param {{editor, schema, frames, gallery, picker, importer, notices}} app */
export function mountAddMenu(app) {
  const button = (name, label, image, onclick) =>
    element("button", {"data-add": name, onclick}, icon(image), label);
  const adder = ([name, entry]) => button(name, entry.label, entry.icon ?? LISTS[entry.list],
    () => app.notices.guard(() => addAtSpot(app, entry)));
  const shapes = app.schema.fieldAt("/objects/0/shape").choices;
  byId("add-menu").append(
    ...shapes.map((shape) => adder([shape, shapeEntry(shape)])),
    button("file", "From a file…", "upload", () => app.importer.browse()),
    element("hr"),
    ...Object.entries(EFFECTS).map(adder),
    ...Object.entries(NAMED).map(([name, {map, create}]) => button(name, titleOf(name), MAPS[map],
      () => addEntry(app.editor, `/${map}`, name, create(app.frames.camera)))),
    element("hr"),
    ...libraryEntries(app.gallery.library).map(adder));
}
