// What marks the selection in the picture: boxes, handles that move, turn and scale it, and an aim.

import {byId, onDrag, shape} from "../base/dom.js";
import {add, dot, scale, subtract, tidy, turn} from "../base/vector.js";
import {aimOf, isGround, scaled, turned} from "../scene/items.js";
import {levelDrag, middleOf, selectedPosition, snapped, startMove, startReshape} from "./mover.js";
import {pointOf} from "./viewport.js";

const AXES = {x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1]};
const ARM_SHARE = 0.12; // of the picture's height
/** Handles that are dragged sideways. Shift makes them go in steps. */
const KNOBS = {
  turn: {
    title: "Drag sideways to turn. Shift snaps to 15°.", icon: "redo", place: [-30, 34],
    amount: (pixels, snaps) => snapped(pixels, snaps ? 15 : 1), reshape: turned, swing: turn,
  },
  grow: {
    title: "Drag sideways to scale. Shift snaps to quarters.", icon: "frame", place: [30, 34],
    amount(pixels, snaps) {
      const factor = Math.exp(pixels / 100);
      return snaps ? Math.max(0.25, snapped(factor, 0.25)) : factor;
    },
    reshape: scaled, swing: scale,
  },
};
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7];

/** @param {import("../net/picker.js").Extent} box @returns {number[][][]} the ends of each edge */
function edgesOf({min, max}) {
  const corner = (bits) => min.map((low, axis) => bits >> axis & 1 ? max[axis] : low);
  return CORNERS.flatMap((bits) => [1, 2, 4].filter((axis) => bits & axis)
    .map((axis) => [corner(bits), corner(bits - axis)]));
}

/** A drag that aims the selected gun at the surface under the pointer. */
function aimDrag({editor, picker, notices}) {
  const field = `${editor.selection}/target`;
  const gesture = Symbol("aim");
  let wanted = null;
  const follow = async () => {
    for (let done = null; done !== wanted;) {
      done = wanted;
      const [hit] = await picker.surfaces([done]);
      if (hit) editor.set(field, hit.position.map(tidy), gesture);
    }
    wanted = null;
  };
  return {
    move(event) {
      const idle = !wanted;
      wanted = pointOf(event);
      if (idle) notices.guard(follow);
    },
  };
}

export class Gizmo {
  /** @param {{editor, frames, picker, rig, schema, brush, notices}} app */
  constructor(app) {
    this.app = app;
    this.box = shape("path", {class: "box"});
    this.sight = shape("path", {class: "sight"});
    this.aim = shape("g", {class: "aim"}, shape("title", {}, "Drag to aim"),
      shape("circle", {r: 11}), shape("path", {d: "M-16 0h10m12 0h10M0-16v10m0 12v10"}));
    onDrag(this.aim, () => aimDrag(app));
    const middle = shape("circle", {class: "middle", r: 7});
    onDrag(middle, (down) => {
      const drag = levelDrag(app, pointOf(down), this.centre);
      return {move: (event) => drag.move(pointOf(event), null, event.shiftKey)};
    });
    this.arms = Object.entries(AXES).map(([name, axis]) => this.createArm(name, axis));
    this.knobs = shape("g", {}, ...Object.keys(KNOBS).map((name) => this.createKnob(name)));
    this.handles = shape("g", {}, this.knobs, ...this.arms.map(({group}) => group), middle);
    byId("gizmo").append(this.box, this.sight, this.aim, this.handles);
    for (const signal of [app.picker.changed, app.editor.selected, app.brush.changed]) {
      signal.listen(() => this.draw());
    }
    new ResizeObserver(([{contentRect}]) => {
      this.pixels = [contentRect.width, contentRect.height];
      this.draw();
    }).observe(byId("picture"));
  }

