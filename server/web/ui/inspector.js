// The selection's fields, laid out from the daemon's schema.

import {byId, element, icon, iconButton, titleOf} from "../base/dom.js";
import {childOf, isWithin, keysOf, parentOf} from "../base/pointer.js";
import {LISTS, duplicateSelection, isItem, labelOf} from "../scene/items.js";
import {kindOfFile} from "../scene/paths.js";
import {CONTROLS} from "./controls.js";
import {ModelPanel} from "./model-panel.js";
import {frameSelection, setField} from "./mover.js";
import {sentence} from "./notices.js";
import {SETTINGS} from "./outliner.js";

/** @typedef {import("../scene/schema.js").Field} Field */
/** @typedef {{node: HTMLElement, refresh: () => void}} Part */

// The outliner, the timeline or the page itself looks after these.
const ELSEWHERE = ["$schema", "version", "extend", "time", "assets", "absent", "shaders", "tiers",
  "strokes", ...Object.keys(LISTS), ...Object.keys(SETTINGS)];
const MAX_LISTED = 100;

const shaped = (...shapes) => (owner) => shapes.includes(owner.shape);
const without = (name) => (owner) => owner[name] === undefined;
const animated = (owner) => owner.keyframes;

/** Fields that are left out while they would do nothing, or clash with another. */
const APPLIES = {
  "object.segments": shaped("sphere", "cylinder", "cone", "capsule", "torus"),
  "object.taper": shaped("cylinder"),
  "object.thickness": shaped("torus"),
  "object.terrain": shaped("terrain"),
  "object.shape": without("model"),
  ...Object.fromEntries(["animation", "hide", "variant", "scene", "model_lights", "known_missing"]
    .map((name) => [`object.${name}`, (object) => object.model])),
  "gun.stream": (gun) => gun.kind === "water",
  "gun.color": (gun) => gun.kind !== "water",
  "gun.spread": (gun) => gun.kind !== "water",
  "object.model": without("shape"),
  "camera.fov": without("ortho_height"),
  ...Object.fromEntries(["object", "camera", "gun"]
    .flatMap((table) => [[`${table}.easing`, animated], [`${table}.loop`, animated]])),
};

/** Shows a field's help, which marks names with backticks. @param {Field} field */
function explain({name, help, fallback}) {
  const usual = fallback === undefined ? "" : ` Default: \`${[fallback].flat().join(", ")}\``;
  byId("explanation").replaceChildren(element("strong", {}, titleOf(name)),
    ...(help + usual).split("`").map((run, i) => i % 2 ? element("code", {}, run) : run));
}

/** Plain fields, then the material, other groups and lists. @param {Field} field */
const rankOf = ({name, kind}) => name === "material" ? 0 : {group: 1, list: 2}[kind] ?? -1;

export class Inspector {
  /** @param {{editor, schema, problems, importer, rig}} app */
  constructor(app) {
    Object.assign(this, {editor: app.editor, schema: app.schema, app});
    this.panel = byId("fields");
    this.opened = new Set(["material", "material/pattern"]);
    this.editor.selected.listen(() => this.build());
    this.editor.changed.listen((reason) => {
      const watched = reason === "camera" ? this.editor.selection === "/camera" : reason !== "time";
      if (watched) this.refresh();
    });
    app.problems.changed.listen(() => this.markProblem());
    // Each visit to a control, or drag of one, is a step of the history.
    for (const type of ["focusin", "pointerdown"]) {
      this.panel.addEventListener(type, () => this.editor.endGesture(), {capture: true});
    }
    this.panel.addEventListener("focusout", () => setTimeout(() => this.refresh(true)));
    byId("duplicate").onclick = () => duplicateSelection(this.editor, app.rig.camera);
    byId("frame-selection").onclick = () => frameSelection(app);
    byId("remove").onclick = () => this.editor.remove(this.editor.selection);
    for (const type of ["pointerover", "focusin"]) {
      this.panel.addEventListener(type, ({target}) => {
        const holder = target.closest("[data-pointer]");
        if (holder) explain(this.schema.fieldAt(holder.dataset.pointer));
      });
    }
  }

