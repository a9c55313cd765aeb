// The editor of shaders. The picture follows the typing, and errors are marked at their lines.

import {byId, element, setOptions} from "../base/dom.js";
import {parentOf, valueAt, withValue} from "../base/pointer.js";
import {freePath} from "../scene/paths.js";
import {STARTERS, faultsIn, hasShader, sourceFor, sourcesOf} from "../scene/sources.js";
import {CodeArea} from "./code-area.js";
import {sentence} from "./notices.js";
import {placeOf} from "./problems.js";

/** @typedef {import("../scene/sources.js").Source} Source */

const TYPING_MS = 400; // each pause costs the device a compile

export class ShaderView {
  /** @param {{editor, files, gallery, notices, problems, schema, session, tabs}} app */
  constructor(app) {
    Object.assign(this, app);
    this.area = byId("shader");
    this.code = new CodeArea(this.area);
    /** @type {Source|undefined} the one that is open */
    this.source = undefined;
    /** What the text stands for: itself if it is in the scene, or else its file's hash. */
    this.version = null;
    this.area.oninput = () => {
      clearTimeout(this.typingTimer);
      this.typingTimer = setTimeout(() => this.flush(), TYPING_MS);
      this.mark();
    };
    this.area.onfocus = () => this.editor.endGesture();
    this.area.onblur = () => this.flush();
    this.area.onkeydown = (event) => this.indent(event);
    addEventListener("pagehide", () => {
      this.flush();
      this.session.leave();
    });
    byId("sources").onchange = ({target}) => this.draw(target.value);
    this.editor.onContent(() => this.draw());
    this.editor.selected.listen(() => this.draw(this.selected?.id));
    this.tabs.changed.listen(() => this.draw(this.selected?.id));
    this.problems.changed.listen(() => this.mark());
  }

  get sources() {
    return sourcesOf(this.editor.work);
  }

  /** The source of the selected pass or material, or of the selected object's. */
  get selected() {
    const {editor} = this;
    if (this.tabs.current !== "shader") return undefined;
    return [editor.selection, editor.materialOf(editor.selection)]
      .map((pointer) => sourceFor(this.sources, pointer, editor.get(pointer) ?? {})).find(Boolean);
  }

  /** Opens the text of a material or a pass. One that has none gets a short one to start from. */
  edit(pointer) {
    const {editor, schema} = this;
    const owner = editor.get(pointer) ?? {};
    if (!hasShader(owner)) {
      editor.set(`${pointer}/source`, STARTERS[schema.fieldAt(pointer).table] ?? STARTERS.pass);
    }
    this.open(sourceFor(this.sources, pointer, owner), 1);
  }

  /** Goes to a problem's line. @returns {boolean} false if it is in no shader that is here */
  seek(problem) {
    const [fault] = faultsIn(this.sources, problem);
    if (fault) this.open(fault.source, fault.line);
    return Boolean(fault);
  }

  /** @param {Source|undefined} source @param {number} line */
  async open(source, line) {
    this.tabs.show("shader");
    await this.draw(source?.id);
    this.code.goTo(line);
  }

  /** @param {Source} source */
  labelOf({pointer, paths, library}) {
    if (paths) return paths[0];
    return placeOf(this, parentOf(pointer)) + (library ? ` (the library's ${library})` : "");
  }

  /** @param {Source} source */
  versionOf({pointer, paths, library}) {
    const {files, scene} = this.editor.work;
    if (paths) return files[paths[0]];
    return library ? scene.shaders?.[library] ?? library : valueAt(scene, pointer);
  }

  /** @param {Source} source @returns {Promise<string>} */
  async textOf(source) {
    const version = this.versionOf(source);
    if (version === source.library) return this.gallery.library[version] ?? "";
    return source.paths || source.library ? (await this.files.read(version)).text() : version;
  }

  /** @param {string} [id] the source to show, if not the one that is open */
  async draw(id = this.source?.id) {
    if (this.tabs.current !== "shader") return;
    const {sources} = this;
    const source = sources.find((each) => each.id === id) ?? sources[0];
    const isOther = source?.id !== this.source?.id;
    // The work does not have the newest text yet.
    if (!isOther && (this.typingTimer || this.storing)) return;
    byId("shader-panel").classList.toggle("empty", !source);
    byId("library-note").hidden = !source?.library;
    setOptions(byId("sources"), sources.map((each) => [each.id, this.labelOf(each)]), source?.id);
    const version = source && this.versionOf(source);
    this.source = source;
    if (source && (isOther || version !== this.version)) {
      this.version = version;
      this.area.readOnly = true;
      this.reading = this.notices.guard(async () => {
        const text = await this.textOf(source);
        if (this.version !== version) return;
        this.code.write(text);
        this.area.readOnly = false;
      });
    }
    await this.reading;
    this.mark();
  }

  mark() {
    if (this.tabs.current !== "shader") return;
    const faults = faultsIn(this.sources, this.problems.current);
    const isHere = ({source}) => source.id === this.source?.id;
    this.code.number(faults.filter(isHere).map(({line}) => line));
    byId("shader-faults").replaceChildren(...faults.map((fault) => element("button",
      {onclick: () => this.open(fault.source, fault.line)},
      element("strong", {}, `${isHere(fault) ? "Line" : `${this.labelOf(fault.source)}, line`} ` +
        fault.line), sentence(fault.text))));
  }

  /** Puts what was typed into the work. */
  flush() {
    if (!this.typingTimer) return;
    clearTimeout(this.typingTimer);
    this.typingTimer = null;
    const {source, area: {value: text}} = this;
    if (source.paths || source.library) this.notices.guard(() => this.store(source, text));
    else this.editor.set(source.pointer, this.version = text, source.id);
  }

  /** A file gets new contents. The library's becomes a file of the scene. @param {Source} source */
  async store(source, text) {
    const {editor} = this;
    const {id: draft} = this.session.draft;
    const storing = this.storing = this.files.hold(new Blob([text]));
    const digest = await storing.finally(() => this.storing === storing && (this.storing = null));
    if (this.session.draft.id !== draft) return;
    const paths = source.paths ?? [freePath(source.library, digest, editor.work.files)];
    const id = `file:${paths[0]}`;
    if (this.source.id === source.id) Object.assign(this, {source: {id, paths}, version: digest});
    editor.commit({
      ...editor.work,
      scene: source.library ? withValue(editor.scene, source.pointer, paths[0]) : editor.scene,
      files: {...editor.work.files, ...Object.fromEntries(paths.map((path) => [path, digest]))},
    }, id);
  }

  /** Tab indents, and a new line keeps its indent. Shift+Tab and Escape leave the text. */
  indent(event) {
    const {value, selectionStart} = this.area;
    const line = value.slice(0, selectionStart).split("\n").at(-1);
    const text = {Tab: "\t", Enter: `\n${/^[\t ]*/.exec(line)[0]}`}[event.key];
    if (event.key === "Escape") byId("stage").focus();
    if (!text || event.shiftKey || event.ctrlKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    // Unlike setRangeText, this joins the text's own undo history.
    document.execCommand("insertText", false, text);
  }
}
