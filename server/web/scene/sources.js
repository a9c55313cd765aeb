// The shaders' texts that a work holds, wherever they are, and which of them an error is about.

import {childOf, isObject, lastKeyOf, parentOf, withValue} from "../base/pointer.js";
import {baseName, kindOfFile} from "./paths.js";

/** @typedef {import("./editor.js").Work} Work */
/**
 * Text in the scene, in a file, or in the library.
 * @typedef {object} Source
 * @property {string} id
 * @property {string} [pointer] the `source` that holds it, or the `shader` that names the library's
 * @property {string[]} [paths] of a file, which may be known by several
 * @property {string} [library] the library's file
 */

export const LIBRARY = "tidepool:";
export const STARTERS = {
  material: `shader_type spatial;

uniform vec3 color : source_color = vec3(0.95, 0.65, 0.35);
uniform float rim : hint_range(0.0, 2.0) = 0.5;

void fragment() {
\tALBEDO = color;
\tEMISSION = vec3(rim * pow(1.0 - max(dot(NORMAL, VIEW), 0.0), 3.0));
}
`,
  pass: `uniform vec3 tint : source_color = vec3(1.0, 0.95, 0.85);

void mainImage(out vec4 color, in vec2 pixel) {
\tcolor = texture(iChannel0, pixel / iResolution.xy) * vec4(tint, 1.0);
}
`,
};

const TEXT_KINDS = ["material", "include", "shader", "effect"];
const NO_SHADERS_INSIDE = ["strokes", "keyframes", "uniforms", "globals", "check"];
/** The fields that each of these takes the place of. */
const RIVALS = {
  model: ["shape"], texture: ["pattern"], shader: ["source", "uniforms"],
  file: ["source", "effect", "uniforms"], effect: ["source", "file", "uniforms", "channels"],
};

/** @param {object} [owner] a material or a pass */
export const hasShader = (owner) =>
  ["source", "shader", "file", "effect"].some((key) => owner?.[key]);

/** The scene with a file in a field, and without what belonged to the one before. */
export function withFile(scene, pointer, path, previous) {
  if (path === previous) return scene;
  return (RIVALS[lastKeyOf(pointer)] ?? []).reduce(
    (changed, rival) => withValue(changed, childOf(parentOf(pointer), rival), undefined),
    withValue(scene, pointer, path));
}

/** The library's shaders or effects, as a scene names them. @param {string} kind */
export const libraryNames = (library, kind) => Object.keys(library)
  .filter((file) => kindOfFile(file) === kind)
  .map((file) => (kind === "effect" ? "" : LIBRARY) + file.replace(/\.\w+$/, ""));

/** @returns {Source[]} */
function sourcesIn(value, pointer) {
  if (!isObject(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (typeof inner === "number" || NO_SHADERS_INSIDE.includes(key)) return [];
    const id = childOf(pointer, key);
    if (typeof inner !== "string") return sourcesIn(inner, id);
    if (key === "source") return [{id, pointer: id}];
    if (key !== "shader" || !inner.startsWith(LIBRARY)) return [];
    const library = `${inner.slice(LIBRARY.length).replace(/\.gdshader$/, "")}.gdshader`;
    return [{id, pointer: id, library}];
  });
}

/** @param {Work} work @returns {Source[]} */
export function sourcesOf({scene, files}) {
  const byContent = new Map();
  for (const path of Object.keys(files).filter((each) => TEXT_KINDS.includes(kindOfFile(each)))) {
    const key = files[path] + baseName(path);
    byContent.set(key, [...byContent.get(key) ?? [], path]);
  }
  return [...sourcesIn(scene, ""),
    ...[...byContent.values()].map((paths) => ({id: `file:${paths[0]}`, paths}))];
}

/** The source of a material or a pass. @param {Source[]} sources @param {string} pointer */
export function sourceFor(sources, pointer, {shader, file, effect} = {}) {
  const path = String(shader ?? file ?? effect).replace(/^\.\//, "");
  return sources.find((source) =>
    source.paths ? source.paths.includes(path) : parentOf(source.pointer) === pointer);
}

/**
 * Each message of a shader's error starts with a file and a line. Text in the scene has no file,
 * so the problem's pointer stands for it.
 * @param {Source[]} sources @param {?{detail: string, pointer?: string}} problem
 * @returns {Array<{source: Source, line: number, text: string}>}
 */
export function faultsIn(sources, problem) {
  return (problem?.detail ?? "").split("\n").flatMap((message) => {
    const [, before, line, text] = /^(.*?):(\d+): (?:error: )?(.*)/.exec(message) ?? [];
    if (!line) return [];
    const name = before.split(": ").at(-1);
    const source = sources.find(({paths}) => paths?.includes(name)) ??
      sources.find(({pointer, library}) => pointer && pointer === problem.pointer &&
        (library ? name.endsWith(library) : !kindOfFile(name)));
    return source ? [{source, line: Number(line), text}] : [];
  });
}
