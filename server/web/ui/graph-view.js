// The frame's graph, with a time for each pass and a thumbnail of each target that can be viewed.

import {byId, element, shape} from "../base/dom.js";
import {DRAFT_PIXELS, fit, imageOf} from "../net/frames.js";
import {layOut} from "../scene/graph.js";

/** @typedef {import("../scene/graph.js").Node} Node */

const CARD = {width: 112, pictured: 84, plain: 38, across: 134, gap: 8, port: 19};
const THUMBNAIL = {resizeWidth: 224, resizeQuality: "medium"};
const BEND_PX = 18;
const REFRESH_MS = 250; // numbers that change with every frame can't be read

const heightOf = ({output}) => output ? CARD.pictured : CARD.plain;
const cornerOf = ({column, above}) =>
  [column * CARD.across, above.reduce((top, other) => top + heightOf(other) + CARD.gap, CARD.gap)];
const totalOf = (passes, key) => passes.reduce((sum, pass) => sum + pass[key], 0);

/** @param {Node} node */
function timeOf({passes}) {
  if (!passes.length) return "";
  return passes.every(({cached}) => cached) ? "kept" : `${totalOf(passes, "ms").toFixed(1)} ms`;
}

/** @param {Node} node */
function detailsOf({name, passes, reads, over}) {
  if (!passes.length) return `${name}\nNo pass of this name is in the frame.`;
  const {width, height, format, samples} = passes.at(-1).target;
  const listed = (verb, nodes) =>
    nodes.size && `${verb} ${[...nodes].map((it) => it.name).join(", ")}`;
  return [name, `${width}×${height}, ${format}${samples > 1 ? `, ${samples} samples` : ""}`,
    `Draws: ${totalOf(passes, "draws")}`, listed("Reads", reads), listed("Draws over", over),
    passes.every(({cached}) => cached) && "Kept from an earlier frame"].filter(Boolean).join("\n");
}

/** One that skips columns runs just over its source's level, and not behind the cards between. */
function edgeOf(from, to, kind) {
  const [[left, top], [x, y]] = [from, to].map(cornerOf);
  const [start, end] = [[left + CARD.width, top + CARD.port], [x, y + CARD.port]];
  const curve = ([x0, y0], [x1, y1]) => `C${x0 + BEND_PX} ${y0} ${x1 - BEND_PX} ${y1} ${x1} ${y1}`;
  const lane = top - CARD.gap / 2;
  const [enter, leave] = [[left + CARD.across, lane], [x - CARD.across + CARD.width, lane]];
  const way = to.column - from.column > 1 ?
    `${curve(start, enter)}L${leave}${curve(leave, end)}` : curve(start, end);
  return {from, to, path: shape("path", {class: kind, d: `M${start}${way}`})};
}

export class GraphView {
  /** @param {{editor, frames, notices}} app */
  constructor({editor, frames, notices}) {
    Object.assign(this, {editor, frames, notices});
    /** @type {Array<{node: Node, card: HTMLElement, time: HTMLElement}>} */
    this.cards = [];
    /** The state that the graph, and each output's thumbnail, was last brought up to. */
    this.graphed = null;
    this.pictured = new Map();
    this.drawnAt = 0;
    byId("graph-toggle").onclick = () => this.toggle();
    editor.viewed.listen(() => this.markViewed());
    frames.shown.listen(({records: [record], draft, output}) => {
      const isDue = !draft || performance.now() - this.drawnAt > REFRESH_MS;
      if (record.graph && output === "color" && isDue) this.draw(record, !draft && this.state);
    });
    frames.rested.listen((rested) => {
      this.filling?.abort();
      if (rested && this.visible && frames.last?.work.scene === editor.scene) this.fillIn();
    });
    // Most mice have no wheel for sideways.
    byId("graph").addEventListener("wheel", ({deltaY, currentTarget: panel}) =>
      panel.scrollHeight <= panel.clientHeight && panel.scrollBy(deltaY, 0), {passive: true});
  }

  get visible() {
    return !byId("graph").hidden;
  }

