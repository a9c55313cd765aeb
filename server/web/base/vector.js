// Vectors as plain arrays, the form that they have in a scene.

/** @typedef {number[]} Vector */

/** @param {Vector} a @param {Vector} b @param {number} [times] @returns {Vector} a + b × times */
export const add = (a, b, times = 1) => a.map((x, i) => x + b[i] * times);

/** @param {Vector} a @param {Vector} b */
export const subtract = (a, b) => add(a, b, -1);

/** @param {Vector} a @param {number} factor */
export const scale = (a, factor) => a.map((x) => x * factor);

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

/** @param {Vector} a @param {Vector} b */
export const cross = (a, b) =>
  [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @param {Vector} a */
export const length = (a) => Math.hypot(...a);

/** @param {Vector} a @param {Vector} b */
export const distance = (a, b) => length(subtract(a, b));

/** @param {Vector} a */
export const normalize = (a) => scale(a, 1 / length(a));

/** @param {Vector} a @param {Vector} b @param {number} share */
export const mix = (a, b, share) => add(a, subtract(b, a), share);

/** @param {Vector} a @param {number} degrees about the upright axis, as an object turns */
export function turn([x, y, z], degrees) {
  const [sine, cosine] = [Math.sin, Math.cos].map((of) => of(degrees * Math.PI / 180));
  return [x * cosine + z * sine, y, z * cosine - x * sine];
}

/** @param {number} x @param {number} low @param {number} high */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** To millimetres and milliseconds, which keeps a scene's text readable. @param {number} x */
export const tidy = (x) => Number(x.toFixed(3));

/** The same for a scale, which may be tiny. @param {number} x */
export const precise = (x) => Number(x.toPrecision(4));

/** @param {*} value */
export const isPoint = (value) =>
  Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