  build() {
    const {selection} = this.editor;
    this.field = this.schema.fieldAt(selection) ?? this.schema.root;
    this.body = this.field.kind === "list" ? this.items(this.field, selection) :
      this.fields(this.field, selection);
    this.model = this.field.table === "object" && this.field.kind === "group" ?
      new ModelPanel(this.app, selection) : null;
    this.panel.replaceChildren(this.model?.node ?? "", this.body.node);
    explain(this.field);
    byId("duplicate").hidden = byId("remove").hidden = !isItem(selection);
    byId("frame-selection").hidden =
      !isItem(selection) || !this.schema.fieldAt(`${selection}/position`);
    this.refresh(true);
  }

  /** @param {boolean} [always] even if the selection's values are as they were */
  refresh(always) {
    const {selection, work} = this.editor;
    const value = selection ? this.editor.get(selection) : {...work.scene, camera: null};
    const state = JSON.stringify([value, work.files]);
    if (!this.body || state === this.state && !always) return;
    this.state = state;
    byId("selection").textContent =
      isItem(selection) ? labelOf(value, selection, this.field.name) : titleOf(this.field.name);
    this.body.refresh();
    this.model?.refresh();
    this.markProblem();
  }

  /** @param {Field} group @param {string} pointer @returns {Part} */
  fields(group, pointer) {
    const fields = this.schema.fieldsOf(group).filter(({name}) =>
      pointer ? name !== "children" : !ELSEWHERE.includes(name));
    const parts = fields.sort((a, b) => rankOf(a) - rankOf(b)).map((field) => ({
      applies: APPLIES[`${group.table}.${field.name}`],
      ...this[rankOf(field) < 0 ? "row" : "section"](field, childOf(pointer, field.name)),
    }));
    return {
      node: element("div", {}, ...parts.map(({node}) => node)),
      refresh: () => parts.forEach(({node, applies, refresh}) => {
        node.hidden = applies && !applies(this.editor.get(pointer) ?? {}) &&
          this.editor.get(node.dataset.pointer) === undefined;
        refresh();
      }),
    };
  }

  /** @param {Field} field @param {string} pointer @returns {Part} */
  row(field, pointer) {
    const {editor} = this;
    const label = titleOf(field.name);
    const kind = {model: "model", file: "shader"}[field.name] ?? "image";
    const control = CONTROLS[field.name === "seed" ? "seed" : field.kind](field, {
      label,
      set: (value) => setField(this.app, pointer, value),
      paths: () => Object.keys(editor.work.files).filter((path) => kindOfFile(path) === kind),
      browse: () => this.app.importer.browse({pointer, kind}),
    });
    const reset = iconButton("reset", `Reset ${label}`, () => editor.set(pointer, undefined));
    const node = element("div", {class: `row ${field.kind}`, "data-pointer": pointer},
      element("span", {class: "label"}, label),
      element("div", {class: "control"}, ...control.nodes), reset);
    for (const input of node.querySelectorAll("input, select, textarea")) {
      input.setAttribute("aria-describedby", "explanation");
    }
    return {
      node,
      refresh() {
        const value = editor.get(pointer);
        node.classList.toggle("given", value !== undefined);
        control.show(value ?? field.fallback);
      },
    };
  }

