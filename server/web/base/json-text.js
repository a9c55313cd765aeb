// JSON as people read and type it: a compact layout, and the line on which each value stands.

import {childOf, isObject} from "./pointer.js";

const WIDTH = 56;
const MAX_DEPTH = 64;
const SPACE = /(?:[ \t\r\n]+|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
const STRING = /"(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;

/** Indents, but keeps what is short, such as a vector, on one line. @returns {string} */
export function formatJson(value, indent = "") {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, close] = isObject(value) ? "{}" : "[]";
  const items = Object.entries(value).map(([key, item]) =>
    (isObject(value) ? `${JSON.stringify(key)}: ` : "") + formatJson(item, inner));
  const line = items.join(", ");
  if (indent.length + line.length <= WIDTH && !line.includes("\n")) return open + line + close;
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** Walks JSON text. JSON.parse can't say where a value is, nor in every browser where it failed. */
class Scanner {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.offset = 0;
    this.line = 1;
    this.lines = new Map();
    /** What has been taken, without comments and trailing commas. */
    this.tokens = [];
  }

  /** @param {string} expectation @param {number} [line] */
  fail(expectation, line = this.line) {
    const isOpenComment = this.text.startsWith("/*", this.offset);
    const detail = isOpenComment ? "this comment has no closing */" : expectation;
    throw Object.assign(new SyntaxError(detail), {problem: {detail, line}});
  }

  /** Takes what matches, and the white space after it. @param {RegExp} pattern */
  take(pattern) {
    pattern.lastIndex = this.offset;
    const [token] = pattern.exec(this.text) ?? [];
    if (token === undefined) return undefined;
    this.tokens.push(token);
    SPACE.lastIndex = pattern.lastIndex;
    this.lastLine = this.line;
    this.line += (token + SPACE.exec(this.text)[0]).split("\n").length - 1;
    this.offset = SPACE.lastIndex;
    return token;
  }

  /** @param {RegExp} close @param {(index: number) => void} item */
  items(close, item) {
    for (let index = 0; !this.take(close); index++) {
      if (this.offset === this.text.length) this.fail("the text ends before a closing bracket");
      if (index && !this.take(/,/y)) this.fail("a comma or a bracket is missing", this.lastLine);
      if (this.take(close)) {
        this.tokens.splice(-2, 1);
        return;
      }
      item(index);
    }
  }

  /** @param {string} pointer @param {number} depth */
  value(pointer, depth) {
    if (depth > MAX_DEPTH) this.fail("the text is nested too deeply");
    if (this.lines.has(pointer)) this.fail("this field is given twice");
    this.lines.set(pointer, this.line);
    if (this.take(/\[/y)) {
      this.items(/\]/y, (index) => this.value(childOf(pointer, index), depth + 1));
    } else if (this.take(/\{/y)) {
      this.items(/\}/y, () => {
        const key = this.take(STRING) ?? this.fail("expected a field's name in double quotes");
        if (!this.take(/:/y)) this.fail("a colon must follow a field's name");
        this.value(childOf(pointer, JSON.parse(key)), depth + 1);
      });
    } else if (!this.take(STRING) && !this.take(SCALAR)) {
      this.fail("expected a number, text in double quotes, true, false, a list or an object");
    }
  }
}

/**
 * Reads a scene's text, or throws an error whose `problem` has a `detail` and a `line`.
 * @param {string} text
 * @returns {{scene: object, lines: Map<string, number>}} with the line of each JSON Pointer
 */
export function parseScene(text) {
  const scanner = new Scanner(text);
  scanner.take(/(?:)/y);
  if (scanner.offset === text.length) scanner.fail("there is no text; an empty scene is {}");
  scanner.value("", 0);
  if (scanner.offset < text.length) scanner.fail("more text follows the end of the scene");
  const scene = JSON.parse(scanner.tokens.join(""));
  if (!isObject(scene)) scanner.fail("a scene is an object in curly brackets", 1);
  return {scene, lines: scanner.lines};
}
