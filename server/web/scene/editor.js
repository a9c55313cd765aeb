// The scene being edited, with its history, its selection and the way it is being looked at.

import {childOf, isObject, isWithin, parentOf, valueAt, withValue} from "../base/pointer.js";
import {Signal} from "../base/signal.js";
import {tidy} from "../base/vector.js";

const MAX_HISTORY = 500;
const DEFAULT_SIZE = [1280, 720];

/**
 * What a draft, a link and a step of the history hold. It is never changed in place.
 * @typedef {object} Work
 * @property {string} name
 * @property {object} scene without `assets`
 * @property {Object<string, string>} files the SHA-256 of each path
 */

/** Moves a scene's `assets` out of the artist's sight. @returns {Work} */
export function workOf(name, {assets, ...scene}, files = {}) {
  delete scene.absent;
  return {name, scene, files: {...files, ...assets}};
}

/** The scene as the daemon takes it. @param {Work} work */
export const requestOf = (work) => ({...work.scene, assets: work.files});

export class Editor {
  constructor() {
    /** @type {Work} */
    this.work = workOf("untitled", {});
    this.past = [];
    this.future = [];
    this.gesture = null;
    /** All that is selected. The last is the one that the inspector shows. */
    this.chosen = [""];
    this.view = {tier: "high", rival: "", device: "", output: "color"};
    // "camera" goes on with a move of it.
    /** @type {Signal<"open"|"edit"|"camera"|"time"|"files"|"rewrite">} */
    this.changed = new Signal();
    this.selected = new Signal();
    this.viewed = new Signal();
  }

  get scene() {
    return this.work.scene;
  }

  /** The last thing selected. @returns {string} */
  get selection() {
    return this.chosen.at(-1);
  }

  get time() {
    return Number(this.scene.time) || 0;
  }

  /** @returns {number[]} */
  get size() {
    const {size} = this.scene;
    return Array.isArray(size) && size[0] > 0 && size[1] > 0 ? size : DEFAULT_SIZE;
  }

  /** @param {string} pointer */
  get(pointer) {
    return valueAt(this.scene, pointer);
  }

  /** A list's items, even while the JSON view holds something else. @param {string} pointer */
  items(pointer) {
    const list = this.get(pointer);
    return Array.isArray(list) ? list : [];
  }

  /** The names in a map, such as `materials`. @param {string} pointer */
  names(pointer) {
    const map = this.get(pointer);
    return isObject(map) ? Object.keys(map) : [];
  }

  /** Where an object's material is defined. @param {string} object @returns {string} */
  materialOf(object) {
    const name = this.get(`${object}/material`);
    return typeof name === "string" ? childOf("/materials", name) : `${object}/material`;
  }

  /** Hears of changes to what is in the scene, but not of each step of a moving view. */
  onContent(listener) {
    this.changed.listen((reason) => reason !== "time" && reason !== "camera" && listener());
  }

  /**
   * Starts on other work.
   * @param {Work} work @param {boolean} [undoable] keeps the history
   * @param {{past?: Work[], future?: Work[]}} [history] the work's own
   */
  open(work, undoable, {past = [], future = []} = {}) {
    this.past = undoable ? [...this.past.slice(1 - MAX_HISTORY), this.work] : past;
    this.future = future;
    this.gesture = null;
    this.chosen = [""];
    this.view = {...this.view, output: "color"};
    this.show(work, "open");
    this.selected.send();
  }

  /** @param {Work} work @param {string} reason */
  show(work, reason) {
    this.work = work;
    const kept = this.chosen.filter((each) => !parentOf(each) || this.get(each) !== undefined);
    if (kept.length < this.chosen.length) this.select(...kept);
    this.changed.send(reason);
  }

  /**
   * Makes a change that can be undone.
   * @param {Work} work
   * @param {*} [gesture] changes in a row with the same one, such as a drag, are undone together
   */
  commit(work, gesture) {
    const continued = gesture && gesture === this.gesture;
    if (!continued) this.past = [...this.past.slice(1 - MAX_HISTORY), this.work];
    this.gesture = gesture;
    this.future = [];
    this.show(work, continued && gesture === "camera" ? "camera" : "edit");
  }

  /** Changes the work and all its history, so Undo can't take it back. @param {Function} change */
  rewrite(change) {
    this.past = this.past.map(change);
    this.future = this.future.map(change);
    this.show(change(this.work), "rewrite");
  }

  endGesture() {
    this.gesture = null;
  }

  /** Sets a field; undefined resets it. @param {string} pointer @param {*} value */
  set(pointer, value, gesture) {
    this.commit({...this.work, scene: withValue(this.scene, pointer, value)}, gesture);
  }

  /** Puts an item into a list, and returns its pointer. @param {string} list @param {*} item */
  insert(list, item, {index = this.items(list).length, gesture} = {}) {
    this.set(list, this.items(list).toSpliced(index, 0, item), gesture);
    return `${list}/${index}`;
  }

  /** @param {string} pointer an item of a list, or an entry of a map */
  remove(pointer, gesture) {
    const list = parentOf(pointer);
    if (this.chosen.some((each) => isWithin(each, list))) this.select("");
    this.set(Object.keys(this.get(list)).length > 1 ? pointer : list, undefined, gesture);
  }

  /** The timeline is no part of the history. @param {number} time */
  setTime(time) {
    this.show({...this.work, scene: {...this.scene, time: tidy(time)}}, "time");
  }

  /** @param {Object<string, string>} files paths and hashes */
  addFiles(files) {
    this.show({...this.work, files: {...this.work.files, ...files}}, "files");
  }

  /** @param {Work[]} from @param {Work[]} to */
  travel(from, to) {
    if (!from.length) return;
    to.push(this.work);
    const work = from.pop();
    this.endGesture();
    this.show({...work, scene: withValue(work.scene, "/time", this.scene.time)}, "edit");
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  /** @param {...string} pointers of which none holds another. "" is the scene itself. */
  select(...pointers) {
    this.chosen = pointers.length ? pointers : [""];
    this.selected.send();
  }

  /** @param {{tier?: string, rival?: string, device?: string, output?: string}} changes */
  setView(changes) {
    this.view = {...this.view, ...changes};
    this.viewed.send();
  }
}
