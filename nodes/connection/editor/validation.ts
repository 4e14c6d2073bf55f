// What is wrong with a connection's settings.
import { CHOICES, isBlank } from '../../../lib/model/config/node-settings';
import type { Validator } from '../../editor/red';
import { headerNameProblem, headerProblems } from '../../editor/sections/headers';
import { isFromEnvironment, validator, validChoice, validNumber } from '../../editor/validation/validators';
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
  if (username || password) return text('url.credentials');
  return /[?#]/.test(value) ? text('url.query') : undefined;
}

export const validators: Record<string, Validator<unknown>> = {
  url: (value, _options) => urlProblem(value) ?? true,
  auth: validChoice(CHOICES.auth, () => text('auth.label')),
  authHeader: validator(headerNameProblem),
  idempotencyHeader: validator(headerNameProblem),
  timeout: validNumber('notPositive', () => text('timeout.label')),
  headers: (value, _options) => headerProblems(value),
};
