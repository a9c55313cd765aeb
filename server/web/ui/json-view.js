// The scene as text, beside the inspector. Either follows the other.

import {byId} from "../base/dom.js";
import {formatJson, parseScene} from "../base/json-text.js";
import {parentOf} from "../base/pointer.js";
import {workOf} from "../scene/editor.js";
import {CodeArea} from "./code-area.js";

const TYPING_MS = 250;
const REFRESH_MS = 150;

export class JsonView {
  /** @param {{editor, session, problems, inspector, shaderView, tabs}} app */
  constructor(app) {
    Object.assign(this, app);
    this.area = byId("json");
    this.code = new CodeArea(this.area);
    /** The scene that the text stands for. */
    this.scene = null;
    /** @type {?Map<string, number>} the line of each field, unless the text isn't valid */
    this.lines = null;
    this.area.oninput = () => {
      clearTimeout(this.typingTimer);
      this.scene = this.lines = null;
      this.session.keepUnparsed(this.area.value);
      this.typingTimer = setTimeout(() => this.read(), TYPING_MS);
      this.numberLines();
    };
    this.area.onfocus = () => this.editor.endGesture();
    this.tabs.changed.listen(() => {
      this.write();
      if (this.visible) this.scrollTo(this.editor.selection);
    });
    this.editor.changed.listen((reason) => this.follow(reason));
    this.editor.selected.listen(() => this.visible && this.scrollTo(this.editor.selection));
    this.problems.changed.listen(() => this.numberLines());
    this.problems.sought.listen((problem) => this.seek(problem));
  }

  get visible() {
    return this.tabs.current === "json";
  }

  /** @param {string} reason why the scene changed */
  follow(reason) {
    const {unparsed} = this.session.draft;
    if (reason === "open") {
      clearTimeout(this.typingTimer);
      this.problems.report("text", null);
      if (unparsed) {
        this.area.value = unparsed;
        this.scene = this.lines = null;
        this.tabs.show("json");
        queueMicrotask(() => this.read());
      }
    } else if (unparsed && reason === "edit" && this.editor.gesture !== "camera") {
      // An edit elsewhere wins over text that never became a scene. Looking around does not.
      this.session.keepUnparsed(null);
      this.problems.report("text", null);
    }
    this.refreshTimer ??= setTimeout(() => this.write(), REFRESH_MS);
  }

  write() {
    clearTimeout(this.refreshTimer);
    this.refreshTimer = null;
    if (!this.visible) return;
    if (this.scene !== this.editor.scene && !this.session.draft.unparsed) {
      this.scene = this.editor.scene;
      this.code.write(formatJson(this.scene));
      this.lines = parseScene(this.area.value).lines;
    }
    this.numberLines();
  }

  read() {
    const {editor} = this;
    let scene;
    try {
      ({scene, lines: this.lines} = parseScene(this.area.value));
    } catch (error) {
      this.problems.report("text", error.problem);
      return;
    }
    const work = workOf(editor.work.name, scene, editor.work.files);
    this.scene = work.scene;
    this.session.keepUnparsed(null);
    this.problems.report("text", null);
    editor.commit(work, "json");
  }

  /** The line of a field, or of the nearest thing round it that the text has. */
  lineOf(pointer) {
    const {lines} = this;
    if (!lines) return undefined;
    while (!lines.has(pointer)) pointer = parentOf(pointer);
    return lines.get(pointer);
  }

  problemLine() {
    const {source, pointer, line} = this.problems.current ?? {};
    if (source === "text") return line;
    return source === "render" && pointer ? this.lineOf(pointer) : undefined;
  }

  numberLines() {
    if (this.visible) this.code.number([this.problemLine()].filter(Boolean));
  }

  /** @param {string} pointer */
  scrollTo(pointer) {
    const line = this.lineOf(pointer);
    if (line) this.code.scrollTo(line);
  }

  /**
   * Goes to a problem: to a shader's line, to its field, or to its line here if it has no field or
   * the text is showing.
   */
  seek(problem) {
    const {pointer} = problem;
    if (this.shaderView.seek(problem)) return;
    if (pointer && !this.visible && this.inspector.reveal(pointer)) {
      this.tabs.show("inspector");
      this.inspector.focusProblem();
      return;
    }
    this.tabs.show("json");
    this.code.goTo(this.problemLine() ?? 1);
  }
}
