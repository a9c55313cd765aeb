// The tools, and painting: each point of a drag is picked on the daemon and extends a stroke.

import {byId} from "../base/dom.js";
import {withValue} from "../base/pointer.js";
import {Signal} from "../base/signal.js";
import {clamp, distance, dot, length, mix, subtract} from "../base/vector.js";
import {labelOf, withPaintable} from "../scene/items.js";

const HINTS = {
  select: "Click to select · Drag to orbit, or to move what is selected",
  paint: "Drag to paint, from this moment on",
  clean: "Drag to wash, from this moment on",
};
const PICK_SPACING = 0.015; // of the picture
const MAX_PICKS = 64; // in one request
const LONGEST_STEP = 12; // radii
const LOCAL_DECIMALS = 5;
const RADIUS_RANGE = [0.001, 1000];

/** Whether a straight line between two hits stays near the surface. If not, a new stroke starts. */
function isJoined(from, to, radius) {
  if (from?.pointer !== to.pointer) return false;
  const step = subtract(to.position, from.position);
  return length(step) < LONGEST_STEP * radius &&
    [from, to].every(({normal}) => Math.abs(dot(step, normal)) < radius);
}

export class Brush {
  /** @param {{editor, frames, picker, notices}} app */
  constructor(app) {
    this.app = app;
    this.changed = new Signal();
    /** @type {Array<{line: object, point: number[]}>} the points that are still to be picked */
    this.waiting = [];
    this.buttons = [...document.querySelectorAll("[data-tool]")];
    for (const button of this.buttons) button.onclick = () => this.choose(button.dataset.tool);
    byId("stage").addEventListener("pointermove", (event) => this.showCursor(event));
    byId("brush-hue").oninput = byId("brush-radius").oninput = () => this.showSettings();
    this.showSettings();
    this.choose("select");
  }

  get active() {
    return this.tool !== "select";
  }

  get radius() {
    return byId("brush-radius").valueAsNumber;
  }

  /** The slider's hue. @returns {string} */
  get color() {
    const sixths = byId("brush-hue").valueAsNumber / 60;
    const channel = (shift) =>
      Math.round(255 * clamp(Math.abs((sixths + shift) % 6 - 3) - 1, 0, 1));
    return `#${[0, 4, 2].map((shift) => channel(shift).toString(16).padStart(2, "0")).join("")}`;
  }

  showSettings() {
    byId("brush-hue").style.setProperty("--thumb", this.color);
    byId("brush-metres").value = `${this.radius.toFixed(2)} m`;
  }

  /** @param {"select"|"paint"|"clean"} tool */
  choose(tool) {
    this.tool = tool;
    for (const button of this.buttons) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
    byId("viewport").dataset.using = tool;
    byId("tool-hint").textContent = HINTS[tool];
    this.changed.send();
  }

  /** A ring of the brush's size, at the camera's target. @param {PointerEvent} event */
  showCursor(event) {
    const camera = this.active && this.app.frames.camera;
    if (!camera) return;
    const box = byId("picture").getBoundingClientRect();
    Object.assign(byId("brush-cursor").style, {
      left: `${event.clientX - box.left}px`,
      top: `${event.clientY - box.top}px`,
      width: `${2 * this.radius / camera.heightAt(camera.range) * box.height}px`,
    });
  }

  /** @param {number[]} start @returns {import("./gestures.js").Drag} */
  start(start) {
    const {tool, color, radius} = this;
    const line = {gesture: Symbol("stroke"), tool, color, radius, last: null};
    let queued = start;
    let latest = start;
    const queue = (point) => {
      queued = point;
      if (this.waiting.push({line, point}) === 1) this.drain();
    };
    queue(start);
    return {
      move(point) {
        latest = point;
        // A quick hand gives few events, and the surface between them may bend.
        for (let gap; (gap = distance(point, queued)) > PICK_SPACING;) {
          queue(mix(queued, point, PICK_SPACING / gap));
        }
      },
      end: () => latest !== queued && queue(latest),
    };
  }

  /** Each request takes the points that gathered during the last, so a slow device keeps up. */
  async drain() {
    const {picker, notices} = this.app;
    while (this.waiting.length) {
      const batch = this.waiting.slice(0, MAX_PICKS);
      const hits = await notices.guard(() => picker.surfaces(batch.map(({point}) => point)));
      this.waiting.splice(0, batch.length);
      hits?.forEach((hit, i) => this.dab(batch[i].line, hit));
    }
  }

  /** Extends a drag's line to a hit. @param {object} line @param {?object} hit */
  dab(line, hit) {
    const {editor, notices} = this.app;
    const {last, tool, color, radius} = line;
    line.last = null;
    if (!hit?.local) return;
    const scene = withPaintable(editor.scene, hit.pointer);
    if (scene !== editor.scene) {
      if (tool === "clean") return;
      notices.say(`${labelOf(editor.get(hit.pointer), hit.pointer, "object")} is now paintable.`);
    }
    // The stroke lies in its object's space, whose unit may be many metres.
    const list = `${hit.pointer}/strokes`;
    const strokes = [...editor.items(list)];
    const position = hit.local.map((value) => Number(value.toFixed(LOCAL_DECIMALS)));
    if (strokes.at(-1) === line.stroke && isJoined(last, hit, radius)) {
      line.stroke = {...strokes.pop(), path: [...line.stroke.path ?? [], {position}]};
    } else {
      const ownRadius = clamp(Number((radius / hit.scale).toPrecision(3)), ...RADIUS_RANGE);
      const look = tool === "paint" ? {color, seed: strokes.length} : {brush: "round"};
      line.stroke = {time: editor.time, tool, position, radius: ownRadius, ...look};
    }
    line.last = hit;
    editor.commit({...editor.work, scene: withValue(scene, list, [...strokes, line.stroke])},
      line.gesture);
  }
}
