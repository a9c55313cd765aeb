// What the selected object's model holds: clips to play, nodes to hide, and materials.

import {element, icon, iconButton} from "../base/dom.js";
import {childOf} from "../base/pointer.js";

const MAX_LISTED = 300;
const INDENT_PX = 10;

/** As `hide` reads it, but for sets in brackets. @param {string} pattern @param {string} name */
function matches(pattern, name) {
  const source = pattern.replace(/[^\w*?]/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`)
    .replaceAll("*", ".*").replaceAll("?", ".");
  return new RegExp(`^${source}$`, "su").test(name);
}

/** @param {string} name @param {string} note */
const labelled = (name, note, ...controls) => element("li", {},
  element("label", {}, ...controls, element("span", {class: "name"}, name)),
  element("small", {}, note));

export class ModelPanel {
  /** @param {{editor, frames, timeline}} app @param {string} pointer an object */
  constructor(app, pointer) {
    Object.assign(this, {app, editor: app.editor, pointer});
    this.node = element("div", {id: "model-panel"});
    this.opened = new Set(["Clips"]);
  }

  /** @param {string} name one of the object's fields */
  get(name) {
    return this.editor.get(childOf(this.pointer, name));
  }

  /** @param {string} name @param {*} value */
  set(name, value) {
    this.editor.set(childOf(this.pointer, name), value);
  }

  async refresh() {
    const path = this.get("model");
    const {files} = this.editor.work;
    if (path !== this.path || files !== this.files) {
      Object.assign(this, {path, files});
      // The banner already says why a model can't be read.
      const model =
        typeof path === "string" && await this.app.frames.inspect(path).catch(() => null);
      if (path !== this.path || files !== this.files) return;
      this.model = model;
      this.state = null;
    }
    // A control that is replaced under the pointer loses its click.
    const state = JSON.stringify([this.get("animation"), this.get("hide")]);
    if (state === this.state) return;
    this.state = state;
    const controls = () => [...this.node.querySelectorAll("button, input")];
    const focused = controls().indexOf(document.activeElement);
    this.node.replaceChildren(...this.model ? [
      this.section("Clips", this.model.animations, (clip) => this.clipRow(clip)),
      this.section("Nodes", this.model.nodes, (node) => this.nodeRow(node)),
      this.section("Model's materials", this.model.materials, (each) => this.materialRow(each)),
    ].filter(Boolean) : []);
    controls()[focused]?.focus();
  }

  /** @param {string} title @param {object[]} items @param {(item: object) => HTMLElement} rowOf */
  section(title, items, rowOf) {
    if (!items.length) return null;
    const more = items.length - MAX_LISTED;
    const node = element("details", {"data-list": title},
      element("summary", {}, icon("chevron"), title,
        element("span", {class: "count"}, `${items.length}`)),
      element("ul", {}, ...items.slice(0, MAX_LISTED).map(rowOf)),
      more > 0 && element("p", {class: "note"}, `tidepool inspect lists the other ${more}.`));
    node.open = this.opened.has(title);
    node.ontoggle = () => this.opened[node.open ? "add" : "delete"](title);
    return node;
  }

  /** @param {{name: string, duration: number}} clip */
  clipRow(clip) {
    const animation = this.get("animation");
    const chosen = typeof animation === "string" ? animation : animation?.clip;
    const plays = Boolean(animation) && clip.name === (chosen ?? this.model.animations[0].name);
    const {timeline} = this.app;
    const label = `${plays ? "Stop" : "Play"} ${clip.name}`;
    const button = iconButton(plays ? "pause" : "play", label, () => {
      const settings = typeof animation === "object" && animation;
      this.set("animation", plays ? undefined : {...settings, clip: clip.name});
      timeline.pause();
      if (!plays) timeline.toggle();
    });
    return labelled(clip.name, `${clip.duration.toFixed(2)} s`, button);
  }

  /** @param {{name: string, parent: ?number, triangles: number, hidden: boolean}} node */
  nodeRow(node) {
    const patterns = [this.get("hide")].flat().filter((pattern) => typeof pattern === "string");
    const hiding = patterns.filter((pattern) => matches(pattern, node.name));
    const box = element("input", {type: "checkbox", onchange: () => {
      // A pattern that hid others too gives way to their names.
      const others = this.model.nodes.map(({name}) => name).filter((name) =>
        name !== node.name && hiding.some((pattern) => matches(pattern, name)));
      const kept = patterns.filter((pattern) => !hiding.includes(pattern));
      const names = [...new Set([...kept, ...box.checked ? others : [node.name]])];
      this.set("hide", names.length ? names : undefined);
    }});
    Object.assign(box, {checked: !hiding.length && !node.hidden, disabled: node.hidden});
    const row = labelled(node.name, node.triangles ? `${node.triangles} triangles` : "", box);
    let depth = 0;
    for (let {parent} = node; parent !== null; ({parent} = this.model.nodes[parent])) depth++;
    row.style.marginLeft = `${Math.min(depth, 8) * INDENT_PX}px`;
    return row;
  }

  /** @param {{name: string, color: string, maps: Object<string, string>}} material */
  materialRow({name, color, maps}) {
    const swatch = element("i", {class: "model-swatch"});
    swatch.style.background = color;
    return labelled(name, Object.keys(maps).join(", ").replaceAll("_", " "), swatch);
  }
}
