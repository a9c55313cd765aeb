// The tools, and painting: each point of a drag is picked on the daemon and extends a stroke.

import {byId} from "../base/dom.js";
import {Signal} from "../base/signal.js";
import {clamp, distance, dot, length, mix, subtract, tidy} from "../base/vector.js";
import {labelOf, withPaintable} from "../scene/items.js";

const HINTS = {
  select: "Drag to orbit · Shift-drag or two fingers to pan · Scroll or pinch to zoom · " +
    "Click to select",
  paint: "Drag to paint, from this moment on · Alt-drag to orbit · Two fingers to pan and zoom",
  clean: "Drag to wash, from this moment on · Alt-drag to orbit · Two fingers to pan and zoom",
};
const PICK_SPACING = 0.015; // of the picture
const MAX_PICKS = 64; // in one request
const LONGEST_STEP = 12; // radii

/** Whether a straight line between two hits stays near the surface. If not, a new stroke starts. */
function isJoined(from, to, radius) {
  if (from?.pointer !== to.pointer) return false;
  const step = subtract(to.position, from.position);
  return length(step) < LONGEST_STEP * radius &&
    [from, to].every(({normal}) => Math.abs(dot(step, normal)) < radius);
}

export class Brush {
  /** @param {{editor, frames, scout, notices}} app */
  constructor(app) {
    this.app = app;
    this.changed = new Signal();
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

  /** Paint keeps only a hue, so the brush offers nothing else. @returns {string} */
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
    byId("hint").textContent = HINTS[tool];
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
    const {scout, notices} = this.app;
    const line = {gesture: Symbol("stroke"), tool: this.tool, last: null};
    const waiting = [];
    let queued = start;
    let latest = start;
    // Each request takes all the points that gathered during the last, so a slow device keeps up.
    const drain = async () => {
      while (waiting.length) {
        const hits = await scout.surfaces(waiting.slice(0, MAX_PICKS));
        hits.forEach((hit) => this.dab(line, hit));
        waiting.splice(0, hits.length);
      }
    };
    const queue = (point) => {
      queued = point;
      if (waiting.push(point) === 1) notices.guard(drain);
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

  /** Extends a drag's line to a hit. @param {object} line @param {?object} hit */
  dab(line, hit) {
    const {editor, notices} = this.app;
    const {last} = line;
    line.last = null;
    if (!hit) return;
    const scene = withPaintable(editor.scene, hit.pointer);
    if (scene !== editor.scene) {
      if (line.tool === "clean") return;
      notices.say(`${labelOf(editor.get(hit.pointer), hit.pointer, "object")} is now paintable.`);
    }
    const strokes = [...editor.items("/strokes")];
    const position = hit.position.map(tidy);
    if (strokes.at(-1) === line.stroke && isJoined(last, hit, this.radius)) {
      line.stroke = {...strokes.pop(), path: [...line.stroke.path ?? [], {position}]};
    } else {
      // With a seed of its own, a stroke keeps its splats when its object is moved.
      const look =
        line.tool === "paint" ? {color: this.color, seed: strokes.length} : {brush: "round"};
      line.stroke = {time: editor.time, tool: line.tool, position, radius: this.radius, ...look};
    }
    line.last = hit;
    editor.commit({...editor.work, scene: {...scene, strokes: [...strokes, line.stroke]}},
      line.gesture);
  }
}
