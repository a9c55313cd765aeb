/* The pictures of one frame. Every pane shows the same place at the same zoom. */
/* global element, make, press, results, imageAddress, readableCopy */
/* exported Viewer */
"use strict";

const SIDES = {
  base: {golden: "Base", actual: "Branch"},
  review: {golden: "Before", actual: "After"},
};
const LABELS = {golden: "Golden", actual: "Actual", heat: "Heat map", ...SIDES[results.kind]};
const MAX_SCALE = 64;
const WORST_SPOT_PIXELS = 56;
const DOUBLINGS_PER_WHEEL_PIXEL = 1 / 200;

/** For each mode, its panes, and for each pane its images from the bottom up. */
const LAYOUTS = {
  side: [["golden"], ["actual"], ["heat"]],
  slider: [["actual", "golden"]],
  blink: [["actual", "golden"]],
  heat: [["heat"]],
};

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Null if the browser forbids it. That spoils a canvas for good, so each read has its own. */
function pixelOf(image, x, y) {
  const sampler =
    make("canvas", {width: 1, height: 1}).getContext("2d", {willReadFrequently: true});
  sampler.drawImage(image, x, y, 1, 1, 0, 0, 1, 1);
  try {
    return sampler.getImageData(0, 0, 1, 1).data;
  } catch (error) {
    return null;
  }
}

/** @type {WeakMap<HTMLImageElement, Promise<?HTMLImageElement>>} */
const copies = new WeakMap();

/** The same, from the image's copy if need be. */
async function readPixel(image, x, y) {
  const pixel = pixelOf(image, x, y);
  if (pixel) return pixel;
  if (!copies.has(image)) copies.set(image, readableCopy(image));
  const copy = await copies.get(image);
  return copy && pixelOf(copy, x, y);
}

class Viewer {
  constructor() {
    this.panes = element("#panes");
    this.mode = "side";

    for (const button of element("#modes").children) {
      button.onclick = () => this.setMode(button.dataset.mode);
    }
    element("#zoom-in").onclick = () => this.step(1);
    element("#zoom-out").onclick = () => this.step(-1);
    element("#zoom-fit").onclick = () => this.look(0);
    element("#zoom-worst").onclick = () => this.focus(this.worst);
    element("#wipe").oninput = () => this.place();
    new ResizeObserver(() => this.place()).observe(this.panes);
  }

  /** @param {Frame} frame */
  show(frame) {
    const {verdict, images = {}} = frame;
    const sizes = verdict ? [verdict.golden_size, verdict.actual_size]
      : [[frame.width, frame.height]];
    this.size = [0, 1].map((axis) => Math.max(...sizes.map((size) => size[axis])));
    const rules = verdict?.rules ?? {};
    this.worst = (rules.local?.pass && !rules.alpha.pass ? rules.alpha : rules.local)?.where;
    this.images = {};
    for (const kind of Object.keys(LABELS).filter((name) => images[name])) {
      this.images[kind] =
        make("img", {src: imageAddress(images[kind]), alt: LABELS[kind], draggable: false});
    }
    element("#viewer").hidden = Object.keys(this.images).length === 0;
    element("#zoom-worst").disabled = !this.worst;
    element("#legend").hidden = !this.images.heat;
    element("#probe").replaceChildren();
    this.probed = null;
    this.zoom = 0;
    this.centre = [0, 0];
    this.setMode(this.mode);
  }

  /**
   * Keeps the choice for later frames, even if this one lacks the images for it.
   * @param {string} wanted
   */
  setMode(wanted) {
    const has = (kinds) => kinds.every((kind) => this.images[kind]);
    const possible = (name) => LAYOUTS[name].some(has);
    const mode = possible(wanted) ? wanted : "side";
    this.mode = wanted;
    element("#viewer").dataset.mode = mode;
    for (const button of element("#modes").children) {
      button.disabled = !possible(button.dataset.mode);
      press(button, button.dataset.mode === mode);
    }
    this.panes.replaceChildren(...LAYOUTS[mode].filter(has).map((kinds) => this.makePane(kinds)));
    this.panes.style.setProperty("--shape", this.size.join(" / "));
    this.place();
  }

