// SHA-256 (FIPS 180-4) and random names. A page on plain http, as a lab's daemon serves it, has
// neither crypto.subtle nor crypto.randomUUID.

const BLOCK = 64;
const CHUNK = BLOCK << 14;

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) {
  if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
}
const fraction = (root) => (root % 1) * 2 ** 32;
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const ROUNDS = Int32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));

const rotate = (x, bits) => (x >>> bits) | (x << (32 - bits));
const hex = (words) => [...new Uint32Array(words)]
  .map((word) => word.toString(16).padStart(8, "0")).join("");

/** @param {Int32Array} state @param {DataView} blocks */
function compress(state, blocks) {
  const w = new Int32Array(ROUNDS.length);
  for (let offset = 0; offset < blocks.byteLength; offset += BLOCK) {
    for (let i = 0; i < 16; i++) w[i] = blocks.getInt32(offset + 4 * i);
    for (let i = 16; i < w.length; i++) {
      const x = w[i - 15], y = w[i - 2];
      w[i] = w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) +
        w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < w.length; i++) {
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
        ROUNDS[i] + w[i];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      h = g;
      g = f;
      f = e;
      e = (d + first) | 0;
      d = c;
      c = b;
      b = a;
      a = (first + second) | 0;
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
  }
}

/** Reads in chunks, so that a large model doesn't freeze the page. @param {Blob} blob */
export async function sha256(blob) {
  const padding = new DataView(new ArrayBuffer(BLOCK + 8 - (blob.size + 8) % BLOCK));
  padding.setUint8(0, 0x80);
  padding.setBigUint64(padding.byteLength - 8, BigInt(blob.size * 8));
  const padded = new Blob([blob, padding]);
  const state = INITIAL.slice();
  for (let start = 0; start < padded.size; start += CHUNK) {
    compress(state, new DataView(await padded.slice(start, start + CHUNK).arrayBuffer()));
  }
  return hex(state);
}

/** @returns {string} */
export const randomName = () => hex(crypto.getRandomValues(new Uint32Array(2)));
