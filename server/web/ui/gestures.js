// Turns the mouse and fingers on the picture into orbiting, selecting, moving and painting.

import {byId} from "../base/dom.js";
import {isWithin} from "../base/pointer.js";
import {clamp, distance, mix, subtract} from "../base/vector.js";
import {isGround, isItem, outermost} from "../scene/items.js";
import {toggleSelected} from "../scene/selection.js";
import {levelDrag, selectedPosition} from "./mover.js";
import {pointOf} from "./viewport.js";

/**
 * @typedef {object} Drag
 * @property {(point: number[], previous: number[]) => void} move
 * @property {() => void} [end]
 */

const CLICK_SLOP_PX = 4;
const ZOOM_PER_WHEEL_PX = 0.0015;
const LARGEST_WHEEL_PX = 200;
const LINE_PX = 30;

const pixelOf = (event) => [event.clientX, event.clientY];

export class Gestures {
  /** @param {{editor, picker, rig, brush, notices}} app */
  constructor(app) {
    this.app = app;
    /** @type {Map<number, PointerEvent>} the last event of each pointer that is down */
    this.pointers = new Map();
    this.orbit = {move: (point, previous) => app.rig.orbit(subtract(point, previous))};
    this.pan = {move: (point, previous) => app.rig.pan(subtract(point, previous))};
    this.stage = byId("stage");
    this.stage.onpointerdown = (event) => this.down(event);
    this.stage.onpointermove = (event) => this.move(event);
    this.stage.onpointerup = this.stage.onpointercancel = (event) => this.up(event);
    this.stage.oncontextmenu = (event) => event.preventDefault();
    this.stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      const turn = event.deltaY * (event.deltaMode ? LINE_PX : 1);
      app.rig.zoom(Math.exp(clamp(turn, -LARGEST_WHEEL_PX, LARGEST_WHEEL_PX) * ZOOM_PER_WHEEL_PX));
    }, {passive: false});
  }

  /** @param {PointerEvent} event */
  down(event) {
    this.stage.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event);
    this.drag?.end?.();
    this.drag = null;
    // A press becomes a click or a drag later, so that a pinch's first finger paints nothing.
    this.press = this.pointers.size === 1 ? event : null;
    this.app.editor.endGesture();
  }

  /** @param {PointerEvent} event */
  move(event) {
    let previous = this.pointers.get(event.pointerId);
    if (!previous) return;
    this.pointers.set(event.pointerId, event);
    if (this.pointers.size === 2) this.pinch(event, previous);
    if (this.press && distance(pixelOf(event), pixelOf(this.press)) > CLICK_SLOP_PX) {
      previous = this.press;
      this.drag = this.startDrag(this.press);
      this.press = null;
    }
    this.drag?.move(pointOf(event), pointOf(previous));
  }

  /** @param {PointerEvent} event */
  up(event) {
    this.pointers.delete(event.pointerId);
    if (this.press?.button === 0 && event.type === "pointerup") {
      this.click(pointOf(event), event.shiftKey || event.ctrlKey || event.metaKey);
    }
    this.drag?.end?.();
    this.press = this.drag = null;
  }

  /** @param {PointerEvent} event @param {PointerEvent} previous */
  pinch(event, previous) {
    const other = [...this.pointers.values()].find(({pointerId}) => pointerId !== event.pointerId);
    const [now, before] = [event, previous].map((finger) => ({
      gap: Math.max(1, distance(pixelOf(finger), pixelOf(other))),
      middle: mix(pointOf(finger), pointOf(other), 0.5),
    }));
    this.app.rig.move((camera) =>
      camera.pan(subtract(now.middle, before.middle)).zoom(before.gap / now.gap));
  }

  /** @param {number[]} point @param {boolean} [toggles] rather than replaces the selection */
  click(point, toggles) {
    const {editor, picker, brush, notices} = this.app;
    if (brush.active) {
      brush.start(point);
      return;
    }
    // Workers may answer out of order, and clicks must count in theirs.
    const earlier = this.clicked;
    this.clicked = notices.guard(async () => {
      const [hit] = await Promise.all([picker.pick(point), earlier]);
      const {pointer = ""} = picker.orWater(hit, point) ?? {};
      // A group comes first, and a second click goes inside it.
      const group = outermost(pointer);
      const {chosen, selection} = editor;
      if (toggles) {
        const inside = chosen.some((each) => each !== group && isWithin(each, group));
        const held = chosen.find((each) => each && isWithin(pointer, each));
        toggleSelected(editor, held ?? (inside ? pointer : group));
      } else {
        const inside = chosen.length === 1 && pointer !== selection && isWithin(selection, group);
        editor.select(inside ? pointer : group);
      }
    });
  }

  /** @param {PointerEvent} press @returns {Drag} */
  startDrag(press) {
    const {editor, brush} = this.app;
    if (press.button !== 0 || press.shiftKey) return this.pan;
    if (press.altKey) return this.orbit;
    if (brush.active) return brush.start(pointOf(press));
    const grips =
      editor.chosen.filter((each) => isItem(each) && !isGround(editor.get(each) ?? {}, each));
    return grips.length ? this.moveOrOrbit(pointOf(press), grips) : this.orbit;
  }

  /** Only the daemon knows whether the press was on one of `grips`. @returns {Drag} */
  moveOrOrbit(start, grips) {
    const {picker, notices} = this.app;
    let drag = null;
    let latest = start;
    notices.guard(async () => {
      const hit = await picker.pick(start);
      const grabbed = hit && grips.some((each) => isWithin(hit.pointer, each)) &&
        selectedPosition(this.app);
      drag = grabbed ? levelDrag(this.app, start, hit.position) : this.orbit;
      drag.move(latest, start);
    });
    return {
      move(point, previous) {
        latest = point;
        drag?.move(point, previous);
      },
    };
  }
}
