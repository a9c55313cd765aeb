// Where things are. The page holds no geometry, so it asks the daemon, with a frame that costs
// next to nothing to draw.

import {Signal} from "../base/signal.js";
import {isItem, waterHits} from "../scene/items.js";
import {fit, selectQuery} from "./frames.js";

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
    /** @type {?{scene: object, extents: Map<string, ?Extent>}} the selection, as last seen */
    this.seen = null;
    this.changed = new Signal();
    frames.shown.listen(({work, chosen, records}) => this.note(work, chosen, records[0]));
    // While the scene can't be rendered, its banner says why.
    editor.selected.listen(() => {
      this.seen = null;
      // Copying many things selects each in turn.
      const {chosen} = editor;
      queueMicrotask(() => chosen === editor.chosen && this.locate().catch(() => null));
    });
  }

  /** @param {string} pointer a selected one @returns {?Extent|undefined} undefined until known */
  extentOf(pointer) {
    return this.seen ? this.seen.extents.get(pointer) ?? null : undefined;
  }

  /** That of the last thing selected. */
  get extent() {
    return this.extentOf(this.editor.selection);
  }

  note({scene}, chosen, record) {
    if (chosen.join() !== this.editor.chosen.join()) return;
    const extents = [record.selection].flat();
    const items = chosen.filter(isItem);
    this.seen = {scene, extents: new Map(items.map((item, i) => [item, extents[i]]))};
    this.changed.send();
  }

  async locate() {
    const {work, chosen} = this.editor;
    this.note(work, chosen, chosen.some(isItem) && await this.probe(work, selectQuery(chosen)));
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
