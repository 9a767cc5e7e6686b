// Reed-Solomon over GF(256) with the polynomial 0x11d and a Cauchy matrix, scaled so that row 0 is plain XOR.

export const MAX_DATA = 32;
export const MAX_PARITY = 8;

const EXP = new Uint8Array(510);
const LOG = new Uint8Array(256);
for (let power = 0, value = 1; power < 255; power++) {
  EXP[power] = EXP[power + 255] = value;
  LOG[value] = power;
  value = (value << 1) ^ (value & 128 ? 0x11d : 0);
}

const multiply = (a: number, b: number) => (a === 0 || b === 0 ? 0 : EXP[LOG[a] + LOG[b]]);
const divide = (a: number, b: number) => (a === 0 ? 0 : EXP[LOG[a] + 255 - LOG[b]]);
const coefficient = (row: number, member: number) => divide(128 + member, (128 + member) ^ row);

function addScaled(sum: Uint8Array, bytes: Uint8Array, factor: number): void {
  let done = 0;
  if (factor === 1 && sum.byteOffset % 4 === 0 && bytes.byteOffset % 4 === 0) {
    const count = bytes.length >>> 2;
    const sumWords = new Int32Array(sum.buffer, sum.byteOffset, count);
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, count);
    for (let i = 0; i < count; i++) sumWords[i] ^= words[i];
    done = count * 4;
  }
  if (done === bytes.length) return;
  const products = new Uint8Array(256);
  for (let value = 1; value < 256; value++) products[value] = multiply(value, factor);
  for (let i = done; i < bytes.length; i++) sum[i] ^= products[bytes[i]];
}

/** The parity rows of the members added so far. Shorter members count as ending in zeros. */
export class ParitySums {
  rows: Uint8Array[];

  constructor(rowCount: number, length = 0) {
    this.rows = Array.from({ length: rowCount }, () => new Uint8Array(length));
  }

  /** Makes room for a member of this length. */
  grow(length: number): void {
    this.rows = this.rows.map((row) => {
      if (row.length >= length) return row;
      const grown = new Uint8Array(length);
      grown.set(row);
      return grown;
    });
  }

  add(member: number, body: readonly Uint8Array[]): void {
    for (const [row, sum] of this.rows.entries()) {
      let at = 0;
      for (const piece of body) {
        addScaled(sum.subarray(at), piece, coefficient(row, member));
        at += piece.length;
      }
    }
  }

  /** Rebuilds `missing[0]`, given one stored row for each member that was not added. Spoils the sums. */
  rebuild(missing: number[], parity: { row: number; body: Uint8Array }[]): Uint8Array {
    const equations = parity.map(({ row, body }) => {
      addScaled(this.rows[row], body, 1);
      return { factors: missing.map((member) => coefficient(row, member)), sum: this.rows[row] };
    });
    // Every square part of a Cauchy matrix has an inverse, so no pivot is ever zero.
    for (let last = missing.length - 1; last > 0; last--) {
      const pivot = equations[last];
      for (const equation of equations.slice(0, last)) {
        const scale = divide(equation.factors[last], pivot.factors[last]);
        equation.factors = equation.factors.map((factor, i) => factor ^ multiply(scale, pivot.factors[i]));
        addScaled(equation.sum, pivot.sum, scale);
      }
    }
    const body = new Uint8Array(equations[0].sum.length);
    addScaled(body, equations[0].sum, divide(1, equations[0].factors[0]));
    return body;
  }
}
