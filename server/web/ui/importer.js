// Files that are dropped on the page or picked: scenes, models with their side files, and looks.

import {byId} from "../base/dom.js";
import {parseScene} from "../base/json-text.js";
import {isObject, withValue} from "../base/pointer.js";
import {add, distance, tidy} from "../base/vector.js";
import {unzip} from "../base/zip.js";
import {MAX_FILE_BYTES, stringsIn} from "../net/files.js";
import {workOf} from "../scene/editor.js";
import {addItem, labelOf, poseOn} from "../scene/items.js";
import {
  baseName, earlierPath, findPath, freeFolder, freePath, kindOfFile, renamed, replacements, stemOf,
} from "../scene/paths.js";
import {withFile} from "../scene/sources.js";
import {LOOKS, ownMaterial, wearerAt} from "./looks.js";
import {pointOf} from "./viewport.js";

/** @typedef {{path: string, file: File}} Dropped */
/** @typedef {import("../scene/paths.js").Hashes} Hashes */
/**
 * Where files are to go: a field and the kind of file that it takes, or a point of the picture.
 * @typedef {{pointer?: string, kind?: string, point?: number[], gesture?: symbol}} Aim
 */

const MAX_FILES = 500;
const KIND_NAMES = {
  image: "an image", model: "a model", shader: "a .glsl shader", material: "a .gdshader",
  effect: "an .effect file", panorama: "an .hdr panorama",
};

const pathsOf = (hashes, kind) => Object.keys(hashes).filter((path) => kindOfFile(path) === kind);
const called = (start) => new Promise((resolve, reject) => start(resolve, reject));

/** @param {FileSystemEntry} entry @returns {Promise<Dropped[]>} the file, or all in the folder */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return [{path, file: await called(entry.file.bind(entry))}];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await called(reader.readEntries.bind(reader))).length;) {
    found.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
  return found;
}

/** @param {DataTransfer} transfer @returns {Promise<Dropped[]>} */
async function filesOf(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  return (await Promise.all(items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : {path: file.name, file};
  }))).flat();
}

/** @param {Dropped} dropped @returns {Promise<Dropped[]>} an archive's files, or else itself */
async function unpacked({path, file}) {
  if (!/\.zip$/i.test(path)) return [{path, file}];
  const damaged = () => Promise.reject(new Error(`${path} can't be unpacked. Drop its files.`));
  const entries = (await unzip(file).catch(damaged))
    .filter((entry) => kindOfFile(entry.path) && !baseName(entry.path).startsWith("."));
  if (entries.reduce((sum, {size}) => sum + size, 0) > MAX_FILE_BYTES) {
    throw new Error(`${path} unpacks to over ${MAX_FILE_BYTES >> 20} MiB. Drop its files.`);
  }
  // Each archive gets a folder, since many hold the same names, such as scene.gltf.
  return Promise.all(entries.map(async (entry) => ({
    path: `${stemOf(path)}/${entry.path}`,
    file: new File([await entry.read().catch(damaged)], entry.path),
  })));
}

/** @param {Dropped} dropped @returns {Promise<object>} */
async function readScene({path, file}) {
  try {
    const text = new TextDecoder("utf-8", {fatal: true}).decode(await file.arrayBuffer());
    return parseScene(text).scene;
  } catch (error) {
    if (!error.problem) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
    throw new Error(`${path}, line ${error.problem.line}: ${error.message}`);
  }
}

