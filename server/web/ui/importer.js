// Files that are dropped on the page or picked: scenes, models with their side files, and textures.

import {byId} from "../base/dom.js";
import {parseScene} from "../base/json-text.js";
import {isObject, keysOf, lastKeyOf, parentOf} from "../base/pointer.js";
import {add, tidy} from "../base/vector.js";
import {unzip} from "../base/zip.js";
import {MAX_FILE_BYTES, baseName, findFile, stringsIn} from "../net/files.js";
import {workOf} from "../scene/editor.js";
import {addItem, isItem, labelOf, poseOn} from "../scene/items.js";
import {pointOf} from "./viewport.js";

/** @typedef {{path: string, file: File}} Dropped */
/**
 * Where files are to go: a field and the kind of file that it takes, or a point of the picture.
 * @typedef {{pointer?: string, kind?: string, point?: number[], gesture?: symbol}} Aim
 */

const KINDS = {
  model: /\.(glb|gltf|obj|fbx)$/i,
  image: /\.(png|jpe?g)$/i,
  scene: /\.json$/i,
  shader: /\.(glsl|frag)$/i,
  side: /\.(bin|mtl)$/i,
};
const MAX_FILES = 500;
/** The field that each of these takes the place of. */
const RIVALS = {file: "source", model: "shape", texture: "pattern"};

/** @param {string} path @returns {string|undefined} a key of KINDS */
export const kindOfFile = (path) => Object.keys(KINDS).find((kind) => KINDS[kind].test(path));

const stemOf = (path) => baseName(path).replace(/\.[^.]*$/, "");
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

export class Importer {
  /** @param {{editor, frames, picker, files, session, notices, problems}} app */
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
    const {editor, files, notices, problems} = this.app;
    const aim = {...target, gesture: Symbol("import")};
    const usable = (await Promise.all(dropped.map(unpacked))).flat()
      .filter(({path}) => kindOfFile(path));
    if (!usable.length) {
      throw new Error(`${dropped[0]?.path ?? "That folder"} is not a model (GLB, glTF, OBJ, ` +
        "FBX), a texture (PNG, JPEG) or a scene (JSON).");
    }
    if (usable.length > MAX_FILES) throw new Error(`Drop at most ${MAX_FILES} files at once.`);
    const ofKind = (kind) => usable.filter(({path}) => kindOfFile(path) === kind);
    const hashes = {};
    notices.say(`Loading ${usable.length > 1 ? `${usable.length} files` : usable[0].path}…`);
    for (const {path, file} of usable) {
      if (kindOfFile(path) !== "scene") hashes[path] = await files.add(file);
    }
    if (!aim.pointer && ofKind("scene").length) {
      await this.openScene(ofKind("scene")[0], hashes);
      return;
    }
    const lacking = problems.current?.lacking ?? [];
    const known = Object.keys(editor.work.files);
    const fresh = (kind) => ofKind(kind).map(({path}) => path).filter((path) =>
      !lacking.some((name) => baseName(name).toLowerCase() === baseName(path).toLowerCase()));
    const inUse = stringsIn(editor.scene);
    // A model that is dropped again, after another export, takes the place of the old one.
    const models = fresh("model").filter((path) => !(known.includes(path) && inUse.includes(path)));
    editor.commit({...editor.work, files: {...editor.work.files, ...hashes}}, aim.gesture);
    if (aim.pointer) {
      this.fill(aim, ofKind(aim.kind)[0]?.path);
    } else if (models.length) {
      for (const model of models) await this.placeModel(model, aim);
    } else if (fresh("image").length && !ofKind("model").length) {
      await this.applyTexture(fresh("image")[0], aim);
    } else {
      notices.say(`Loaded ${Object.keys(hashes).map(baseName).join(", ")}.`);
    }
  }

  /** @param {Dropped} dropped @param {Object<string, string>} hashes the files that came with it */
  async openScene({path, file}, hashes) {
    let scene;
    try {
      const text = new TextDecoder("utf-8", {fatal: true}).decode(await file.arrayBuffer());
      ({scene} = parseScene(text));
    } catch (error) {
      if (!error.problem) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
      throw new Error(`${path}, line ${error.problem.line}: ${error.message}`);
    }
    const named = stringsIn(scene).filter(kindOfFile).map((name) => [name, findFile(name, hashes)]);
    const files = {...hashes, ...Object.fromEntries(named.filter(([, digest]) => digest))};
    this.app.session.open({work: workOf(stemOf(path), {...scene, assets: undefined},
      {...scene.assets, ...files}), edited: true});
    this.app.notices.say(`Opened ${baseName(path)}.`);
  }

  /** Puts a file into the field that it was picked for. @param {Aim} aim @param {string} [path] */
  fill({pointer, kind, gesture}, path) {
    if (!path) throw new Error(`This field takes ${kind === "image" ? "an" : "a"} ${kind}.`);
    const {editor, notices} = this.app;
    const rival = RIVALS[lastKeyOf(pointer)];
    if (rival) editor.set(`${parentOf(pointer)}/${rival}`, undefined, gesture);
    editor.set(pointer, path, gesture);
    notices.say(`Loaded ${baseName(path)}.`);
  }

  /** @param {string} model @param {Aim} aim */
  async placeModel(model, {point, gesture}) {
    const {editor, frames, picker, notices} = this.app;
    const spot = await picker.spot(point);
    const extent = await picker.measure({model}).catch((error) => {
      // One that only lacks a side file is added as it is, and the banner asks for the file.
      if (!error.problem?.lacking) throw error;
    });
    const {camera} = frames;
    const pose = extent && camera ?
      poseOn(spot, extent, camera.heightAt(camera.depthOf(spot.position))) :
      {position: spot.position.map(tidy)};
    addItem(editor, "/objects", {name: stemOf(model), model, ...pose}, gesture);
    notices.say(`Added ${baseName(model)}${pose.scale ? `, scaled by ${pose.scale} to fit` : ""}.`);
  }

  /** Textures what it was dropped on, or else the selection, or else a new box. @param {Aim} aim */
  async applyTexture(texture, {point, gesture}) {
    const {editor, picker, notices} = this.app;
    const spot = await picker.spot(point);
    const pointer = [point && spot.pointer, editor.selection]
      .find((each) => each && isItem(each) && keysOf(each)[0] === "objects");
    if (!pointer) {
      const position = add(spot.position, spot.normal, 0.5).map(tidy);
      addItem(editor, "/objects", {name: stemOf(texture), position, material: {texture}}, gesture);
      notices.say(`Put ${baseName(texture)} on a new box.`);
      return;
    }
    // The old colour would tint the texture, and a pattern would rule it out.
    const old = editor.get(`${pointer}/material`);
    const {color, pattern, ...kept} = isObject(old) ? old : {};
    editor.set(`${pointer}/material`, {...kept, texture}, gesture);
    editor.select(pointer);
    notices.say(`Put ${baseName(texture)} on ${labelOf(editor.get(pointer), pointer, "object")}.`);
  }
}
