// Checks fields and conditions as a deploy does, except for what only the environment can tell.
import { parseField } from '../document/fields/field-syntax';
import type { Condition } from '../model/config/rules';
import { ProblemError } from '../model/problems/problem';
import { compileList, type CompiledCondition } from '../rules/compile';

const isFromEnvironment = (value: unknown): boolean => typeof value === 'string' && /^\$(?:\{.+\}|\(.+\))$/.test(value);

/** Throws for a malformed field. */
export function checkHeading(field: string): void {
  if (!isFromEnvironment(field)) parseField(field);
}

/** Throws the condition's problem. Returns undefined if it has a `${NAME}`, whose meaning is not known yet. */
export function checkCondition(condition: Condition): CompiledCondition | undefined {
  if ([condition.field, condition.value].flat().some(isFromEnvironment)) return undefined;
  const { rules, errors } = compileList([{ to: 'any', when: [[condition]] }]);
  if (errors[0]) throw new ProblemError(errors[0].finding.problem);
  return rules[0]?.groups[0]?.[0];
}