  /** A group or a list, whose contents are built when it is first opened. @returns {Part} */
  section(field, pointer, title = titleOf(field.name)) {
    const {editor} = this;
    const key = pointer.slice(editor.selection.length + 1);
    const isOn = () => !field.optional || (editor.get(pointer) ?? field.fallback) !== false;
    let tuned = true;
    let body = null;
    const toggle = field.optional && CONTROLS.boolean(field, {
      label: title,
      set(on) {
        if (!on) tuned = editor.get(pointer) ?? true;
        editor.set(pointer, on && tuned);
        node.open = on;
      },
    });
    const count = element("span", {class: "count"});
    const node = element("details", {"data-pointer": pointer},
      element("summary", {}, icon("chevron"), title, count, toggle && toggle.nodes[0],
        isItem(pointer) && iconButton("trash", `Remove ${title}`, () => editor.set(pointer))));
    const refresh = () => {
      if (toggle) toggle.show(isOn());
      if (field.kind === "list") count.textContent = editor.items(pointer).length || "";
      if (!node.open) return;
      body ??= field.kind === "list" ? this.items(field, pointer) : this.fields(field, pointer);
      if (!body.node.parentNode) node.append(body.node);
      body.node.hidden = !isOn();
      body.refresh();
    };
    node.open = this.opened.has(key) && isOn();
    node.ontoggle = () => {
      this.opened[node.open ? "add" : "delete"](key);
      refresh();
    };
    return {node, refresh};
  }

  /** A list's items, such as keyframes. @param {Field} field @returns {Part} */
  items(field, pointer) {
    const {editor} = this;
    const noun = titleOf(field.table.split("_").at(-1));
    const holder = element("div");
    const more = element("p", {class: "note"});
    const add = () => {
      const timed = this.schema.fieldAt(`${pointer}/0/time`);
      const position = timed && editor.get(`${parentOf(pointer)}/position`);
      const later = timed ? editor.items(pointer).findIndex((key) => key?.time > editor.time) : -1;
      const item = {...timed && {time: editor.time}, ...position && {position}};
      editor.insert(pointer, item, later < 0 ? {} : {index: later});
    };
    let parts = [];
    return {
      node: element("div", {}, holder, more, element("div", {class: "list-actions"},
        element("button", {onclick: add}, icon("plus"), `Add ${noun.toLowerCase()}`),
        element("button", {onclick: () => editor.set(pointer, undefined)}, "Remove all"))),
      refresh: () => {
        const {length} = editor.items(pointer);
        more.textContent = length > MAX_LISTED ? `${length - MAX_LISTED} more in the JSON.` : "";
        if (parts.length !== Math.min(length, MAX_LISTED)) {
          parts = Array.from({length: Math.min(length, MAX_LISTED)}, (_, i) =>
            this.section({...field, kind: "group"}, `${pointer}/${i}`, `${noun} ${i + 1}`));
          holder.replaceChildren(...parts.map(({node}) => node));
        }
        parts.forEach(({refresh}) => refresh());
      },
    };
  }

  /** Puts the problem's detail under the innermost row or section that holds its field. */
  markProblem() {
    this.fault?.parentNode?.classList.remove("invalid");
    this.fault?.remove();
    const {pointer, detail} = this.app.problems.current ?? {};
    const holder = pointer && [...this.panel.querySelectorAll("[data-pointer]")]
      .findLast((node) => isWithin(pointer, node.dataset.pointer));
    if (!holder) return null;
    this.fault = element("p", {class: "fault"}, sentence(detail));
    holder.classList.add("invalid");
    holder.append(this.fault);
    return holder;
  }

  /** Selects and opens what leads to a field. @returns {boolean} false if it has no row */
  reveal(pointer) {
    const field = this.schema.fieldAt(pointer);
    const [owner] = /^\/(?:objects\/\d+(?:\/children\/\d+)*|\w+\/\d+)/.exec(pointer) ??
      Object.keys(SETTINGS).map((name) => `/${name}`).filter((root) => isWithin(pointer, root));
    if (!field || !owner && ELSEWHERE.includes(keysOf(pointer)[0])) return false;
    const keys = keysOf(pointer.slice(owner?.length ?? 0));
    keys.forEach((_, i) => this.opened.add(keys.slice(0, i + 1).join("/")));
    this.editor.select(owner ?? "");
    return true;
  }

  focusProblem() {
    const holder = this.markProblem();
    holder?.scrollIntoView({block: "center"});
    holder?.querySelector("input:not([type=range]), select, textarea")?.focus();
  }
}
