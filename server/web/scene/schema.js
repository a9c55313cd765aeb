// The daemon's JSON Schema, boiled down to what the inspector and the outliner need.

import {childOf, isObject, keysOf, valueAt, withValue} from "../base/pointer.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {"boolean"|"number"|"vector"|"color"|"choice"|"text"|"path"|"json"|"value"|"group"|
 *   "list"|"map"} kind
 * @property {string} help
 * @property {*} fallback the default, if it has one
 * @property {{minimum: number, maximum: number, type: string}} [range] of each number
 * @property {number} [count] of a vector's numbers
 * @property {string[]} [choices]
 * @property {string} [table] the definition of a group, or of a list's or a map's items
 * @property {boolean} [optional] whether `false` turns a group off
 * @property {boolean} [absent] whether a group is off while it is left out
 * @property {string} [shorthand] the field of a group that may stand alone in its place
 * @property {boolean} [uniform] whether one number may stand for all of a vector's
 */

/** @param {object} property its schema @returns {Partial<Field>} */
function classify(property) {
  if (property.allOf) return {...classify(property.allOf[0]), absent: true};
  if (property.anyOf) {
    const [first, ...others] = property.anyOf;
    return {
      ...classify(first),
      optional: others.some(({type}) => type === "boolean"),
      shorthand: others.find(({title}) => title)?.title,
      uniform: Boolean(first.minItems),
    };
  }
  if (property.$ref) return {kind: "group", table: property.$ref.split("/").at(-1)};
  const inner = property.items ?? property.additionalProperties;
  const item = inner && classify(inner);
  if (item?.table) return {...item, kind: property.items ? "list" : "map"};
  if (property.enum) return {kind: "choice", choices: property.enum};
  if (property.minItems) return {kind: "vector", count: property.minItems, range: property.items};
  if ("minimum" in property) return {kind: "number", range: property};
  if (property.type === "string") return {kind: property.format ?? "text"};
  return {kind: {boolean: "boolean", array: "json"}[property.type] ?? "value"};
}

/** @param {object} definition @returns {Field[]} */
function describe(definition) {
  return Object.entries(definition.properties).map(([name, property]) =>
    ({name, help: property.description, fallback: property.default, ...classify(property)}));
}

export class Schema {
  /** @param {object} json the reply of /v1/schema */
  constructor(json) {
    this.root = {name: "scene", kind: "group", table: "scene", help: "The frame and its backdrop."};
    this.tables = new Map(Object.entries({...json.$defs, scene: json})
      .map(([name, definition]) => [name, describe(definition)]));
  }

  /** @param {Field} field a group or a list @returns {Field[]} */
  fieldsOf(field) {
    return this.tables.get(field.table) ?? [];
  }

  /** An item counts as a group. @param {string} pointer @returns {Field|undefined} */
  fieldAt(pointer) {
    return keysOf(pointer).reduce((field, key) => {
      if (field?.kind === "list") return {...field, kind: "group", name: field.table};
      if (field?.kind === "map") return {...field, kind: "group", name: key};
      return field && this.fieldsOf(field).find(({name}) => name === key);
    }, this.root);
  }

  /**
   * The scene with the short forms on the way to a field written out, so that setting the field
   * loses nothing: `"animation": "Run"` becomes `{"clip": "Run"}`.
   * @param {object} scene @param {string} pointer
   */
  spelledOut(scene, pointer) {
    let owner = "";
    for (const key of keysOf(pointer).slice(0, -1)) {
      owner = childOf(owner, key);
      const {kind, shorthand, optional} = this.fieldAt(owner) ?? {};
      const value = valueAt(scene, owner);
      const isShort = kind === "group" && shorthand && value !== undefined && !isObject(value) &&
        !(optional && typeof value === "boolean");
      if (isShort) scene = withValue(scene, owner, {[shorthand]: value});
    }
    return scene;
  }
}
