import type { Field } from '../document/field';
import { problem, type Problem } from '../model/problem';
import { asCase, caseCause, identifier, subjectOf, type Item, type Judgement } from './intake';

/** A flawed record keeps its key, so that its case can be found by it and later records of the key wait behind it. */
export function judgeForRoute(keyField: Field | undefined, item: Item, flaw?: Problem): Judgement {
  if (!keyField) return flaw ? asCase(flaw) : { status: 'queued' };
  let key: string | undefined;
  try {
    key = identifier(keyField, subjectOf(item));
  } catch (error) {
    return asCase(caseCause(error));
  }
  if (key === undefined) return asCase(flaw ?? problem('data', 'missing-key', { field: keyField.text }));
  return flaw ? { key, ...asCase(flaw) } : { key, status: 'queued' };
}
