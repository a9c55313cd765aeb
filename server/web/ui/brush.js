// The tools, and painting: each point of a drag is picked on the daemon and extends a stroke.

import {byId} from "../base/dom.js";
import {keysOf, withValue} from "../base/pointer.js";
import {Signal} from "../base/signal.js";
import {distance, dot, length, subtract, tidy} from "../base/vector.js";
import {labelOf} from "../scene/items.js";

const HINTS = {
  select: "Drag to orbit · Shift-drag or two fingers to pan · Scroll or pinch to zoom · " +
    "Click to select",
  paint: "Drag over an object to paint it · Alt-drag to orbit · Two fingers to pan and zoom",
  clean: "Drag over paint to wash it off · Alt-drag to orbit · Two fingers to pan and zoom",
};
const PICK_SPACING = 0.015; // of the picture
const MAX_WAITING_PICKS = 24;
const LONGEST_STEP = 12; // radii

/** Whether a straight line between two hits stays near the surface. If not, a new stroke starts. */
function isJoined(from, to, radius) {
  if (!from) return false;
  const step = subtract(to.position, from.position);
  return length(step) < LONGEST_STEP * radius &&
    [from, to].every(({normal}) => Math.abs(dot(step, normal)) < radius);
}

export class Brush {
  /** @param {{editor, frames, notices}} app */
  constructor(app) {
    this.app = app;
    this.changed = new Signal();
    this.buttons = [...document.querySelectorAll("[data-tool]")];
    for (const button of this.buttons) button.onclick = () => this.choose(button.dataset.tool);
    byId("stage").addEventListener("pointermove", (event) => this.showCursor(event));
    this.choose("select");
  }

  get active() {
    return this.tool !== "select";
  }

  get radius() {
    return byId("brush-radius").valueAsNumber;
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
    const {frames, notices} = this.app;
    const line = {gesture: Symbol("stroke"), tool: this.tool, last: null};
    let waiting = [];
    let queued = start;
    let latest = start;
    const drain = async () => {
      while (waiting.length) {
        this.dab(line, await frames.pick(waiting[0]));
        waiting.shift();
      }
    };
    const queue = (point) => {
      queued = point;
      // On a slow device the line gets coarser, rather than later and later.
      if (waiting.length > MAX_WAITING_PICKS) waiting = waiting.filter((_, i) => i % 2 === 0);
      if (waiting.push(point) === 1) notices.guard(drain);
    };
    queue(start);
    return {
      move(point) {
        latest = point;
        if (distance(point, queued) > PICK_SPACING) queue(point);
      },
      end: () => latest !== queued && queue(latest),
    };
  }

  /** Extends a drag's line to a hit. @param {object} line @param {?object} hit */
  dab(line, hit) {
    const {editor, notices} = this.app;
    const {last} = line;
    line.last = null;
    if (!hit || keysOf(hit.pointer)[0] !== "objects") return;
    let {scene} = editor;
    const strokes = [...editor.items("/strokes")];
    if (!editor.get(`${hit.pointer}/paintable`)) {
      if (line.tool === "clean") return;
      scene = withValue(scene, `${hit.pointer}/paintable`, true);
      notices.say(`${labelOf(editor.get(hit.pointer), hit.pointer, "object")} is now paintable.`);
    }
    const position = hit.position.map(tidy);
    if (strokes.at(-1) === line.stroke && isJoined(last, hit, this.radius)) {
      line.stroke = {...strokes.pop(), path: [...line.stroke.path ?? [], {position}]};
    } else {
      const look = line.tool === "paint" ? {color: byId("brush-color").value} : {brush: "round"};
      line.stroke = {time: editor.time, tool: line.tool, position, radius: this.radius, ...look};
    }
    line.last = hit;
    scene = {...scene, strokes: [...strokes, line.stroke]};
    editor.commit({...editor.work, scene}, line.gesture);
  }
}