export class Importer {
  /** @param {{editor, frames, picker, files, session, schema, notices, problems}} app */
  constructor(app) {
    this.app = app;
    const input = byId("file-input");
    input.onchange = () => {
      const picked = [...input.files].map((file) => ({path: file.name, file}));
      const {aim} = this;
      input.value = "";
      this.aim = undefined;
      app.notices.guard(() => this.take(picked, aim));
    };
    const showVeil = (shown) => (byId("drop-veil").hidden = !shown);
    // Without both, a drop just as the element under it changes would open the file in a new tab.
    document.ondragenter = document.ondragover = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      showVeil(true);
    };
    document.ondragleave = (event) => event.relatedTarget || showVeil(false);
    document.ondrop = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      showVeil(false);
      const aim = {point: pointOf(event)};
      app.notices.guard(async () => this.take(await filesOf(event.dataTransfer), aim));
    };
  }

  /** Opens the file picker. @param {Aim} [aim] */
  browse(aim) {
    this.aim = aim;
    byId("file-input").click();
  }

  /** @param {Dropped[]} dropped @param {Aim} [target] */
  async take(dropped, target) {
    const {files, notices} = this.app;
    const aim = {...target, gesture: Symbol("import")};
    const usable = (await Promise.all(dropped.map(unpacked))).flat()
      .filter(({path}) => kindOfFile(path));
    if (!usable.length) {
      throw new Error(`${dropped[0]?.path ?? "That folder"} is not a model (GLB, glTF, OBJ, ` +
        "FBX), a texture (PNG, JPEG, WebP, TGA, BMP), a scene (JSON), or a .gdshader, " +
        ".effect, .hdr or .cube file.");
    }
    if (usable.length > MAX_FILES) throw new Error(`Drop at most ${MAX_FILES} files at once.`);
    const hashes = {};
    notices.say(`Loading ${usable.length > 1 ? `${usable.length} files` : usable[0].path}…`);
    for (const {path, file} of usable) {
      if (kindOfFile(path) !== "scene") hashes[path] = await files.add(file);
    }
    const texts = aim.pointer ? [] : usable.filter(({path}) => kindOfFile(path) === "scene");
    const {found, fault} = await this.findScene(texts, hashes);
    if (found) this.openScene(found, hashes);
    else if (aim.pointer) this.fill(aim, hashes);
    else await this.place(hashes, aim);
    // It may be the scene that was meant.
    if (fault) notices.warn(`passed over ${fault.message}`);
  }

  /**
   * Models come with JSON of other kinds, such as a shop's metadata. A scene is mostly made of a
   * scene's fields, and if it comes with models, it uses some of what it came with.
   * @param {Dropped[]} texts @param {Hashes} hashes
   * @returns {Promise<{found?: {path: string, scene: object}, fault?: Error}>}
   */
  async findScene(texts, hashes) {
    const {schema} = this.app;
    const fields = schema.fieldsOf(schema.root);
    const alone = !Object.keys(hashes).length;
    const isScene = (scene) => {
      const given = fields.filter(({name}) => name in scene);
      if (given.length * 2 < Object.keys(scene).length) return false;
      const parts = given.filter(({kind}) => kind === "list" || kind === "group")
        .map(({name}) => scene[name]);
      if (!pathsOf(hashes, "model").length) return alone || parts.flat().some(isObject);
      return stringsIn(parts).some((path) => kindOfFile(path) && findPath(path, hashes));
    };
    const faults = [];
    for (const text of texts) {
      const scene = await readScene(text).catch((error) => void faults.push(error));
      if (scene && isScene(scene)) return {found: {path: text.path, scene}};
    }
    if (alone && texts.length) throw faults[0] ?? new Error(`${texts[0].path} is not a scene.`);
    return {fault: faults[0]};
  }

  /** @param {{path: string, scene: object}} found @param {Hashes} hashes the files beside it */
  openScene({path, scene}, hashes) {
    const {session, notices} = this.app;
    const home = path.slice(0, -baseName(path).length);
    const named = stringsIn(scene).filter(kindOfFile)
      .map((name) => [name, hashes[findPath(home + name, hashes)]]).filter(([, digest]) => digest);
    const files = {...scene.assets, ...hashes, ...Object.fromEntries(named)};
    const work = workOf(stemOf(path), {...scene, assets: undefined}, files);
    session.open({work, edited: true}, true);
    notices.say(`Opened ${baseName(path)}.`);
  }

  /** @param {Hashes} files @param {symbol} gesture */
  addFiles(files, gesture) {
    const {editor} = this.app;
    editor.commit({...editor.work, files: {...editor.work.files, ...files}}, gesture);
  }

  /**
   * Adds a texture or a shader for a field. It overwrites no file but the one that the field has.
   * @param {string} path @param {string} digest @param {Aim} aim @returns {string} its own path
   */
  addLoneFile(path, digest, {pointer, gesture}) {
    const {editor} = this.app;
    const own = pointer && editor.get(pointer) === path ? path :
      freePath(path, digest, editor.work.files);
    this.addFiles({[own]: digest}, gesture);
    return own;
  }

  /** Adds what came with a shader or an effect. @param {string[][]} files paths and hashes */
  addSideFiles(files, gesture) {
    for (const [path, digest] of files) this.addLoneFile(path, digest, {gesture});
  }

  /**
   * Adds models with their side files. One that the scene lacks, or that is dropped again after
   * another export, takes the old one's place.
   * @param {Hashes} hashes @param {symbol} gesture
   * @returns {Array<{path: string, isNew: boolean}>} each model
   */
  addModels(hashes, gesture) {
    const {editor, problems} = this.app;
    const {files} = editor.work;
    const inUse = stringsIn(editor.scene).filter((path) => Object.hasOwn(files, path));
    const lacking = problems.current?.lacking ?? [];
    const models = pathsOf(hashes, "model").map((model) => ({model, old:
      earlierPath(model, inUse) ?? lacking.find((path) => findPath(path, hashes) === model)}));
    const fresh = models.find(({old}) => !old);
    const folder = fresh && freeFolder(fresh.model, hashes, files);
    const changes = models.filter(({old}) => old)
      .map(({model, old}) => replacements(old, model, hashes, files));
    if (fresh) changes.push(renamed(hashes, (path) => folder + path));
    this.addFiles(Object.assign({}, ...changes), gesture);
    return models.map(({model, old}) => ({path: old ?? folder + model, isNew: !old}));
  }

  /** The files that the last frame was refused for, or was drawn without. @returns {string[]} */
  wanted() {
    const {editor, frames, problems} = this.app;
    return [...problems.current?.lacking ?? [], ...frames.absentFrom(editor.work.files)];
  }

  /**
   * The paths that files without a model stand for: those that the scene lacks, or else a buffer,
   * a material library or a shader that it has.
   * @param {Hashes} hashes @returns {Hashes}
   */
  matchLooseFiles(hashes) {
    const {files} = this.app.editor.work;
    const matching = (paths, path) => paths.filter((each) => findPath(each, hashes) === path);
    return Object.fromEntries(Object.entries(hashes).flatMap(([path, digest]) => {
      const [lacking] = matching(this.wanted(), path);
      if (lacking) return [[lacking, digest]];
      if (kindOfFile(path) === "image") return [];
      const olds = matching(Object.keys(files), path);
      if (new Set(olds.map((old) => files[old])).size > 1) {
        throw new Error(`Several files are called ${baseName(path)}. Drop it with its model.`);
      }
      return (olds.length ? olds : [path]).map((each) => [each, digest]);
    }));
  }

  /** Deals with files that were picked for no field. @param {Hashes} hashes @param {Aim} aim */
  async place(hashes, aim) {
    const {notices} = this.app;
    const loaded = `Loaded ${Object.keys(hashes).map(baseName).join(", ")}.`;
    if (pathsOf(hashes, "model").length) {
      const added = this.addModels(hashes, aim.gesture).filter(({isNew}) => isNew);
      if (added.length) await this.placeModels(added.map(({path}) => path), hashes, aim);
      else notices.say(loaded);
      return;
    }
    const matched = this.matchLooseFiles(hashes);
    const asked = this.wanted().some((path) => Object.hasOwn(matched, path));
    const [image] = asked ? [] : pathsOf(hashes, "image");
    const kind = Object.keys(LOOKS).find((each) => pathsOf(hashes, each).length);
    const {files} = this.app.editor.work;
    if (Object.keys(matched).length) this.addFiles(matched, aim.gesture);
    if (kind && !asked) await this.applyLook(kind, hashes, files, aim);
    else if (image) await this.applyTexture(image, hashes[image], aim);
    else notices.say(loaded);
  }

  /**
   * Puts a file to use, unless it is a newer save of one that the scene uses already.
   * @param {string} kind a key of LOOKS @param {Hashes} hashes
   * @param {Hashes} before the work's files before the drop @param {Aim} aim
   */
  async applyLook(kind, hashes, before, aim) {
    const {editor, notices} = this.app;
    const [dropped, ...others] = pathsOf(hashes, kind);
    const {files} = editor.work;
    const known = Object.keys(files).filter((path) => findPath(path, hashes) === dropped);
    const inUse = stringsIn(editor.scene).find((path) => known.includes(path));
    const isNewer = Object.keys(before).some((path) => before[path] !== files[path]);
    this.addSideFiles(pathsOf(hashes, "image").map((path) => [path, hashes[path]]), aim.gesture);
    const done = inUse && (isNewer || kind === "effect") ? `Updated ${baseName(dropped)}.` :
      await LOOKS[kind](this.app, inUse ?? known[0], aim);
    const spare = ` The inspector's menus now have ${others.map(baseName).join(", ")} too.`;
    notices.say(others.length ? done + spare : done);
  }

  /** Puts a file into the field that it was picked for. @param {Aim} aim @param {Hashes} hashes */
  fill(aim, hashes) {
    const {pointer, kind, gesture} = aim;
    const [picked] = pathsOf(hashes, kind);
    if (!picked) throw new Error(`This field takes ${KIND_NAMES[kind]}.`);
    const {editor, notices} = this.app;
    const path = kind === "model" ? this.addModels(hashes, gesture)[0].path :
      this.addLoneFile(picked, hashes[picked], aim);
    if (["shader", "material", "effect"].includes(kind)) {
      this.addSideFiles(Object.entries(hashes).filter(([each]) => each !== picked), gesture);
    }
    // A uniform may have the name of a field that has rivals.
    const isField = this.app.schema.fieldAt(pointer)?.kind === "path";
    const scene = isField ? withFile(editor.scene, pointer, path, editor.get(pointer)) :
      withValue(editor.scene, pointer, path);
    editor.commit({...editor.work, scene}, gesture);
    notices.say(`Loaded ${baseName(path)}.`);
  }

  /** Stands models side by side. @param {string[]} models @param {Hashes} hashes the drop */
  async placeModels(models, hashes, {point, gesture}) {
    const {editor, frames, picker, notices} = this.app;
    const spot = await picker.spot(point);
    const news = [];
    const read = new Set();
    let edge;
    for (const model of models) {
      const {selection: extent, assets = hashes} = await picker.measure({model}).catch((error) => {
        // One that only lacks a side file is added as it is, and the banner asks for the file.
        if (!error.problem?.lacking) throw error;
        return {};
      });
      const {camera} = frames;
      let pose = {position: spot.position.map(tidy)};
      if (extent && camera) {
        pose = poseOn(spot, extent, camera.heightAt(camera.depthOf(spot.position)));
        const radius =
          distance(extent.min.with(1, 0), extent.max.with(1, 0)) * (pose.scale ?? 1) / 2;
        const aside = edge === undefined ? 0 : edge + radius;
        pose.position = add(pose.position, camera.right, aside).map(tidy);
        edge = aside + radius;
      }
      addItem(editor, "/objects", {name: stemOf(model), model, ...pose}, gesture);
      Object.values(assets).forEach((digest) => read.add(digest));
      news.push(`Added ${baseName(model)}${pose.scale ? `, scaled by ${pose.scale} to fit` : ""}.`);
    }
    const unread = ["image", ...Object.keys(LOOKS)].flatMap((kind) => pathsOf(hashes, kind))
      .filter((path) => !read.has(hashes[path])).map(baseName);
    if (unread.length) news.push(`No model uses ${unread.join(", ")}: drop it alone to apply it.`);
    notices.say(news.join(" "));
  }

  /** Textures what it was dropped on, or else the selection, or else a new box. @param {Aim} aim */
  async applyTexture(path, digest, {point, gesture}) {
    const {editor, notices} = this.app;
    const {pointer, position} = await wearerAt(this.app, point);
    const texture =
      this.addLoneFile(path, digest, {pointer: pointer && `${pointer}/material/texture`, gesture});
    if (!pointer) {
      addItem(editor, "/objects", {name: stemOf(texture), position, material: {texture}}, gesture);
      notices.say(`Put ${baseName(texture)} on a new box.`);
      return;
    }
    // The old colour would tint the texture, and a pattern would rule it out.
    const {color, pattern, ...kept} = ownMaterial(editor, pointer);
    editor.set(`${pointer}/material`, {...kept, texture}, gesture);
    editor.select(pointer);
    notices.say(`Put ${baseName(texture)} on ${labelOf(editor.get(pointer), pointer, "object")}.`);
  }
}
