// What is wrong with a connection's settings.
import { CHOICES, isBlank } from '../../../lib/model/config/node-settings';
import type { Validator } from '../../editor/red';
import { headerNameProblem } from '../../editor/sections/headers';
import { finding, type Finding } from '../../editor/validation/findings';
import { isFromEnvironment, isGiven, validator, validChoice, validNumber } from '../../editor/validation/validators';
import { text } from './node';

export function urlProblem(given: unknown): string | undefined {
  if (isBlank(given)) return text('url.missing');
  if (isFromEnvironment(given)) return undefined;
  const value = String(given).trim();
  if (value.includes('{{')) return text('url.placeholder');
  if (value.includes('${')) return text('url.variable');
  if (!/^https?:\/\//i.test(value)) return text('url.scheme');
  if (!URL.canParse(value) || /\s/.test(value)) return text('url.invalid', { value });
  const { username, password } = new URL(value);
  return username || password ? text('url.credentials') : undefined;
}

const VALIDATORS: Record<string, Validator<unknown>> = {
  auth: validChoice(CHOICES.auth, () => text('auth.label')),
  authHeader: validator(headerNameProblem),
  idempotencyHeader: validator(headerNameProblem),
  timeout: validNumber('notPositive', () => text('timeout.label')),
};

/** `valueOf` gives a setting as it is saved, or as it is being typed. */
export function findingsOf(
  valueOf: (name: string) => unknown,
  lacksAll: (names: ('user' | 'secret')[]) => boolean,
): Finding[] {
  const auth = valueOf('auth');
  // Some services take their key as the user's name, with no password.
  const isLacking = isGiven(auth) && auth !== 'none' && lacksAll(auth === 'basic' ? ['user', 'secret'] : ['secret']);
  return [
    ...finding('url', urlProblem(valueOf('url'))),
    ...Object.entries(VALIDATORS).flatMap(([name, validate]) => {
      const verdict = validate.call(undefined, valueOf(name), {});
      return finding(name, verdict !== true && String(verdict));
    }),
    ...finding('secret', isLacking && text('secret.missing')),
  ];
}
