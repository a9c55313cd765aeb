// The selection's fields, laid out from the daemon's schema.

import {byId, element, icon, iconButton, titleOf} from "../base/dom.js";
import {childOf, isObject, isWithin, keysOf, parentOf, valueAt} from "../base/pointer.js";
import {LISTS, MAPS, isEntry, isItem, labelOf} from "../scene/items.js";
import {duplicateSelection, isMember, removeSelection} from "../scene/selection.js";
import {fieldOf} from "../scene/parameters.js";
import {kindOfFile} from "../scene/paths.js";
import {hasShader, libraryNames, withFile} from "../scene/sources.js";
import {applies} from "./applies.js";
import {CONTROLS} from "./controls.js";
import {ModelPanel} from "./model-panel.js";
import {frameSelection, setField} from "./mover.js";
import {MAX_LISTED, entriesPart, materialPart} from "./named.js";
import {sentence} from "./notices.js";
import {SETTINGS} from "./outliner.js";
import {uniformsPart} from "./uniforms.js";

/** @typedef {import("../scene/schema.js").Field} Field */
/** @typedef {{node: HTMLElement, refresh: () => void}} Part */

// The outliner, the timeline or the page itself looks after these.
const ELSEWHERE = ["$schema", "version", "extend", "time", "assets", "absent", "shaders", "tiers",
  "strokes", ...Object.keys({...LISTS, ...MAPS, ...SETTINGS})];
/** The kind of file that a field takes, where that is not a picture. */
const FILE_KINDS = {model: "model", file: "shader", shader: "material", effect: "effect"};
/** The start of a pointer that has a line in the outliner. */
const OWNER = new RegExp(
  `^/(?:objects/\\d+(?:/children/\\d+)*|(?:${Object.keys(MAPS).join("|")})/[^/]*|\\w+/\\d+)`);
const MATERIAL_LEADS = ["shader", "source", "uniforms"];

/** Shows a field's help, which marks names with backticks. @param {Field} field */
function explain({name, help, fallback}) {
  const usual = fallback === undefined ? "" : ` Default: \`${[fallback].flat().join(", ")}\``;
  byId("explanation").replaceChildren(element("strong", {}, titleOf(name)),
    ...(help + usual).split("`").map((run, i) => i % 2 ? element("code", {}, run) : run));
}

const SECTION_RANKS = {group: 3, list: 4, map: 4};

/** Plain fields, then uniforms, the material, other groups and lists. @param {Field} group */
function rankIn(group, {name, kind, table}) {
  if (group.table === "material" && MATERIAL_LEADS.includes(name)) return -1;
  if (table === "uniform") return 1;
  return name === "material" ? 2 : SECTION_RANKS[kind] ?? 0;
}

export class Inspector {
  /** @param {{editor, schema, problems, importer, parameters, rig, shaderView}} app */
  constructor(app) {
    Object.assign(this, {editor: app.editor, schema: app.schema, app});
    this.panel = byId("fields");
    /** Whether each section was left open, by its place in the selection. */
    this.opened = new Map([["material", true], ["material/pattern", true]]);
    /** @type {WeakMap<Element, Field>} */
    this.fieldOfNode = new WeakMap();
    this.editor.selected.listen(() => this.build());
    this.editor.changed.listen((reason) => {
      const watched = reason === "camera" ? this.editor.selection === "/camera" : reason !== "time";
      if (watched) this.refresh();
    });
    app.problems.changed.listen(() => this.markProblem());
    app.parameters.changed.listen(() => this.refresh(true));
    // Each visit to a control, or drag of one, is a step of the history.
    for (const type of ["focusin", "pointerdown"]) {
      this.panel.addEventListener(type, () => this.editor.endGesture(), {capture: true});
    }
    this.panel.addEventListener("focusout", () => setTimeout(() => this.refresh(true)));
    byId("duplicate").onclick = () => duplicateSelection(this.editor, app.rig.camera);
    byId("frame-selection").onclick = () => frameSelection(app);
    byId("remove").onclick = () => removeSelection(this.editor);
    for (const type of ["pointerover", "focusin"]) {
      this.panel.addEventListener(type, ({target}) => {
        const field = this.fieldOfNode.get(target.closest("[data-pointer]"));
        if (field) explain(field);
      });
    }
  }

