// Rules as the panel holds them, which may be unfinished, in the terms of a sheet.
import { textOf } from '../document/values/text';
import { OPERATORS, type Condition } from '../model/config/rules';
import { isJsonObject } from '../model/objects';

export interface SavedRule {
  /** As it was given. */
  saved: Record<string, unknown>;
  /** From 1. */
  number: number;
  name: string;
  to: string;
  /** Undefined if it is malformed. */
  when: Condition[][] | undefined;
}

function conditionOf(saved: unknown): Condition | undefined {
  if (!isJsonObject(saved)) return undefined;
  const op = OPERATORS.find((known) => known === saved.op);
  const ignoreCase = saved.ignoreCase === true || saved.ignoreCase === 'true';
  return op && { field: textOf(saved.field)?.trim() ?? '', op, value: saved.value, ignoreCase };
}

function groupsOf(when: unknown): Condition[][] | undefined {
  if (!Array.isArray(when) || !when.every(Array.isArray)) return undefined;
  if (when.length === 1 && when[0]?.length === 0) return [];
  const groups = when.map((group) => group.map(conditionOf));
  const isWhole = (group: unknown[]): group is Condition[] => group.length > 0 && group.every(Boolean);
  return groups.every(isWhole) ? groups : undefined;
}

export const readSavedRules = (rules: Record<string, unknown>[]): SavedRule[] =>
  rules.map((saved, at) => ({
    saved,
    number: at + 1,
    name: textOf(saved.name) ?? '',
    to: textOf(saved.to) ?? '',
    when: groupsOf(saved.when ?? []),
  }));
