// The camera's geometry: moving it, and going between the picture and the world.

import {add, clamp, cross, distance, dot, normalize, scale, subtract} from "../base/vector.js";

/** @typedef {import("../base/vector.js").Vector} Vector */

const STEEPEST = 0.49 * Math.PI;
const NEAREST = 0.05;
const FARTHEST = 2e4;
const UP = [0, 1, 0];

/** A point of the picture runs from [0, 0] at the top left to [1, 1]. */
export class Camera {
  /**
   * @param {{position: Vector, target: Vector, up: Vector}} pose with `fov` or `ortho_height`
   * @param {number} aspect width over height
   */
  constructor(pose, aspect) {
    this.pose = pose;
    this.aspect = aspect;
    this.range = distance(pose.position, pose.target);
    this.forward = normalize(subtract(pose.target, pose.position));
    this.right = normalize(cross(this.forward, pose.up));
    this.up = cross(this.right, this.forward);
  }

  /** @param {object} changes to the pose */
  with(changes) {
    return new Camera({...this.pose, ...changes}, this.aspect);
  }

  /** How many metres the picture's height spans at a depth. @param {number} depth */
  heightAt(depth) {
    return this.pose.ortho_height || 2 * depth * Math.tan(this.pose.fov * Math.PI / 360);
  }

  /** @param {Vector} position */
  depthOf(position) {
    return dot(subtract(position, this.pose.position), this.forward);
  }

  /** A distance in the picture as one in the world. @param {Vector} offset @param {number} depth */
  span([x, y], depth) {
    return scale(add(scale(this.right, x * this.aspect), this.up, -y), this.heightAt(depth));
  }

  /** The world's position under a point. @param {Vector} point @param {number} depth */
  unproject(point, depth) {
    const centre = add(this.pose.position, this.forward, depth);
    return add(centre, this.span(subtract(point, [0.5, 0.5]), depth));
  }

  /** @param {Vector} position @returns {?Vector} its point, or null if it is behind the camera */
  project(position) {
    const depth = this.depthOf(position);
    if (depth <= 0) return null;
    const offset = scale(subtract(position, this.pose.position), 1 / this.heightAt(depth));
    return [0.5 + dot(offset, this.right) / this.aspect, 0.5 - dot(offset, this.up)];
  }

  /** Where a point's ray meets a level plane. @param {Vector} point @param {number} height */
  onLevel(point, height) {
    const [near, far] = [0, 1].map((depth) => this.unproject(point, depth));
    const depth = (height - near[1]) / (far[1] - near[1]);
    return depth > 0 && depth < FARTHEST ? this.unproject(point, depth) : null;
  }

  /** Turns about the target, as on a turntable. @param {number} yaw @param {number} pitch */
  orbit(yaw, pitch) {
    const heading = Math.atan2(-this.right[2], this.right[0]) + yaw;
    const rise = clamp(Math.asin(clamp(-this.forward[1], -1, 1)) + pitch, -STEEPEST, STEEPEST);
    const level = Math.cos(rise);
    const back = [Math.sin(heading) * level, Math.sin(rise), Math.cos(heading) * level];
    return this.with({position: add(this.pose.target, back, this.range), up: UP});
  }

  /** Slides so that the target follows a drag. @param {Vector} offset in the picture */
  pan(offset) {
    return this.lookAt(subtract(this.pose.target, this.span(offset, this.range)));
  }

  /** Slides to a new target, without turning. @param {Vector} target */
  lookAt(target) {
    return this.with({target, position: add(target, this.forward, -this.range)});
  }

  /** @param {number} factor under 1 is closer */
  zoom(factor) {
    const {target, ortho_height: height} = this.pose;
    if (height) return this.with({ortho_height: clamp(height * factor, NEAREST, FARTHEST)});
    const range = clamp(this.range * factor, NEAREST, FARTHEST);
    return this.with({position: add(target, this.forward, -range)});
  }
}