  /** All that the targets' contents depend on. */
  get state() {
    const {work, view: {tier, device}} = this.editor;
    return JSON.stringify([work.scene, work.files, tier, device]);
  }

  toggle() {
    byId("graph").hidden = this.visible;
    byId("graph-toggle").setAttribute("aria-pressed", this.visible);
    this.frames.withGraph = this.visible;
    this.filling?.abort();
    if (this.visible) this.frames.want("full");
  }

  /** @param {object} record @param {string|false} state what it shows, if it is a full frame */
  draw(record, state) {
    const nodes = layOut(record);
    const layout = JSON.stringify(nodes.map(({name, output, column, above, reads}) =>
      [name, output, column, above.length, [...reads].map((source) => nodes.indexOf(source))]));
    if (layout !== this.layout) this.build(nodes);
    Object.assign(this, {layout, graphed: state, drawnAt: performance.now()});
    nodes.forEach((node, i) => {
      const {card, time} = this.cards[i];
      time.textContent = timeOf(node);
      card.title = detailsOf(node);
      card.style.setProperty("--share", totalOf(node.passes, "ms") / record.frame_ms || 0);
    });
  }

  /** @param {Node[]} nodes */
  build(nodes) {
    const edges = nodes.flatMap((node) => ["reads", "over"]
      .flatMap((kind) => [...node[kind]].map((source) => edgeOf(source, node, kind))));
    const light = (node) => edges.forEach(({from, to, path}) =>
      path.classList.toggle("lit", from === node || to === node));
    this.cards = nodes.map((node) => {
      const {name, output, passes} = node;
      const time = element("small");
      const card = element(output ? "button" : "div", {
        class: passes.length ? "pass" : "pass spare", "data-pass": name, "data-output": output,
        onclick: () => output && this.editor.setView({output}),
        onpointerenter: () => light(node), onfocus: () => light(node),
        onpointerleave: () => light(),
      }, output && element("canvas"), element("span", {}, name), time);
      const [left, top, width, height] =
        [...cornerOf(node), CARD.width, heightOf(node)].map((pixels) => `${pixels}px`);
      Object.assign(card.style, {left, top, width, height});
      return {node, card, time};
    });
    const width = Math.max(...nodes.map((node) => cornerOf(node)[0] + CARD.width));
    const height = Math.max(...nodes.map((node) => cornerOf(node)[1] + heightOf(node) + CARD.gap));
    byId("graph-sheet").replaceChildren(
      shape("svg", {width, height, "aria-hidden": true}, ...edges.map(({path}) => path)),
      ...this.cards.map(({card}) => card));
    this.pictured.clear();
    this.markViewed();
  }

  markViewed() {
    for (const {node: {output}, card} of this.cards) {
      if (output) card.setAttribute("aria-pressed", output === this.editor.view.output);
    }
  }

  /** Renders what is out of date, one frame at a time, until the picture needs the device. */
  async fillIn() {
    const {editor: {work, size}, frames, state} = this;
    const {signal} = this.filling = new AbortController();
    byId("graph").setAttribute("aria-busy", true);
    try {
      // The frame of another output has only the passes that lead to that.
      if (this.graphed !== state) {
        this.draw(await frames.render(work, {graph: true, format: "jpeg"}, signal), state);
      }
      for (const {node: {output}, card} of this.cards) {
        if (!output || this.pictured.get(output) === state) continue;
        // At a thumbnail's own size, a target with a small `scale` would be a few pixels.
        const query = {...fit(size, DRAFT_PIXELS), format: "jpeg", output};
        const image = imageOf(await frames.render(work, query, signal));
        const bitmap = await createImageBitmap(image, {...THUMBNAIL,
          resizeHeight: Math.ceil(THUMBNAIL.resizeWidth * query.height / query.width)});
        signal.throwIfAborted();
        Object.assign(card.firstChild, {width: bitmap.width, height: bitmap.height})
          .getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
        this.pictured.set(output, state);
      }
      byId("graph").setAttribute("aria-busy", false);
    } catch (error) {
      if (!signal.aborted) this.notices.warn(error.message);
    }
  }
}