  build() {
    const {selection, chosen} = this.editor;
    this.field = this.schema.fieldAt(selection) ?? this.schema.root;
    this.body = this.field.kind === "list" ? this.items(this.field, selection) :
      this.fields(this.field, selection);
    this.model = this.field.table === "object" && this.field.kind === "group" ?
      new ModelPanel(this.app, selection) : null;
    this.panel.replaceChildren(this.model?.node ?? "", this.body.node);
    explain(this.field);
    byId("duplicate").hidden = byId("remove").hidden = !isMember(selection);
    byId("frame-selection").hidden =
      !chosen.some((each) => isItem(each) && this.schema.fieldAt(`${each}/position`));
    byId("several").hidden = chosen.length === 1;
    byId("several-count").textContent = chosen.length;
    this.refresh(true);
  }

  /** @param {boolean} [always] even if the selection's values are as they were */
  refresh(always) {
    const {selection, work} = this.editor;
    const value = selection ? this.editor.get(selection) : {...work.scene, camera: null};
    const state = JSON.stringify([value, work.files, work.scene.materials]);
    if (!this.body || state === this.state && !always) return;
    this.state = state;
    const {name} = this.field;
    byId("selection").textContent = isItem(selection) ? labelOf(value, selection, name) :
      isEntry(selection) ? name : titleOf(name);
    this.body.refresh();
    this.model?.refresh();
    this.markProblem();
  }

  /** A field's value, even where its owner is given in short. @param {string} pointer */
  get(pointer) {
    return valueAt(this.schema.spelledOut(this.editor.scene, pointer), pointer);
  }

  /** @param {string} pointer @param {*} value */
  set(pointer, value) {
    setField(this.app, pointer, value);
  }

  /** @param {Field} group @param {string} pointer @returns {Part} */
  fields(group, pointer) {
    const {parameter} = group;
    const open = Boolean(parameter);
    const fields = this.schema.fieldsOf(group)
      .filter(({name}) => pointer ? name !== "children" : !ELSEWHERE.includes(name))
      .sort((a, b) => rankIn(group, a) - rankIn(group, b));
    const parts = fields.map((field) => {
      const inner = childOf(pointer, field.name);
      if (field.table === "uniform") return uniformsPart(this, field, inner);
      if (field.table) return this.section({...field, parameter}, inner, {open});
      const isUniform = parameter && field.name === "value";
      return this.row(isUniform ? {...fieldOf(parameter, this.get(inner)), name: "value"} : field,
        inner);
    });
    return {
      node: element("div", {}, ...parts.map(({node}) => node)),
      refresh: () => parts.forEach(({node, refresh}, i) => {
        node.hidden = !applies(group, fields[i].name, this.editor.get(pointer) ?? {});
        refresh();
      }),
    };
  }

  /** @param {Field} field @param {string} pointer @returns {import("./controls.js").Binding} */
  binding(field, pointer) {
    const {editor, app} = this;
    const owner = parentOf(pointer);
    const isPath = field.kind === "path";
    const kind = pointer === "/environment/texture" ? "panorama" :
      isPath && FILE_KINDS[field.name] || "image";
    const setPath = (path) => editor.commit(
      {...editor.work, scene: withFile(editor.scene, pointer, path, editor.get(pointer))});
    return {
      label: titleOf(field.name),
      set: isPath ? setPath : (value) => this.set(pointer, value),
      paths: () => [
        ...Object.keys(editor.work.files).filter((path) => kindOfFile(path) === kind),
        ...isPath ? libraryNames(app.gallery.library, kind) : editor.names("/targets"),
      ],
      browse: () => app.importer.browse({pointer, kind}),
      edit: () => app.shaderView.edit(owner),
      hasShader: () => hasShader(editor.get(owner)),
    };
  }

  /** @param {Field} field @param {string} pointer @returns {Part} */
  row(field, pointer) {
    const binding = this.binding(field, pointer);
    // A uniform may have any name, so only the schema's fields are known by theirs.
    const isSpecial = ["seed", "source"].includes(field.name) &&
      this.schema.fieldAt(parentOf(pointer))?.table !== "uniform";
    const control = CONTROLS[isSpecial ? field.name : field.kind](field, binding);
    const reset = iconButton("reset", `Reset ${binding.label}`, () => binding.set(undefined));
    const node = element("div", {class: `row ${field.kind}`, "data-pointer": pointer},
      element("span", {class: "label"}, binding.label),
      element("div", {class: "control"}, ...control.nodes), reset);
    for (const input of node.querySelectorAll("input, select, textarea")) {
      input.setAttribute("aria-describedby", "explanation");
    }
    this.fieldOfNode.set(node, field);
    return {
      node,
      refresh: () => {
        const value = this.get(pointer);
        node.classList.toggle("given", value !== undefined);
        control.show((field.shown ? field.shown(value) : value) ?? field.fallback);
      },
    };
  }

