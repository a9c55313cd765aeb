// Moves the scene's camera, for the mouse, touch and the keyboard.

import {isObject, withValue} from "../base/pointer.js";
import {tidy} from "../base/vector.js";

/** @typedef {import("../scene/camera.js").Camera} Camera */

const TURN_PER_WIDTH = 1.5 * Math.PI;

export class Rig {
  /** @param {{editor, frames, notices}} app */
  constructor(app) {
    Object.assign(this, app);
    this.written = null;
  }

  /** The picture lags behind a drag, so the camera set here comes first. @returns {?Camera} */
  get camera() {
    const current = this.written && this.written.json === this.editor.scene.camera;
    return current && this.frames.last ? this.written.camera : this.frames.camera;
  }

  /** Makes the camera explicit in the scene. @param {(camera: Camera) => Camera} change */
  move(change, gesture = "camera") {
    if (!this.camera) return;
    const camera = change(this.camera);
    const {position, target, up, ortho_height: height} = camera.pose;
    const {keyframes, ...kept} = isObject(this.editor.scene.camera) ? this.editor.scene.camera : {};
    if (keyframes) this.notices.say("You took over the animated camera. Undo gives it back.");
    const pose = {position: position.map(tidy), target: target.map(tidy)};
    const json = withValue({...kept, ...pose, ...height && {ortho_height: tidy(height)}},
      "/up", up[1] === 1 ? undefined : up);
    this.written = {json, camera};
    this.editor.set("/camera", json, gesture);
  }

  /** Stops a camera that frames the objects from following one as it moves. @param {*} gesture */
  hold(gesture) {
    const {position, keyframes} = this.editor.scene.camera ?? {};
    if (!position && !keyframes) this.move((camera) => camera, gesture);
  }

  /** @param {number[]} offset in the picture */
  orbit([x, y]) {
    this.move((camera) => camera.orbit(-x * TURN_PER_WIDTH, y * TURN_PER_WIDTH / camera.aspect));
  }

  /** @param {number[]} offset in the picture */
  pan(offset) {
    this.move((camera) => camera.pan(offset));
  }

  /** @param {number} factor under 1 is closer */
  zoom(factor) {
    this.move((camera) => camera.zoom(factor));
  }
}
