// The scene as text, beside the inspector. Either follows the other.

import {byId} from "../base/dom.js";
import {formatJson, parseScene} from "../base/json-text.js";
import {parentOf} from "../base/pointer.js";
import {workOf} from "../scene/editor.js";

const TYPING_MS = 250;
const REFRESH_MS = 150;

export class JsonView {
  /** @param {{editor, session, problems, inspector}} app */
  constructor(app) {
    Object.assign(this, app);
    this.area = byId("json");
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
    this.area.onscroll = () => (byId("gutter").scrollTop = this.area.scrollTop);
    byId("inspector-tab").onclick = () => this.show(false);
    byId("json-tab").onclick = () => this.show(true);
    this.editor.changed.listen((reason) => this.follow(reason));
    this.editor.selected.listen(() => this.visible && this.scrollTo(this.editor.selection));
    this.problems.changed.listen(() => this.numberLines());
    this.problems.sought.listen((problem) => this.seek(problem));
  }

  get visible() {
    return !byId("json-panel").hidden;
  }

  /** @param {boolean} json whether to show the text in place of the inspector */
  show(json) {
    byId("json-panel").hidden = !json;
    byId("inspector-panel").hidden = json;
    byId("json-tab").setAttribute("aria-selected", json);
    byId("inspector-tab").setAttribute("aria-selected", !json);
    this.write();
    if (json) this.scrollTo(this.editor.selection);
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
        this.show(true);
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
      const {scrollTop} = this.area;
      this.scene = this.editor.scene;
      this.area.value = formatJson(this.scene);
      this.area.scrollTop = scrollTop;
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
    if (!this.visible) return;
    const line = this.problemLine();
    byId("line-numbers").textContent = this.area.value.split("\n").map((_, i) => i + 1).join("\n");
    byId("bad-line").hidden = !line;
    byId("bad-line").style.setProperty("--bad-line", line ?? 0);
  }

  /** @param {string} pointer */
  scrollTo(pointer, line = this.lineOf(pointer)) {
    if (!line) return;
    const height = parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollTop = line * height - this.area.clientHeight / 3;
  }

  /** Goes to a problem: to its field, or to its line if it has no field or the text is showing. */
  seek({pointer}) {
    if (pointer && !this.visible && this.inspector.reveal(pointer)) {
      this.inspector.focusProblem();
      return;
    }
    this.show(true);
    const line = this.problemLine() ?? 1;
    const start = this.area.value.split("\n", line).join("\n").length;
    this.area.focus();
    this.area.setSelectionRange(start, start);
    this.scrollTo("", line);
  }
}
