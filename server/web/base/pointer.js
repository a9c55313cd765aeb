// JSON Pointers (RFC 6901), which name a field in the inspector, a selection and a daemon's error.

/** @param {*} value */
export const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {string} pointer @returns {string[]} */
export const keysOf = (pointer) =>
  pointer.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

/** @param {string} pointer @param {string|number} key */
export const childOf = (pointer, key) =>
  `${pointer}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** @param {string} pointer */
export const parentOf = (pointer) => pointer.slice(0, Math.max(0, pointer.lastIndexOf("/")));

/** @param {string} pointer */
export const lastKeyOf = (pointer) => keysOf(pointer).at(-1);

/** Whether `pointer` is `outer` or lies inside it. @param {string} pointer @param {string} outer */
export const isWithin = (pointer, outer) => pointer === outer || pointer.startsWith(`${outer}/`);

/** @param {*} root @param {string} pointer */
export const valueAt = (root, pointer) => keysOf(pointer).reduce((node, key) => node?.[key], root);

/**
 * A copy of `root` with one value changed, or removed if it is undefined. The rest is shared,
 * which makes a step of the undo history cheap.
 * @param {*} root @param {string} pointer @param {*} value
 */
export function withValue(root, pointer, value) {
  const change = (node, [key, ...rest]) => {
    if (key === undefined) return value;
    const changed = change(node?.[key], rest);
    if (Array.isArray(node)) {
      return node.toSpliced(Number(key), 1, ...changed === undefined ? [] : [changed]);
    }
    const copy = {...isObject(node) && node, [key]: changed};
    if (changed === undefined) delete copy[key];
    return copy;
  };
  return change(root, keysOf(pointer));
}

/** The pointer of the first value that passes a test. @returns {string|undefined} */
export function findPointer(root, test, pointer = "") {
  if (test(root)) return pointer;
  for (const [key, value] of typeof root === "object" && root ? Object.entries(root) : []) {
    const found = findPointer(value, test, childOf(pointer, key));
    if (found) return found;
  }
  return undefined;
}
