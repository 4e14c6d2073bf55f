// A record that is made of another keeps that one's secrets with it, since it may hold them under any name.
import { types } from 'node:util';
import { MAX_DEPTH } from '../document/limits';
import { isObject } from '../model/objects';
import type { StoredRecord } from '../model/records/record';
import { secretsOfRecord } from './collect';
import { KnownSecrets, SHORTEST } from './text/repeats';

/** A shorter secret may equal another value by chance, so a record's views mask its repeats only where it is inherited. */
export const DISTINCTIVE = 6;
/** Up to this many characters of secrets are kept whether or not the new record has them: a target may still repeat one. */
const MOST_KEPT = 1024;

/** The secrets that the record's views mask wherever they stand. */
export const secretsToHide = (record: StoredRecord): string[] => [
  ...(record.secrets ?? []),
  ...secretsOfRecord(record).filter(({ length }) => length >= DISTINCTIVE),
];

function* textsIn(value: unknown, depth = 0): Generator<string> {
  if (typeof value === 'string') yield value;
  else if (typeof value === 'number' || typeof value === 'bigint') yield String(value);
  else if (types.isUint8Array(value)) yield Buffer.from(value).toString();
  else if (isObject(value) && depth <= MAX_DEPTH + 1) {
    const inner = types.isMap(value) || types.isSet(value) ? [...value] : Object.entries(value).flat();
    for (const each of inner) yield* textsIn(each, depth + 1);
  }
}

export class Inheritance {
  private readonly kept: string[];
  private readonly sought: KnownSecrets;

  /** `unstored` are secrets that nothing stores, such as a request's credentials. Only a record that has one keeps it. */
  constructor(stored: string[], unstored: string[] = []) {
    const distinct = [...new Set(stored)].filter(({ length }) => length >= SHORTEST);
    const areFew = distinct.reduce((sum, { length }) => sum + length, 0) <= MOST_KEPT;
    this.kept = areFew ? distinct : [];
    this.sought = new KnownSecrets(areFew ? unstored : [...distinct, ...unstored]);
  }

  /** Returns the record with its `secrets`. */
  passTo(given: StoredRecord): StoredRecord {
    if (this.kept.length === 0 && this.sought.isEmpty) return given;
    const { secrets: _replaced, ...record } = given;
    const inherited = new Set(this.kept);
    for (const text of this.sought.isEmpty ? [] : textsIn([record.payload, record.properties]))
      for (const { secret } of this.sought.repeatsIn(text)) inherited.add(secret);
    for (const own of inherited.size > 0 ? secretsToHide(record) : []) inherited.delete(own);
    return inherited.size > 0 ? { ...record, secrets: [...inherited] } : record;
  }
}