  /** What a section holds. @param {Field} field @param {string} pointer @returns {Part} */
  contents(field, pointer) {
    if (field.kind === "list") return this.items(field, pointer);
    if (field.kind === "map") return entriesPart(this, field, pointer);
    if (field.table === "material") return materialPart(this, field, pointer);
    return this.fields(field, pointer);
  }

  /** A section is remembered by its place in the selection. @param {string} pointer */
  keyOf(pointer) {
    const {selection} = this.editor;
    return isWithin(pointer, selection) ? pointer.slice(selection.length + 1) : pointer;
  }

  /** Has a section start open. @param {string} pointer */
  expand(pointer) {
    this.opened.set(this.keyOf(pointer), true);
  }

  /**
   * A group, a list or a map, whose contents are built when it is first opened.
   * @param {{title?: string, removal?: "trash"|"reset", open?: boolean}} [options]
   * @returns {Part}
   */
  section(field, pointer, {title = titleOf(field.name), removal, open = false} = {}) {
    const {editor} = this;
    const key = this.keyOf(pointer);
    const off = field.absent ? undefined : false;
    const switched = field.optional || field.absent;
    const isOn = () => !switched || (this.get(pointer) ?? field.fallback) !== off;
    let tuned = field.absent ? {} : true;
    let body = null;
    const toggle = switched && CONTROLS.boolean(field, {
      label: title,
      set: (on) => {
        if (!on) tuned = this.get(pointer) ?? true;
        this.set(pointer, on ? tuned : off);
        node.open = on;
      },
    });
    const count = element("span", {class: "count"});
    const remove = removal && iconButton(removal,
      `${removal === "trash" ? "Remove" : "Reset"} ${title}`, () => editor.set(pointer));
    const node = element("details", {"data-pointer": pointer},
      element("summary", {}, icon("chevron"), title, count, toggle && toggle.nodes[0], remove));
    const refresh = () => {
      const value = this.get(pointer);
      if (toggle) toggle.show(isOn());
      const size = field.kind !== "group" && (isObject(value) ? Object.keys(value) : value)?.length;
      count.textContent = typeof value === "string" ? value : size || "";
      if (!node.open) return;
      body ??= this.contents(field, pointer);
      if (!body.node.parentNode) node.append(body.node);
      body.node.hidden = !isOn();
      if (isOn()) body.refresh();
    };
    node.open = (this.opened.get(key) ?? open) && isOn();
    node.ontoggle = () => {
      this.opened.set(key, node.open);
      refresh();
    };
    this.fieldOfNode.set(node, field);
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
      const keys = editor.items(pointer);
      let {time} = editor;
      while (timed && keys.some((key) => key?.time === time)) time++;
      const later = timed ? keys.findIndex((key) => key?.time > time) : -1;
      const {value} = keys.at(later > 0 ? later - 1 : later) ?? {};
      const item =
        {...timed && {time}, ...position && {position}, ...value !== undefined && {value}};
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
            this.section({...field, kind: "group"}, `${pointer}/${i}`,
              {title: `${noun} ${i + 1}`, removal: "trash", open: Boolean(field.parameter)}));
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
    // One of a vector's numbers, or of a list of names, is shown by the row of them all.
    const whole = this.schema.fieldAt(parentOf(pointer));
    const field = whole && !whole.table ? whole : this.schema.fieldAt(pointer);
    const [owner] = OWNER.exec(pointer) ??
      Object.keys(SETTINGS).map((name) => `/${name}`).filter((root) => isWithin(pointer, root));
    if (!field || !owner && ELSEWHERE.includes(keysOf(pointer)[0])) return false;
    const keys = keysOf(pointer.slice(owner?.length ?? 0));
    keys.forEach((_, i) => this.opened.set(keys.slice(0, i + 1).join("/"), true));
    this.editor.select(owner ?? "");
    return true;
  }

  focusProblem() {
    const holder = this.markProblem();
    holder?.scrollIntoView({block: "center"});
    holder?.querySelector("input:not([type=range]), select, textarea")?.focus();
  }
}
