// How a save of the files that `tidepool preview` watches meets the work in the page.

import {withValue} from "../base/pointer.js";

/** @typedef {import("./editor.js").Work} Work */

/** Looking around changes these, so they are no edits. */
const VIEW_FIELDS = ["camera", "time"];

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const without = (scene, keys) =>
  Object.fromEntries(Object.entries(scene).filter(([key]) => !keys.includes(key)));

/** Whether work holds more than a look at `original`. @param {Work} work @param {Work} original */
export const isEdited = (work, original) => work.name !== original.name ||
  !same(without(work.scene, VIEW_FIELDS), without(original.scene, VIEW_FIELDS)) ||
  Object.entries(original.files).some(([path, digest]) => work.files[path] !== digest);

/** The step from what was on disk to what is. */
export class Save {
  /** @param {Work|undefined} before @param {Work} after */
  constructor(before, after) {
    this.before = before;
    this.after = after;
    const apart = [...VIEW_FIELDS, "shaders"];
    this.changesScene = !before || !same(without(before.scene, apart), without(after.scene, apart));
    this.viewFields = VIEW_FIELDS.filter((key) => !same(before?.scene[key], after.scene[key]));
    this.files = Object.fromEntries(Object.entries(after.files)
      .filter(([path, digest]) => before?.files[path] !== digest));
  }

  /** Whether a saved file is one that was changed in the page too. @param {Work} work */
  overwritesEditsIn(work) {
    return Object.entries(this.files).some(([path, digest]) =>
      ![undefined, digest, this.before?.files[path]].includes(work.files[path]));
  }

  /** Gives any work the saved models, textures and shaders. @param {Work} work @returns {Work} */
  withFiles(work) {
    return {...work, files: {...work.files, ...this.files},
      scene: withValue(work.scene, "/shaders", this.after.scene.shaders)};
  }

  /**
   * The camera and the time stay where the page put them, unless the save changed them.
   * @param {Work} work @returns {Work}
   */
  withScene(work) {
    const kept = this.changesScene ? this.after : work;
    const scene = VIEW_FIELDS.reduce((merged, key) => withValue(merged, `/${key}`,
      (this.viewFields.includes(key) ? this.after : work).scene[key]), kept.scene);
    return {...kept, scene};
  }
}
