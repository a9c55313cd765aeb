// Which fields the inspector leaves out while they would do nothing, or clash with another.

import {isSampler} from "../scene/parameters.js";
import {hasShader} from "../scene/sources.js";

const shaped = (...shapes) => (owner) => shapes.includes(owner.shape);
const without = (name) => (owner) => owner[name] === undefined;
const animated = (owner) => owner.keyframes;
const sampled = (_, {parameter}) => !parameter || isSampler(parameter);
const never = () => false;
const all = (table, names, rule) =>
  Object.fromEntries(names.map((name) => [`${table}.${name}`, rule]));

const APPLIES = {
  "object.segments": shaped("sphere", "cylinder", "cone", "capsule", "torus"),
  "object.cells": shaped("plane"),
  "object.taper": shaped("cylinder"),
  "object.thickness": shaped("torus"),
  "object.terrain": shaped("terrain"),
  "object.shape": without("model"),
  ...Object.fromEntries(["animation", "hide", "variant", "scene", "model_lights", "known_missing"]
    .map((name) => [`object.${name}`, (object) => object.model])),
  "gun.stream": (gun) => gun.kind === "water",
  "gun.color": (gun) => gun.kind !== "water",
  "gun.spread": (gun) => gun.kind !== "water",
  "object.model": without("shape"),
  "camera.fov": without("ortho_height"),
  ...all("light", ["direction", "angle", "softness", "shadows"], (light) => light.type === "spot"),
  ...all("material", ["shading", "emission", "emission_strength", "alpha_mode", "double_sided"],
    (material) => !hasShader(material)),
  ...all("material", ["metallic", "roughness"], (material) => material.shading === "pbr"),
  ...all("material", ["uniforms", "margin"], hasShader),
  "material.alpha_cutoff": (material) => !hasShader(material),
  "post.source": ({effect}) => !effect || /\./.test(effect),
  "post.tables": never,
  "target.tables": never,
  ...all("target", ["source", "file", "channels"], (target) => !target.view),
  "target.view": (target) => !target.source && !target.file,
  "target.size": without("scale"),
  "target.scale": without("size"),
  ...all("uniform", ["value", "from"], never),
  "uniform.slices": (uniform, group) => uniform.value && sampled(uniform, group),
  ...all("uniform", ["noise", "gradient"], (uniform) => uniform.noise || uniform.gradient),
  "uniform.keyframes": animated,
  "uniform.loop": animated,
  "uniform.easing": (uniform) => uniform.keyframes || uniform.gradient,
  ...Object.fromEntries(["object", "camera", "gun"]
    .flatMap((table) => [[`${table}.easing`, animated], [`${table}.loop`, animated]])),
};

/**
 * @param {import("../scene/schema.js").Field} group @param {string} name one of its fields
 * @param {object} owner the group's value
 */
export function applies(group, name, owner) {
  const rule = APPLIES[`${group.table}.${name}`];
  return !rule || owner[name] !== undefined || Boolean(rule(owner, group));
}
