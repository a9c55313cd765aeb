// The uniforms that a scene's shaders declare, as the daemon last reported them, and the field that
// each would be if it were in the schema.

import {childOf, isObject, parentOf, valueAt} from "../base/pointer.js";
import {Signal} from "../base/signal.js";
import {clamp} from "../base/vector.js";

/** @typedef {import("./schema.js").Field} Field */
/**
 * @typedef {object} Parameter see openapi.json
 * @property {string} name
 * @property {string} type
 * @property {"material"|"instance"|"global"} scope
 * @property {string[]} hints
 */

const LARGEST = 2 ** 24;
const FILLED_BY_THE_FRAME = /^hint_(screen|depth|normal_roughness)_texture$/;

/** @param {Parameter} parameter */
export const isSampler = ({type}) => type.startsWith("sampler");

/** A colour as `#rrggbb`, with alpha if it has any. Anything but a list stays as it is. */
function hexOf(value) {
  if (!Array.isArray(value)) return value;
  const bytes = value.map((part) => Math.round(clamp(part, 0, 1) * 255));
  return `#${bytes.filter((byte, i) => i < 3 || byte < 255)
    .map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {Parameter} parameter @param {*} value @returns {Partial<Field>} */
function controlOf(parameter, value) {
  const {type, length, hints, range: [min, max, step] = []} = parameter;
  const range = {minimum: type[0] === "u" ? 0 : -LARGEST, maximum: LARGEST,
    type: /^[iu]/.test(type) ? "integer" : "number"};
  const count = Number(/^[iu]?vec(\d)$/.exec(type)?.[1]);
  // A colour picker can't go past white.
  const pickable = hints.includes("source_color") &&
    ![parameter.default, value].flat().some((part) => typeof part === "number" && part > 1);
  if (length) return {kind: "value"};
  if (isSampler(parameter)) return {kind: /^#/.test(value) ? "color" : "sampler"};
  if (type === "bool") return {kind: "boolean"};
  if (count > 2 && (pickable || typeof value === "string")) {
    return {kind: "color", opaque: count === 3, shown: hexOf, fallback: hexOf(parameter.default)};
  }
  if (count) return {kind: "vector", count, range, axes: "XYZW".slice(0, count)};
  if (!["float", "int", "uint"].includes(type)) return {kind: "value"};
  return {kind: "number", range, slider: max > min ? {min, max, step} : undefined};
}

/** @param {Parameter} parameter @param {*} [value] the scene's @returns {Field} */
export function fieldOf(parameter, value) {
  const {name, type, length, scope, hints, range} = parameter;
  const spelled =
    hints.map((hint) => hint === "hint_range" ? `${hint}(${range.join(", ")})` : hint);
  const declaration = [scope !== "material" && scope, "uniform", type,
    length ? `${name}[${length}]` : name, spelled.length && `: ${spelled.join(", ")}`];
  return {name, help: `\`${declaration.filter(Boolean).join(" ")}\``,
    fallback: parameter.default ?? undefined, ...controlOf(parameter, value)};
}

/** Where each material that draws an object is defined. @returns {Set<string>} */
function materialsOf(scene, object) {
  const replacing = Object.keys(valueAt(scene, `${object}/materials`) ?? {});
  const found = new Set([`${object}/material`,
    ...replacing.map((name) => childOf(`${object}/materials`, name))]);
  for (const pointer of found) {
    const material = valueAt(scene, pointer);
    if (typeof material === "string") found.add(childOf("/materials", material));
    else if (isObject(material)) found.add(`${pointer}/next`);
  }
  return found;
}

export class Parameters {
  /** @param {{editor, frames, schema}} app */
  constructor({editor, frames, schema}) {
    Object.assign(this, {editor, schema});
    /** @type {Array<{pointer: string, parameters: Parameter[]}>} */
    this.shaders = [];
    this.changed = new Signal();
    frames.shown.listen(({records: [record]}) =>
      this.take([...record.materials, ...record.pass_shaders]));
    editor.changed.listen((reason) => reason === "open" && this.take([]));
  }

  take(shaders) {
    if (JSON.stringify(shaders) === JSON.stringify(this.shaders)) return;
    this.shaders = shaders;
    this.changed.send();
  }

  /** Whether the frame has a shader there. @param {string} owner a material or a pass */
  knows(owner) {
    return this.shaders.some(({pointer}) => pointer === owner);
  }

  /** @param {string} values the pointer of a map of uniforms @returns {Parameter[]} */
  declaredFor(values) {
    const owner = parentOf(values);
    const ofObject = this.schema.fieldAt(owner)?.table === "object";
    const owners = ofObject ? materialsOf(this.editor.scene, owner) : new Set([owner]);
    const scopes = !owner ? ["global"] : ofObject ? ["instance"] : ["material", "instance"];
    const all = this.shaders.filter(({pointer}) => !owner || owners.has(pointer))
      .flatMap(({parameters}) => parameters)
      .filter(({scope, hints}) =>
        scopes.includes(scope) && !hints.some((hint) => FILLED_BY_THE_FRAME.test(hint)));
    // Several shaders of an effect may declare one name.
    return all.filter(({name}, i) => all.findIndex((other) => other.name === name) === i);
  }
}
