// What the fields of a rule list hold in the message at hand. Each is read and converted once, however many rules ask.
import { keyOf, type EqualityKey } from '../document/equality';
import { compileField, hitsOf, type Field, type Subject } from '../document/field';
import { isMagnitude, readMagnitude, type Magnitude } from '../document/magnitude';
import { ProblemError, type Problem } from '../model/problem';

const NONE: readonly never[] = [];

export class Reading {
  isLoaded = false;
  located: readonly unknown[] = NONE;
  hits: readonly unknown[] = NONE;
  /** Why the field could not be read. */
  problem: Problem | undefined = undefined;

  /** Once magnitudes are read: the only hit's number, if it has just one meaning. NaN otherwise. */
  soleNumber = NaN;

  private exactKeys: readonly EqualityKey[] | undefined = undefined;
  private foldedKeys: readonly EqualityKey[] | undefined = undefined;
  private readMagnitudes: readonly (Magnitude | Problem | undefined)[] | undefined = undefined;
  // Most fields hold one plain value. These lists are used again for it, so that such a message allocates nothing.
  private readonly oneHit: unknown[] = [undefined];
  private readonly oneKey: EqualityKey[] = [undefined];

  constructor(readonly field: Field) {}

  load(subject: Subject): void {
    this.isLoaded = true;
    if (!this.field.access) return this.locate(subject);
    const value = this.field.access(subject);
    if (value === undefined) return;
    this.oneHit[0] = value;
    this.located = this.oneHit;
    this.hits = Array.isArray(value) ? value : this.oneHit;
  }

  private locate(subject: Subject): void {
    try {
      this.located = this.field.locate(subject);
      this.hits = hitsOf(this.located);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      this.problem = error.problem;
    }
  }

  release(): void {
    this.isLoaded = false;
    this.soleNumber = NaN;
    this.located = this.hits = NONE;
    this.problem = this.exactKeys = this.foldedKeys = this.readMagnitudes = undefined;
    this.oneHit[0] = this.oneKey[0] = undefined;
  }

  keys(ignoreCase: boolean): readonly EqualityKey[] {
    if (ignoreCase) return (this.foldedKeys ??= this.hits.map((hit) => keyOf(hit, true)));
    if (this.exactKeys) return this.exactKeys;
    if (this.hits.length !== 1) return (this.exactKeys = this.hits.map((hit) => keyOf(hit, false)));
    this.oneKey[0] = keyOf(this.hits[0], false);
    return (this.exactKeys = this.oneKey);
  }

  magnitudes(): readonly (Magnitude | Problem | undefined)[] {
    if (this.readMagnitudes) return this.readMagnitudes;
    const read = this.hits.map(readMagnitude);
    const sole = read.length === 1 ? read[0] : undefined;
    if (sole && isMagnitude(sole) && sole.kind === 'number' && sole.ifGrouped === undefined)
      this.soleNumber = sole.value;
    return (this.readMagnitudes = read);
  }
}

export class Readings {
  private readonly byText = new Map<string, Reading>();
  private readonly bySyntax = new Map<string, Reading>();
  private readonly loaded: Reading[] = [];

  /** Spellings of one field, such as `type` and `$.type`, share a reading. */
  of(text: string): Reading {
    let reading = this.byText.get(text);
    if (!reading) {
      const field = compileField(text);
      const syntax = JSON.stringify(field.syntax);
      reading = this.bySyntax.get(syntax) ?? new Reading(field);
      this.bySyntax.set(syntax, reading);
      this.byText.set(text, reading);
    }
    return reading;
  }

  read(reading: Reading, subject: Subject): Reading {
    if (!reading.isLoaded) {
      this.loaded.push(reading);
      reading.load(subject);
    }
    return reading;
  }

  /** Ends the message at hand. */
  release(): void {
    for (let reading = this.loaded.pop(); reading; reading = this.loaded.pop()) reading.release();
  }
}
