// The contents of scenes' files, by SHA-256. The browser keeps its own copies, so that it can
// upload them again to a daemon that has restarted, evicted them, or taken over in a fleet.

import {sha256} from "../base/hash.js";
import {filesBeside, findPath} from "../scene/paths.js";
import {Refusal} from "./daemon.js";

const DATABASE = "tidepool";
const DATABASE_VERSION = 1;
const STORE = "files";
export const MAX_FILE_BYTES = 256 * 2 ** 20;
const MAX_ROUNDS = 40;
const KEPT_MS = 7 * 24 * 3600 * 1000;

/** @param {IDBRequest} request */
const settled = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @param {string} path */
export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

/** Every string in a scene, which takes in every path. @param {*} value @returns {string[]} */
export function stringsIn(value) {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

export class Files {
  /** @param {import("./daemon.js").Daemon} daemon @param {Object<string, string>} gallery */
  constructor(daemon, gallery) {
    this.daemon = daemon;
    this.gallery = gallery;
    this.uploads = new Map();
    const opening = indexedDB.open(DATABASE, DATABASE_VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    this.database = settled(opening);
  }

  /** @param {IDBTransactionMode} mode @returns {Promise<IDBObjectStore>} */
  async store(mode) {
    return (await this.database).transaction(STORE, mode).objectStore(STORE);
  }

  /** @param {string} key @returns {Promise<Blob|undefined>} */
  async recall(key) {
    return (await settled((await this.store("readonly")).get(key)))?.blob;
  }

  /** @param {string} key @param {Blob} blob */
  async keep(key, blob) {
    await settled((await this.store("readwrite")).put({blob, kept: Date.now()}, key));
    return blob;
  }

  /** Drops the copies that are old and not `needed`. @param {Set<string>} needed */
  async tidy(needed) {
    const store = await this.store("readwrite");
    const [keys, entries] = await Promise.all([store.getAllKeys(), store.getAll()].map(settled));
    keys.filter((key, i) => !needed.has(key) && entries[i].kept < Date.now() - KEPT_MS)
      .forEach((key) => store.delete(key));
  }

  /** Takes in a user's file. @param {File} file @returns {Promise<string>} its hash */
  async add(file) {
    if (file.size > MAX_FILE_BYTES) {
      throw new Refusal({detail: `${file.name} is over the limit of ${MAX_FILE_BYTES >> 20} MiB`});
    }
    // A copy, since a File can't be read once it has changed on disk.
    const digest = await this.hold(new Blob([await file.arrayBuffer()]));
    await this.offer(digest);
    return digest;
  }

  /** Keeps contents until a daemon asks for them. @param {Blob} blob @returns {Promise<string>} */
  async hold(blob) {
    const digest = await sha256(blob);
    await this.keep(digest, blob);
    return digest;
  }

  /** @param {string} digest @returns {Promise<Blob>} */
  async read(digest) {
    const kept = await this.recall(digest);
    if (kept) return kept;
    const path = Object.keys(this.gallery).find((name) => this.gallery[name] === digest);
    const address = path ? `v1/gallery/${encodePath(path)}` : `v1/assets/${encodePath(digest)}`;
    return this.keep(digest, new Blob([await this.daemon.call(address)]));
  }

  /** @param {string} digest */
  async upload(digest) {
    await this.daemon.call(`v1/assets/${digest}`, {method: "PUT", body: await this.read(digest)});
  }

  /** Uploads a file ahead of its first use, once. @param {string} digest */
  offer(digest) {
    if (!this.uploads.has(digest)) this.uploads.set(digest, this.upload(digest));
    return this.uploads.get(digest);
  }

  /** Uploads one file that the daemon asked for. @returns {Promise<boolean>} whether it could */
  async provide({path, sha256: wanted}, files) {
    const digest = wanted || files[findPath(path, filesBeside(path, files))] || this.gallery[path];
    if (!digest) return false;
    try {
      await this.upload(digest);
    } catch (error) {
      if (error.problem?.code === "not-found") return false;
      throw error;
    }
    if (!wanted) files[path] = digest;
    return true;
  }

  /**
   * Runs `send` until the daemon lacks nothing that it needs.
   * @template T @param {Object<string, string>} files gains the side files that were found
   * @param {() => Promise<T>} send
   * @param {Set<string>} [absent] gains the places that a frame can do without
   * @returns {Promise<T>}
   */
  async supply(files, send, absent = new Set()) {
    for (let round = 1; ; round++) {
      try {
        return await send();
      } catch (error) {
        const missing = error.problem?.missing;
        if (!missing || round === MAX_ROUNDS) throw error;
        const provided = await Promise.all(missing.map((file) => this.provide(file, files)));
        const unmet = missing.filter((_, i) => !provided[i]).map(({path}) => path);
        const lacking = unmet.filter((path) => !error.problem.optional?.includes(path));
        unmet.filter((path) => !lacking.includes(path)).forEach((path) => absent.add(path));
        if (lacking.length) {
          const detail = `the scene needs ${lacking.join(", ")}: drop ` +
            `${lacking.length > 1 ? "them" : "it"} on the page`;
          throw new Refusal({detail, lacking, pointer: error.problem.pointer});
        }
      }
    }
  }
}
