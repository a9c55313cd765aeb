// Keeps the picture in step with the scene: small JPEGs while it changes, and a full PNG at rest.

import {Signal} from "../base/signal.js";
import {Camera} from "../scene/camera.js";
import {requestOf} from "../scene/editor.js";
import {isItem} from "../scene/items.js";

/** @typedef {import("../scene/editor.js").Work} Work */
/**
 * @typedef {object} Frame
 * @property {Work} work what it shows
 * @property {string[]} chosen the selection when it was asked for
 * @property {string} output
 * @property {boolean} draft
 * @property {object[]} records the daemon's: the tier's, then its rival's if there is one
 * @property {ImageBitmap[]} bitmaps
 */

/** Asks where the items among some pointers are. @param {string[]} pointers */
export const selectQuery = (pointers) =>
  pointers.some(isItem) ? {select: pointers.filter(isItem).join()} : {};

/** @type {WeakMap<object, Set<string>>} for each table of files */
const ABSENT = new WeakMap();
export const DRAFT_PIXELS = 640 * 360;
const DRAFT_QUALITY = 80;
const REST_MS = 200;
// One frame travels and is decoded while the next is drawn.
const MAX_IN_FLIGHT = 2;

/** The scene's size, scaled down to an area. @param {number[]} size @param {number} pixels */
export function fit([width, height], pixels) {
  const factor = Math.min(1, Math.sqrt(pixels / (width * height)));
  return {width: Math.round(width * factor) || 1, height: Math.round(height * factor) || 1};
}

/** @param {{image: string}} record @returns {Blob} */
export function imageOf(record) {
  const text = atob(record.image);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes]);
}

/** A Blob would pass through the browser's other processes, which costs more than the decoding. */
function bitmapOf(record) {
  const image = new Image();
  return new Promise((resolve, reject) => {
    image.onload = () => resolve(createImageBitmap(image));
    image.onerror = () => reject(new Error("the daemon's picture can't be read"));
    image.src = `data:;base64,${record.image}`;
  });
}

export class Frames {
  /** @param {{daemon, files, editor}} app */
  constructor({daemon, files, editor}) {
    Object.assign(this, {daemon, files, editor});
    this.wanted = null;
    this.inFlight = 0;
    this.sent = 0;
    this.answered = 0;
    this.withGraph = false;
    /** @type {?Frame} the last good one */
    this.last = null;
    /** @type {Signal<Frame>} */
    this.shown = new Signal();
    /** @type {Signal<?object>} the problem with the newest request, or null */
    this.judged = new Signal();
    /** @type {Signal<boolean>} whether the picture is final */
    this.rested = new Signal();
    // Tiers are compared by flicking between them, which a blurred frame in between would spoil.
    editor.viewed.listen(() => this.want(this.last ? "full" : "draft"));
    editor.changed.listen((reason) => {
      if (reason === "open") this.forget();
      if (reason !== "files") this.want("draft");
    });
  }

  /** The camera of the picture on screen. @returns {?Camera} */
  get camera() {
    const record = this.last?.records[0];
    return record ? new Camera(record.camera, record.width / record.height) : null;
  }

  /** Passes over the replies that are still to come for another scene. */
  forget() {
    this.answered = this.sent;
    this.last = null;
  }

  /**
   * Renders any work once, on the chosen tier and device unless `query` says otherwise.
   * @param {Work} work @param {object} query @param {AbortSignal} [signal]
   * @returns {Promise<object>} the daemon's record
   */
  async render(work, query, signal) {
    const {tier, device} = this.editor.view;
    const parameters = new URLSearchParams({tier, ...device && {device}, ...query});
    return this.post(`v1/render?${parameters}`, work, signal);
  }

  /** What a model of the work holds. @param {string} model its path @returns {Promise<object>} */
  async inspect(model) {
    const work = {...this.editor.work, scene: {objects: [{model}]}};
    return (await this.post("v1/inspect", work)).models[model];
  }

  /** Where side files were sought in vain among these files. @returns {Set<string>} */
  absentFrom(files) {
    if (!ABSENT.has(files)) ABSENT.set(files, new Set());
    return ABSENT.get(files);
  }

  /** @param {string} address @param {Work} work @param {AbortSignal} [signal] */
  async post(address, work, signal) {
    const files = {...work.files};
    const absent = this.absentFrom(work.files);
    const reply = await this.files.supply(files, () => this.daemon.json(address, {
      method: "POST",
      body: JSON.stringify({...requestOf({...work, files}), absent: [...absent]}),
      signal,
    }), absent);
    const found = Object.keys(files).length > Object.keys(work.files).length;
    if (found && work.files === this.editor.work.files) {
      this.editor.addFiles(files);
      ABSENT.set(this.editor.work.files, absent);
    }
    return reply;
  }

  /** Replaces whatever was wanted but not yet sent. @param {"draft"|"full"} kind */
  want(kind) {
    this.wanted = kind;
    this.full?.abort();
    clearTimeout(this.restTimer);
    this.setResting(false);
    // Changes made in one go, such as a scene and then its tier, become one request.
    queueMicrotask(() => this.pump());
  }

  async pump() {
    if (!this.wanted || this.inFlight === MAX_IN_FLIGHT) return;
    const draft = this.wanted === "draft";
    const serial = ++this.sent;
    this.wanted = null;
    this.inFlight++;
    const outcome = await this.fetch(draft).catch((error) => ({error}));
    this.inFlight--;
    const newest = serial === this.sent && !this.wanted;
    this.pump();
    if (serial > this.answered && outcome.error?.name !== "AbortError") {
      this.answered = serial;
      this.deliver(outcome, newest);
    }
  }

  /** @param {boolean} draft @returns {Promise<Frame>} */
  async fetch(draft) {
    const {work, size, chosen, view: {tier, rival, output}} = this.editor;
    const query = draft ? {...fit(size, DRAFT_PIXELS), format: "jpeg", quality: DRAFT_QUALITY} : {};
    Object.assign(query, selectQuery(chosen));
    if (this.withGraph) query.graph = true;
    this.full = draft ? null : new AbortController();
    const signal = this.full?.signal;
    const records = await Promise.all([tier, rival].filter(Boolean)
      .map((name) => this.render(work, {...query, tier: name, output}, signal)));
    const bitmaps = await Promise.all(records.map(bitmapOf));
    return {work, chosen, output, draft, records, bitmaps};
  }

  /** @param {Frame|{error: Error}} outcome @param {boolean} newest */
  deliver({error, ...frame}, newest) {
    if (!error) {
      this.last = frame;
      this.shown.send(frame);
    }
    this.judged.send(error ? error.problem ?? {detail: error.message} : null);
    // A listener may just have asked for another.
    if (!newest || this.wanted) return;
    // A frame that compiled shaders is drawn once more, for timings that mean something.
    const cold = frame.records?.some(({passes}) => passes.some((pass) => pass.cold));
    this.retimed = !frame.draft && cold && !this.retimed;
    if (frame.draft || this.retimed) this.restTimer = setTimeout(() => this.want("full"), REST_MS);
    else this.setResting(true);
  }

  /** @param {boolean} resting */
  setResting(resting) {
    if (resting !== this.resting) this.rested.send(this.resting = resting);
  }
}
