/** A number that a double cannot hold. `JSON.stringify` writes it as a number, with all its digits. */
export class LongNumber {
  constructor(readonly digits: string) {}

  /** Keeps code that copies objects from taking it apart. */
  get [Symbol.toStringTag](): string {
    return 'LongNumber';
  }

  /** Only `JSON.stringify` passes a key. The store does not, and gets a value that it reads back without rounding. */
  toJSON(key?: string): unknown {
    if (key !== undefined) return (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(this.digits);
    return this.digits.includes('.') ? this.digits : BigInt(this.digits);
  }

  toString(): string {
    return this.digits;
  }
}