  /** @param {string} name @param {number[]} axis */
  createArm(name, axis) {
    const line = shape("line");
    const tip = shape("g", {}, shape("circle", {class: "grip", r: 16}), shape("circle", {r: 8}),
      shape("text", {}, name.toUpperCase()));
    const group = shape("g", {class: `arm ${name}`}, line, tip);
    onDrag(group, (down) => {
      const {reach, arm} = this.armOf(axis);
      const shift = startMove(this.app);
      return {
        move(event) {
          const dragged = [event.clientX - down.clientX, event.clientY - down.clientY];
          const share = dot(dragged, arm) / Math.max(1, dot(arm, arm));
          shift(scale(axis, reach * share), event.shiftKey);
        },
      };
    });
    return {axis, line, tip, group};
  }

  /** @param {string} name a key of KNOBS */
  createKnob(name) {
    const {title, icon, place, amount, reshape, swing} = KNOBS[name];
    const knob = shape("g", {class: `knob ${name}`, transform: `translate(${place})`},
      shape("title", {}, title), shape("circle", {r: 12}),
      shape("use", {href: `#icon-${icon}`, x: -8, y: -8}));
    onDrag(knob, (down) => {
      const apply = startReshape(this.app);
      return {
        move({clientX, shiftKey}) {
          const by = amount(clientX - down.clientX, shiftKey);
          apply((item) => reshape(item, by), (arm) => swing(arm, by));
        },
      };
    });
    return knob;
  }

  /** @param {?number[]} position @returns {?number[]} its pixel, unless it is behind the camera */
  pixelOf(position) {
    return position && this.camera.project(position)?.map((share, i) => share * this.pixels[i]);
  }

  /** An arm's length in metres, and the way that it runs in pixels. @param {number[]} axis */
  armOf(axis) {
    const {camera, centre} = this;
    const reach = camera.heightAt(camera.depthOf(centre)) * ARM_SHARE;
    const [from, to] = [centre, add(centre, axis, reach)].map((end) => this.pixelOf(end));
    return {reach, arm: subtract(to ?? from, from)};
  }

  /** @param {SVGElement} path @param {number[][][]} lines the ends of each, in the world */
  trace(path, lines) {
    const seen = lines.map((ends) => ends.map((end) => this.pixelOf(end)))
      .filter((ends) => ends.every(Boolean));
    path.setAttribute("d", seen.map(([from, to]) => `M${from}L${to}`).join(""));
  }

  /** @param {SVGElement} node @param {?number[]} position @returns {boolean} whether it shows */
  put(node, position) {
    const pixel = this.pixelOf(position);
    node.toggleAttribute("hidden", !pixel);
    if (pixel) node.setAttribute("transform", `translate(${pixel})`);
    return Boolean(pixel);
  }

  draw() {
    const {editor, frames, picker, brush} = this.app;
    const {extent} = picker;
    const item = editor.get(editor.selection);
    const shown = item && extent !== undefined && !brush.active && frames.last && this.pixels;
    byId("gizmo").toggleAttribute("hidden", !shown);
    if (!shown) return;
    this.camera = frames.camera;
    const alone = editor.chosen.length === 1;
    const boxes = editor.chosen
      .filter((each) => picker.extentOf(each) && !(alone && isGround(item, each)))
      .map((each) => picker.extentOf(each));
    const position = selectedPosition(this.app);
    // A group's origin, or a slime's start, may be far from what is seen of it.
    this.centre = position && alone && boxes.length ? middleOf(extent) : position;
    const aim = position && alone && aimOf(item, editor.selection);
    this.trace(this.box, boxes.flatMap(edgesOf));
    this.trace(this.sight, aim ? [[position, aim]] : []);
    this.put(this.aim, aim);
    this.knobs.toggleAttribute("hidden", alone && !editor.selection.startsWith("/objects/"));
    if (!this.put(this.handles, this.centre)) return;
    for (const {axis, line, tip} of this.arms) {
      const [x, y] = this.armOf(axis).arm;
      line.setAttribute("x2", x);
      line.setAttribute("y2", y);
      tip.setAttribute("transform", `translate(${x} ${y})`);
    }
  }
}
