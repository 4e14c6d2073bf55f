// Reads a record's business key, which may be made of several fields, and its version.
import { hash } from 'node:crypto';
import { compileField, type Field, type Subject } from '../document/fields/field';
import { similarField, visible } from '../document/fields/similar-field';
import { readIdentifier } from '../document/values/identifier';
import { readVersion, stampVersion } from '../document/values/version';
import { keyFields } from '../model/config/node-settings';
import { excerpt, problem, ProblemError, unlessProblem, type Problem } from '../model/problems/problem';
import { foldKey, KEY_SEPARATOR } from '../model/records/keys';
import { storable } from '../model/work/ids';

/** A value that could be taken for two, or for a quoted one, is quoted. Otherwise two records might share a key. */
const NEEDS_QUOTES = /(?:^| )\/(?: |$)|^"/;
/** An index entry in PostgreSQL holds about 2,700 bytes. */
const MAX_BYTES = 2000;

function hintFor(field: Field, subject: Subject): Problem[] | undefined {
  if (field.locate(subject).length > 0) return undefined;
  const similar = similarField(field, subject);
  return similar === undefined ? undefined : [problem('data', 'similar-field', { path: excerpt(visible(similar)) })];
}

function readPart(field: Field, subject: Subject, oneOfSeveral: boolean): string {
  const { value, placeholder } = readIdentifier(field, subject, oneOfSeveral);
  if (value !== undefined) return oneOfSeveral && NEEDS_QUOTES.test(value) ? JSON.stringify(value) : value;
  const params = { field: visible(field.text) };
  const because = placeholder
    ? [problem('data', 'key-is-placeholder', { value: excerpt(placeholder, 60) })]
    : hintFor(field, subject);
  throw new ProblemError(problem('data', 'missing-key', params, because));
}

export class BusinessKey {
  private readonly fields: Field[];
  private readonly version: Field | undefined;
  private readonly scope: string;

  /** Throws if the settings are invalid. */
  constructor({ key, version }: Record<string, unknown>) {
    this.fields = keyFields(key).map(compileField);
    [this.version] = keyFields(version).map(compileField);
    if (this.version && !this.isSet) throw new ProblemError(problem('flow', 'version-needs-key'));
    const syntax = JSON.stringify([...this.fields, this.version].map((field) => field?.syntax));
    this.scope = hash('sha256', syntax, 'base64url').slice(0, 6);
  }

  get isSet(): boolean {
    return this.fields.length > 0;
  }

  /** Returns it in the form in which keys are compared. Throws if the record has none. */
  read(subject: Subject): string {
    return foldKey(this.readAsWritten(subject));
  }

  readAsWritten(subject: Subject): string {
    const { fields } = this;
    const key = storable(fields.map((field) => readPart(field, subject, fields.length > 1)).join(KEY_SEPARATOR));
    if (fields.length === 1 || Buffer.byteLength(key) <= MAX_BYTES) return key;
    const field = fields.map(({ text }) => text).join(KEY_SEPARATOR);
    throw new ProblemError(problem('data', 'identifier-too-long', { field, limit: MAX_BYTES / 4 }));
  }

  /** Returns nothing where `readAsWritten` would throw. */
  find(subject: Subject): string | undefined {
    if (this.fields.some((field) => field.locate(subject).length === 0)) return undefined;
    return unlessProblem(() => this.readAsWritten(subject));
  }

  /** Throws if the route has a version field, and the record nothing there that can be compared. */
  readVersion(subject: Subject): string | undefined {
    if (!this.version) return undefined;
    try {
      return stampVersion(this.scope, storable(readVersion(this.version, subject)));
    } catch (error) {
      if (error instanceof ProblemError && error.code === 'missing-version') {
        throw new ProblemError({ ...error.problem, because: hintFor(this.version, subject) });
      }
      throw error;
    }
  }
}
