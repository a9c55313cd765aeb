// Scrubbing and playing. Time follows the wall clock, so a slow device drops frames.

import {byId, element, icon} from "../base/dom.js";

const SHORTEST_S = 10;
const FRAME_S = 1 / 30;
const MAX_MARKS = 200;

/** The moments of a scene's keyframes and strokes. @param {*} value @returns {number[]} */
function momentsIn(value) {
  if (typeof value !== "object" || !value) return [];
  const own = [value.time].filter(Number.isFinite);
  return [...own, ...Object.values(value).flatMap(momentsIn)];
}

export class Timeline {
  /** @param {{editor}} app */
  constructor({editor}) {
    this.editor = editor;
    this.length = SHORTEST_S;
    this.moments = [];
    this.scrubber = byId("scrubber");
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    byId("time").oninput = ({target}) => target.value && this.seek(target.valueAsNumber);
    byId("length").onchange = ({target}) =>
      this.setLength(target.valueAsNumber > 0 ? target.valueAsNumber : this.length);
    byId("play").onclick = () => this.toggle();
    byId("rewind").onclick = () => this.seek(0);
    editor.changed.listen((reason) => {
      if (reason === "camera") return;
      if (reason === "open") this.pause();
      if (reason !== "time") this.survey(reason);
      this.scrubber.value = editor.time;
      if (document.activeElement !== byId("time")) byId("time").value = editor.time.toFixed(2);
    });
  }

  /** Fits the timeline to what happens in the scene. @param {string} reason */
  survey(reason) {
    this.moments = [...new Set(momentsIn({...this.editor.scene, time: null}))].slice(-MAX_MARKS);
    const shortest = reason === "open" ? SHORTEST_S : this.length;
    this.setLength(Math.max(shortest, Math.ceil(Math.max(this.editor.time, ...this.moments))));
  }

  /** @param {number} seconds */
  setLength(seconds) {
    this.length = this.scrubber.max = byId("length").value = seconds;
    this.scrubber.value = this.editor.time;
    byId("marks").replaceChildren(...this.moments.filter((time) => time >= 0 && time <= seconds)
      .map((time) => {
        const mark = element("i");
        mark.style.left = `${100 * time / seconds}%`;
        return mark;
      }));
  }

  /** @param {number} time */
  seek(time) {
    this.pause();
    this.editor.setTime(time);
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(Math.max(0, this.editor.time + frames * FRAME_S));
  }

  /** @param {boolean} playing */
  showPlaying(playing) {
    byId("play").setAttribute("aria-pressed", playing);
    byId("play").replaceChildren(icon(playing ? "pause" : "play"));
  }

  pause() {
    if (!this.animation) return;
    cancelAnimationFrame(this.animation);
    this.animation = null;
    this.showPlaying(false);
  }

  toggle() {
    if (this.animation) {
      this.pause();
      return;
    }
    const origin = performance.now() - this.editor.time * 1000;
    const advance = () => {
      this.animation = requestAnimationFrame(advance);
      this.editor.setTime((performance.now() - origin) / 1000 % this.length);
    };
    this.showPlaying(true);
    advance();
  }
}
