// The daemon's JSON Schema, boiled down to what the inspector and the outliner need.

import {keysOf} from "../base/pointer.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {"boolean"|"number"|"vector"|"color"|"choice"|"text"|"path"|"json"|"group"|"list"} kind
 * @property {string} help
 * @property {*} fallback the default, if it has one
 * @property {{minimum: number, maximum: number, type: string}} [range] of each number
 * @property {number} [count] of a vector's numbers
 * @property {string[]} [choices]
 * @property {string} [table] the definition of a group, or of a list's items
 * @property {boolean} [optional] whether `false` turns a group off
 */

/** @param {object} form one alternative of a property's schema @returns {Partial<Field>} */
function classify(form) {
  const reference = form.$ref ?? form.items?.$ref;
  if (reference) return {kind: form.$ref ? "group" : "list", table: reference.split("/").at(-1)};
  if (form.enum) return {kind: "choice", choices: form.enum};
  if (form.minItems) return {kind: "vector", count: form.minItems, range: form.items};
  if ("minimum" in form) return {kind: "number", range: form};
  if (form.type === "string") return {kind: form.format ?? "text"};
  return {kind: form.type === "boolean" ? "boolean" : "json"};
}

/** @param {object} definition @returns {Field[]} */
function describe(definition) {
  return Object.entries(definition.properties).map(([name, property]) => ({
    name,
    help: property.description,
    fallback: property.default,
    optional: property.anyOf?.[1].type === "boolean",
    ...classify(property.anyOf?.[0] ?? property),
  }));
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

  /** An item of a list counts as a group. @param {string} pointer @returns {Field|undefined} */
  fieldAt(pointer) {
    return keysOf(pointer).reduce((field, key) => {
      if (field?.kind === "list") return {...field, kind: "group", name: field.table};
      return field && this.fieldsOf(field).find(({name}) => name === key);
    }, this.root);
  }
}
