// Where things are. The page holds no geometry, so it asks the daemon, with a frame that costs
// next to nothing to draw.

import {Signal} from "../base/signal.js";
import {isItem, waterHits} from "../scene/items.js";
import {fit} from "./frames.js";

/** @typedef {import("../base/vector.js").Vector} Vector */
/** @typedef {{pointer: string, position: Vector, normal: Vector}} Hit */
/** @typedef {{min: Vector, max: Vector, strokes: number[], steps?: object}} Extent */

const PROBE_PIXELS = 160 * 90;
const MIDDLE_GROUND = [0.5, 0.55];

const isInside = (point) => point.every((share) => share >= 0 && share <= 1);

export class Picker {
  /** @param {{editor, frames}} app */
  constructor({editor, frames}) {
    Object.assign(this, {editor, frames});
    /** @type {?{pointer: string, scene: object, extent: ?Extent}} the selection, as last seen */
    this.seen = null;
    this.changed = new Signal();
    frames.shown.listen(({work, select, records}) => this.note(work, select, records[0]));
    // While the scene can't be rendered, its banner says why.
    editor.selected.listen(() => this.locate().catch(() => null));
  }

  /** The selection's extent. @returns {?Extent|undefined} undefined until the daemon has said */
  get extent() {
    return this.seen?.pointer === this.editor.selection ? this.seen.extent : undefined;
  }

  note({scene}, pointer, record) {
    if (pointer !== this.editor.selection) return;
    this.seen = {pointer, scene, extent: record.selection ?? null};
    this.changed.send();
  }

  async locate() {
    const {work, selection} = this.editor;
    this.seen = null;
    this.note(work, selection, isItem(selection) && await this.probe(work, {select: selection}));
  }

  /** @param {import("../scene/editor.js").Work} work @param {object} query */
  probe(work, query) {
    const size = fit(this.editor.size, PROBE_PIXELS);
    return this.frames.render(work, {...size, format: "jpeg", output: "depth", ...query});
  }

  /** An object alone at the origin. @returns {Promise<{selection: ?Extent, assets: object}>} */
  measure(object) {
    const work = {...this.editor.work, scene: {objects: [object], tiers: this.editor.scene.tiers}};
    return this.probe(work, {select: "/objects/0"});
  }

  /** @param {object} scene @param {number[][]} points @returns {Promise<Array<?Hit>>} */
  async cast(scene, points) {
    const pick = points.filter(isInside).flat().map((share) => share.toFixed(5));
    const {picks} = pick.length ? await this.probe({...this.editor.work, scene}, {pick}) : {};
    return points.map((point) => isInside(point) ? picks.shift() : null);
  }

  /** The objects under some points, whatever flies in front. @param {number[][]} points */
  surfaces(points) {
    const {water, strokes, slimes, guns, post, ...solid} = this.editor.scene;
    return this.cast(solid, points);
  }

  /** The nearer of a hit and any water. @param {?Hit} hit @param {number[]} point */
  orWater(hit, point) {
    const {camera} = this.frames;
    if (!camera || !isInside(point)) return hit;
    const hits = [hit, ...waterHits(this.editor.items("/water"), camera, point)].filter(Boolean);
    return hits.sort((a, b) => camera.depthOf(a.position) - camera.depthOf(b.position))[0] ?? null;
  }

  /** The object, slime or gun under a point. @param {number[]} point @returns {Promise<?Hit>} */
  async pick(point) {
    return (await this.cast(this.editor.scene, [point]))[0];
  }

  /**
   * Where something new goes: on what lies under a point, or else under it as far off as the
   * camera's target.
   * @param {number[]} [point] @returns {Promise<Hit>} whose pointer is "" in thin air
   */
  async spot(point) {
    const aim = point && isInside(point) ? point : MIDDLE_GROUND;
    const [hit] = this.frames.last ? await this.surfaces([aim]).catch(() => []) : [];
    const {camera} = this.frames;
    const under = aim === point ? camera?.unproject(aim, camera.range) : camera?.pose.target;
    const position = under ?? [0, 0, 0];
    return this.orWater(hit, aim) ?? {pointer: "", position, normal: [0, 1, 0]};
  }
}
