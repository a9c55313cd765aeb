// ZIP archives. They are written without compression: models and images mostly have their own.

const LOCAL_HEADER = 0x04034b50;
const CENTRAL_HEADER = 0x02014b50;
const END_RECORD = 0x06054b50;
const END_RECORD_BYTES = 22;
const VERSION = 20;
const MADE_ON_UNIX = 3 << 8;
const UTF8_NAMES = 1 << 11;
const FIRST_DATE = 0x21; // 1 January 1980, so that equal contents make equal archives
const FILE_MODE = 0o100644 << 16;

const CRC_TABLE = Int32Array.from({length: 256}, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});

/** @param {Uint8Array} bytes */
const crc32 = (bytes) =>
  ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1);

const u16 = (...values) => values.flatMap((value) => [value & 0xff, (value >>> 8) & 0xff]);
const u32 = (...values) => values.flatMap((value) => u16(value, value >>> 16));

/** @param {Array<[string, Blob]>} entries paths and contents @returns {Promise<Blob>} */
export async function zip(entries) {
  const parts = [];
  const directory = [];
  let offset = 0;
  for (const [path, blob] of entries) {
    const name = new TextEncoder().encode(path);
    const crc = crc32(new Uint8Array(await blob.arrayBuffer()));
    const shared = [...u16(VERSION, UTF8_NAMES, 0, 0, FIRST_DATE),
      ...u32(crc, blob.size, blob.size), ...u16(name.length, 0)];
    const header = new Uint8Array([...u32(LOCAL_HEADER), ...shared, ...name]);
    directory.push(...u32(CENTRAL_HEADER), ...u16(MADE_ON_UNIX | VERSION), ...shared,
      ...u16(0, 0, 0), ...u32(FILE_MODE, offset), ...name);
    parts.push(header, blob);
    offset += header.length + blob.size;
  }
  const end = [...u32(END_RECORD), ...u16(0, 0, entries.length, entries.length),
    ...u32(directory.length, offset), ...u16(0)];
  return new Blob([...parts, new Uint8Array(directory), new Uint8Array(end)],
    {type: "application/zip"});
}

/**
 * Lists an archive's files. Throws a RangeError if it is damaged.
 * @param {Blob} archive @returns {Promise<Array<{path: string, size: number, read: Function}>>}
 */
export async function unzip(archive) {
  const view = new DataView(await archive.arrayBuffer());
  const short = (offset) => view.getUint16(offset, true);
  const long = (offset) => view.getUint32(offset, true);
  let end = view.byteLength - END_RECORD_BYTES;
  while (long(end) !== END_RECORD) end--;
  let next = long(end + 16);
  return Array.from({length: short(end + 10)}, () => {
    const entry = next;
    next += 46 + short(entry + 28) + short(entry + 30) + short(entry + 32);
    const header = long(entry + 42);
    const start = header + 30 + short(header + 26) + short(header + 28);
    const stored = archive.slice(start, start + long(entry + 20));
    const inflate = () =>
      new Response(stored.stream().pipeThrough(new DecompressionStream("deflate-raw"))).blob();
    return {
      path: new TextDecoder().decode(new DataView(view.buffer, entry + 46, short(entry + 28))),
      size: long(entry + 24),
      read: async () => short(entry + 10) ? inflate() : stored,
    };
  });
}
