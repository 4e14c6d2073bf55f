// The text index has one entry for each block of consecutive ids, and for each kind of text that those rows have.
import type { TextIndexState } from '../tables';

export type Range = [low: number, high: number];

/** Stored blocks depend on the numbers and sizes, so a change needs a migration. */
export const TEXT_KINDS = {
  /** A case's cause, key and numbers. */
  causes: { number: 0, table: 'cases', size: 16 },
  /** A case's masked record and its search values. */
  records: { number: 1, table: 'cases', size: 16 },
  /** An operation's key and search terms. */
  keys: { number: 2, table: 'operations', size: 128 },
  /** They are apart from the keys, since they change. */
  reasons: { number: 3, table: 'operations', size: 128 },
} as const;

export type TextKind = keyof typeof TEXT_KINDS;
export const KINDS = Object.keys(TEXT_KINDS) as TextKind[];

/** A digest of the sources, from the build. */
declare const SOURCE_DIGEST: string;
/** Another release may word a cause or mask a record differently, so it cannot rely on what this one has indexed of cases. */
export const EDITION = SOURCE_DIGEST;
export const DEPEND_ON_EDITION: TextKind[] = ['causes', 'records'];

/** The block that has that row's text. */
export const blockOf = (kind: TextKind, id: number): number =>
  Math.floor(id / TEXT_KINDS[kind].size) * KINDS.length + TEXT_KINDS[kind].number;

export const kindOf = (block: number): TextKind => KINDS[block % KINDS.length] as TextKind;

export function idsOf(block: number): Range {
  const { size } = TEXT_KINDS[kindOf(block)];
  const low = Math.floor(block / KINDS.length) * size;
  return [low, low + size - 1];
}

/** The lowest id that indexing has not reached. */
export const reachedBy = (state: TextIndexState | undefined, kind: TextKind): number => state?.reached[kind] ?? 0;

export const isUsable = (state: TextIndexState | undefined, kind: TextKind): boolean =>
  state?.edition === EDITION || !DEPEND_ON_EDITION.includes(kind);
