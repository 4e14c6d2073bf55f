// What is wrong with a connection's settings.
import { CHOICES, isBlank } from '../../../lib/model/config/node-settings';
import type { Validator } from '../../editor/red';
import { headerNameProblem, headerProblems } from '../../editor/sections/headers';
import { lacksSecret } from '../../editor/sections/secrets';
import { isFromEnvironment, isGiven, validator, validChoice, validNumber } from '../../editor/validation/validators';
import { text, type ConnectionNode } from './node';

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

export const needsSecret = (auth: unknown): boolean => isGiven(auth) && auth !== 'none';

export const validators: Record<string, Validator<ConnectionNode>> = {
  url: (value, _options) => urlProblem(value) ?? true,
  auth: validChoice(CHOICES.auth, () => text('auth.label')),
  authHeader: validator(headerNameProblem),
  idempotencyHeader: validator(headerNameProblem),
  timeout: validNumber('notPositive', () => text('timeout.label')),
  // It has no input, which the open form would mark by the saved secret instead of the one being typed.
  headers(value, _options) {
    return [...headerProblems(value), ...(needsSecret(this.auth) && lacksSecret(this) ? [text('secret.missing')] : [])];
  },
};
