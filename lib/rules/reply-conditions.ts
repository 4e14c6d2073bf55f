// How the conditions of reply rules are read: a status as people write it, and what may make a success of a failure.
import type { Subject } from '../document/fields/field';
import { respelt } from '../document/fields/field-advice';
import { textOf } from '../document/values/text';
import type { Condition } from '../model/config/rules';
import { isJsonObject } from '../model/objects';
import { unlessProblem } from '../model/problems/problem';
import { compileRules } from './rule-set';

const STATUS = 'msg:statusCode';
const SEPARATOR = /\s*[,;/|]+\s*(?:(?:or|oder)\s+)?|\s+(?:or|oder|and|und)\s+|(?<=[\dx*])\s+(?=\d)/i;

export const isOnStatus = ({ field }: Condition): boolean =>
  typeof field === 'string' && /^msg\s*:\s*statusCode$/.test(respelt(field) ?? field.trim().replace(/^msg/i, 'msg'));

const range = (from: number, to: number): string[] =>
  Array.from({ length: to - from + 1 }, (_, index) => String(from + index));

function statusesOf(part: string): string[] {
  const [, from, to] = /^([1-5]\d\d)-([1-5]\d\d)$/.exec(part) ?? [];
  if (from && to) return range(Number(from), Number(to));
  const start = /^([1-5]\d?)(?:x{1,2}|\*{1,2})$/i.exec(part)?.[1];
  if (start) return range(Number(start.padEnd(3, '0')), Number(start.padEnd(3, '9')));
  // Where no answer has come, HTTP Request gives the network's error code in place of a status.
  return /^[1-5]\d\d(?=$| [a-z][a-z ]+$)/i.exec(part) ?? /^E[A-Z_]{3,}$/.exec(part) ?? [];
}

/** Reads `404`, `404 Not Found`, `4xx`, `400-499` and lists of those. Undefined if any part is something else. */
export function statusesIn(value: unknown): string[] | undefined {
  const texts = [value].flat().map((each) => (textOf(each) ?? '').trim().replace(/\s*(?:[-–]|\.\.+)\s*/g, '-'));
  const parts = texts.flatMap((text) => text.split(SEPARATOR).filter(Boolean)).map(statusesOf);
  return parts.length > 0 && parts.every(({ length }) => length > 0) ? [...new Set(parts.flat())] : undefined;
}

/** All of the returned conditions must hold. */
function spelledOut(condition: Condition): Condition[] {
  if (!isJsonObject(condition) || !isOnStatus(condition)) return [condition];
  const { op, value } = condition;
  const statuses = ['eq', 'neq', 'in'].includes(op) ? statusesIn(value) : undefined;
  if (!statuses) return [{ ...condition, field: STATUS }];
  if (op === 'neq') return statuses.map((status) => ({ field: STATUS, op, value: status }));
  return [{ field: STATUS, op: 'in', value: statuses }];
}

/** Each condition keeps its place in its group. What is malformed is left for the compiler to refuse. */
export function withStatusesSpelledOut(when: Condition[][], respell = (field: string): string => field): Condition[][] {
  if (!Array.isArray(when) || !when.every(Array.isArray)) return when;
  return when.map((group: Condition[]) => {
    const spelled = group.map((each) =>
      spelledOut(isJsonObject(each) ? { ...each, field: respell(each.field) } : each),
    );
    return [...spelled.flatMap((each) => each.slice(0, 1)), ...spelled.flatMap((each) => each.slice(1))];
  });
}

/** Whether the conditions hold for a reply that has nothing but this status. */
export function holdsForBare(status: number, group: Condition[]): boolean {
  const bare: Subject = { document: { kind: 'other', value: undefined }, headers: {}, msg: { statusCode: status } };
  return Boolean(unlessProblem(() => compileRules([{ to: 'holds', when: [group] }]).match(bare).selected.length));
}

const asksPresence = ({ op }: Condition): boolean => op === 'exists' || op === 'notEmpty';

/** `= 500`, `5xx` and `>= 500` do. `!= 404`, `< 500` and `>= 200` only happen to include a failure. */
export const namesStatus = (group: Condition[]): boolean =>
  group.some((each) => isOnStatus(each) && (each.op === 'in' || (each.op !== 'neq' && !holdsForBare(200, [each]))));

/** A node's error has no status, so a condition on the error itself takes that place. */
export const namesError = (group: Condition[]): boolean =>
  group.some((each) => /^\s*msg\s*:\s*error\b/.test(each.field) && !holdsForBare(200, [each]));

/** An item of a batch has its status in a field of its own. */
export const namesItemStatus = (group: Condition[]): boolean =>
  namesStatus(
    group
      .filter((each) => !isOnStatus(each) && /\bstatus(?:Code)?\W*$/.test(each.field))
      .flatMap((each) => spelledOut({ ...each, field: STATUS })),
  );

/** `id exists`, `error is empty`, `errors.length = 0` and a content type name nothing that only a certain reply has. */
export const namesValue = (condition: Condition): boolean =>
  !asksPresence(condition) &&
  !/^\s*header\s*:\s*content-(?:type|length)/i.test(condition.field) &&
  !holdsForBare(200, [condition]) &&
  !(/\blength\W*$/.test(condition.field) && holdsForBare(0, [{ ...condition, field: STATUS }]));

/** `!= 404` and `>= 200` hold for a refusal too, though nobody has thought of one. */
export function tellsRefusalApart(group: Condition[]): boolean {
  const limitsStatus = (condition: Condition): boolean =>
    isOnStatus(condition) && !asksPresence(condition) && !['neq', 'gt', 'gte'].includes(condition.op);
  return group.some(limitsStatus) || namesStatus(group) || group.some(namesValue);
}
