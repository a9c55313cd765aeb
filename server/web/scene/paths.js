// Where dropped files go among a work's files, and which file a model means by a name. Exporters
// give many models' side files the same names, so each model keeps to its own top folder.

/** @typedef {Object<string, string>} Hashes the SHA-256 of each path */

const KINDS = {
  model: /\.(glb|gltf|obj|fbx)$/i,
  image: /\.(png|jpe?g|webp|tga|bmp)$/i,
  scene: /\.jsonc?$/i,
  shader: /\.(glsl|frag)$/i,
  material: /\.gdshader$/i,
  include: /\.gdshaderinc$/i,
  effect: /\.effect$/i,
  panorama: /\.hdr$/i,
  table: /\.cube$/i,
  side: /\.(bin|mtl)$/i,
};

/** @param {string} path @returns {string|undefined} a key of KINDS */
export const kindOfFile = (path) => Object.keys(KINDS).find((kind) => KINDS[kind].test(path));

/** @param {string} path */
export const baseName = (path) => path.split(/[/\\]/).at(-1);

/** @param {string} path */
export const stemOf = (path) => baseName(path).replace(/\.[^.]*$/, "");

const folderOf = (path) => path.slice(0, path.length - baseName(path).length);
const topOf = (path) => path.match(/^[^/\\]*(?=[/\\])/)?.[0] ?? "";
const folded = (name) => name.normalize().toLowerCase();
const isModel = (path) => kindOfFile(path) === "model";
const only = (files, wanted) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => wanted(path)));

/** @param {Hashes} files @param {(path: string) => string} rename @returns {Hashes} */
export const renamed = (files, rename) =>
  Object.fromEntries(Object.entries(files).map(([path, digest]) => [rename(path), digest]));

/**
 * The path in `files` for one that a scene or a model names. A file picker gives names without
 * their folders, so the longest match at the end of the path wins, in any letter case.
 * @param {string} path @param {Hashes} files @returns {string|undefined}
 */
export function findPath(path, files) {
  const parts = folded(path).split(/[/\\]/);
  const endings = parts.map((_, skipped) => `/${parts.slice(skipped).join("/")}`);
  return endings.flatMap((ending) =>
    Object.keys(files).filter((name) => `/${folded(name)}`.endsWith(ending)))[0];
}

/**
 * The files that came with the model to which `path` belongs. A scene may know a model by another
 * path than the one it was dropped under, so both count.
 * @param {string} path @param {Hashes} files @returns {Hashes}
 */
export function filesBeside(path, files) {
  const models = Object.keys(files).filter(isModel);
  const tops = new Set(models.map(topOf));
  const homeOf = (each) => tops.has(topOf(each)) ? topOf(each) : "";
  const owners = new Set(models.filter((model) => topOf(model) === homeOf(path))
    .map((model) => files[model]));
  const homes = new Set(models.filter((model) => owners.has(files[model])).map(topOf));
  return homes.size ? only(files, (each) => homes.has(homeOf(each))) : files;
}

/** "a", or else "a-2", "a-3" and so on. @param {(name: string) => boolean} isTaken */
export function numbered(stem, extension, isTaken) {
  for (let number = 1; ; number++) {
    const name = `${stem}${number > 1 ? `-${number}` : ""}${extension}`;
    if (!isTaken(name)) return name;
  }
}

/** A path for a lone file that overwrites no other. @param {Hashes} files */
export function freePath(path, digest, files) {
  const [, stem, extension] = path.match(/^(.*)(\.[^.]*)$/s);
  return numbered(stem, extension, (name) => (files[name] ?? digest) !== digest);
}

/**
 * What to put before the paths of a new model and its side files, to keep them apart.
 * @param {string} model @param {Hashes} dropped @param {Hashes} files
 */
export function freeFolder(model, dropped, files) {
  const taken = new Set(Object.keys(files).map((path) => folded(topOf(path))));
  const apart = Object.keys(dropped).map(topOf).every((top) => top && !taken.has(folded(top)));
  if (!taken.size || apart) return "";
  return numbered(stemOf(model), "/", (name) => taken.has(folded(name.slice(0, -1))));
}

/** The one of `paths` that a model was first dropped as. @param {string[]} paths */
export const earlierPath = (model, paths) => paths.find((path) => path === model) ??
  paths.find((path) => path === `${topOf(path)}/${model}`);

/**
 * The changes to `files` that put a dropped model in the place of another, with its side files
 * under every name by which the old ones were found.
 * @param {string} old @param {string} model @param {Hashes} dropped @param {Hashes} files
 * @returns {Hashes}
 */
export function replacements(old, model, dropped, files) {
  const [from, to] = [model, old].map(folderOf);
  const outer = old.endsWith(model) ? old.slice(0, -model.length) : "";
  const moved = renamed(dropped, (path) =>
    path.startsWith(from) ? to + path.slice(from.length) : outer + path);
  const sides = only(moved, (path) => !isModel(path));
  const aliases = Object.keys(filesBeside(old, files))
    .map((path) => [path, findPath(path, sides)])
    .filter(([path, match]) => match && (path.startsWith(to) || files[path] === files[match]));
  return {
    ...Object.fromEntries(aliases.map(([path, match]) => [path, sides[match]])),
    ...moved, [old]: dropped[model],
  };
}
