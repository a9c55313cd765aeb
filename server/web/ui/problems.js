// What is wrong with the scene. A banner says it over the last good frame, and leads to the field.

import {byId, titleOf} from "../base/dom.js";
import {childOf, findPointer, keysOf} from "../base/pointer.js";
import {Signal} from "../base/signal.js";
import {isItem, labelOf} from "../scene/items.js";
import {sentence} from "./notices.js";

/** @typedef {{detail: string, pointer?: string, line?: number, source?: string}} Problem */

// The first of these that has a problem is the one shown.
const SOURCES = ["text", "file", "render"];

/** A field by the names that the page shows: "boat › Material › Color". */
export function placeOf({editor, schema}, pointer) {
  const names = [];
  keysOf(pointer).reduce((parent, key) => {
    const inner = childOf(parent, key);
    const {kind, table} = schema.fieldAt(parent) ?? {};
    if (kind === "map") names.splice(-1, 1, key);
    else if (!isItem(inner)) names.push(titleOf(key));
    else if (kind === "list") names.splice(-1, 1, labelOf(editor.get(inner), inner, table));
    return inner;
  }, "");
  return names.join(" › ");
}

/** Leads from a file that is lacking to the field that names it. @param {?Problem} problem */
function located(problem, scene) {
  if (!problem?.lacking) return problem;
  const isLacking = (value) => typeof value === "string" &&
    problem.lacking.includes(value.replaceAll("\\", "/").replace(/^\.\//, ""));
  return {...problem, pointer: findPointer(scene, isLacking) ?? problem.pointer};
}

export class Problems {
  /** @param {{frames, session, editor, schema}} app */
  constructor({frames, session, editor, schema}) {
    this.bySource = {};
    /** @type {?Problem} */
    this.current = null;
    this.changed = new Signal();
    /** @type {Signal<Problem>} the artist asked to see the place */
    this.sought = new Signal();
    frames.judged.listen((problem) => this.report("render", located(problem, editor.scene)));
    session.live.listen((live) => this.report("file", live?.problem));
    byId("problem-show").onclick = () => this.sought.send(this.current);
    byId("problem-undo").onclick = () => editor.undo();
    Object.assign(this, {editor, schema});
  }

  /** @param {"text"|"file"|"render"} source @param {?Problem} problem */
  report(source, problem) {
    if (!problem && !this.bySource[source]) return;
    this.bySource[source] = problem && {...problem, source};
    this.current = SOURCES.map((name) => this.bySource[name]).find(Boolean) ?? null;
    this.draw();
    this.changed.send();
  }

  draw() {
    const problem = this.current;
    byId("problem").hidden = !problem;
    if (!problem) return;
    const place = placeOf(this, problem.pointer ?? "") || problem.line && `Line ${problem.line}`;
    byId("problem-place").textContent = place || "Can't render";
    byId("problem-detail").textContent = sentence(problem.detail);
    byId("problem-show").hidden = !place || problem.source === "file";
    byId("problem-undo").hidden = problem.source !== "render" || !this.editor.past.length;
  }
}