  /** @param {string[]} kinds */
  makePane(kinds) {
    const layers = kinds.map((kind) => make("div", {className: `layer ${kind}`},
      this.images[kind], make("span", {className: "label"}, LABELS[kind])));
    const pane = make("div", {className: "pane"}, ...layers,
      make("div", {className: "spot", hidden: !this.worst}), make("div", {className: "divider"}));
    pane.ondblclick = (event) => this.zoomAt(event, 4 * this.scale);
    pane.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomAt(event, this.scale * 2 ** (-event.deltaY * DOUBLINGS_PER_WHEEL_PIXEL));
    };
    pane.onpointerdown = (event) => {
      pane.setPointerCapture(event.pointerId);
      const wipes = element("#viewer").dataset.mode === "slider" &&
        (!this.zoom || event.target.matches(".divider"));
      this.drag = wipes ? this.wipe : this.pan;
      this.grip = this.pointAt(event);
    };
    pane.onpointermove = (event) => {
      if (pane.hasPointerCapture(event.pointerId)) this.drag(event);
      this.probe(this.pointAt(event).map(Math.floor));
    };
    return pane;
  }

  /** @returns {number[]} The size of a pane. */
  get room() {
    const pane = this.panes.firstChild;
    return [pane.clientWidth, pane.clientHeight];
  }

  /** The scale that shows the whole frame. Above 1 it is whole, so that all pixels are alike. */
  get fit() {
    const scale = Math.min(...this.room.map((length, axis) => length / this.size[axis]));
    return scale > 1 ? Math.floor(scale) : scale;
  }

  get scale() {
    return this.zoom || this.fit;
  }

  /**
   * @param {MouseEvent} event On a pane.
   * @returns {number[]} The place in the frame.
   */
  pointAt(event) {
    const box = event.currentTarget.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top]
      .map((offset, axis) => (offset - this.origin[axis]) / this.scale);
  }

  /**
   * @param {number} scale Any that would show the whole frame means "fit".
   * @param {number[]} centre
   */
  look(scale, centre = this.centre) {
    this.zoom = scale > this.fit ? Math.min(scale, Math.max(MAX_SCALE, this.fit)) : 0;
    this.centre = centre;
    this.place();
  }

  /** @param {number} direction 1 or -1: to the next power of two. */
  step(direction) {
    this.look(2 ** (direction * (Math.floor(direction * Math.log2(this.scale)) + 1)));
  }

  /**
   * Zooms, and keeps the point under the pointer still.
   * @param {MouseEvent} event
   * @param {number} wanted
   */
  zoomAt(event, wanted) {
    const scale = Math.min(wanted, MAX_SCALE);
    this.look(scale, this.pointAt(event)
      .map((point, axis) => point + (this.centre[axis] - point) * this.scale / scale));
  }

  /** @param {Rectangle} area */
  focus(area) {
    const span = Math.max(WORST_SPOT_PIXELS, area.width, area.height);
    const scale = Math.min(...this.room) / span;
    this.look(scale > 1 ? Math.round(scale) : scale,
      [area.x + area.width / 2, area.y + area.height / 2]);
  }

  /** @param {PointerEvent} event */
  pan(event) {
    this.look(this.zoom,
      this.pointAt(event).map((point, axis) => this.centre[axis] + this.grip[axis] - point));
  }

  /** @param {PointerEvent} event */
  wipe(event) {
    const box = event.currentTarget.getBoundingClientRect();
    element("#wipe").value = 100 * (event.clientX - box.left) / box.width;
    this.place();
  }

  /** Hands the view to the style sheet. */
  place() {
    if (!this.panes.firstChild?.clientWidth) return;
    const {scale, room, worst} = this;
    this.centre = this.centre.map((value, axis) => {
      const margin = Math.min(room[axis] / scale, this.size[axis]) / 2;
      return clamp(value, margin, this.size[axis] - margin);
    });
    this.origin = this.centre.map((value, axis) => Math.round(room[axis] / 2 - value * scale));
    const values = {scale, left: this.origin[0], top: this.origin[1], wipe: element("#wipe").value,
      ...worst};
    for (const [name, value] of Object.entries(values)) {
      this.panes.style.setProperty(`--${name}`, value);
    }
    this.panes.classList.toggle("zoomed", this.zoom > 0);
    this.panes.classList.toggle("enlarged", scale >= 1);
    element("#zoom").textContent = `${Math.round(100 * scale)}%`;
  }

  /**
   * Shows what each image holds at a pixel.
   * @param {number[]} point
   */
  async probe(point) {
    const [x, y] = this.probed = point;
    const holdsPoint = (image) =>
      image && Math.min(x, y) >= 0 && x < image.naturalWidth && y < image.naturalHeight;
    const kinds = ["golden", "actual"].filter((kind) => holdsPoint(this.images[kind]));
    const pixels = await Promise.all(kinds.map((kind) => readPixel(this.images[kind], x, y)));
    if (point !== this.probed) return;
    const readings = kinds.map((kind, index) => {
      const pixel = pixels[index];
      if (!pixel) return make("span", {}, `${LABELS[kind]}: its .png.js file is missing`);
      const swatch = make("i", {});
      swatch.style.background = `rgb(${pixel.slice(0, 3).join(" ")} / ${pixel[3] / 255})`;
      return make("span", {}, swatch, `${LABELS[kind]} ${pixel.join(", ")}`);
    });
    element("#probe").replaceChildren(readings.length ? `(${x}, ${y})` : "", ...readings);
  }
}
