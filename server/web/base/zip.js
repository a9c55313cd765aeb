// Writes a ZIP archive, without compression: models and images are mostly compressed already.

const LOCAL_HEADER = 0x04034b50;
const CENTRAL_HEADER = 0x02014b50;
const END_RECORD = 0x06054b50;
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
