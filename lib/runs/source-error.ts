// Answers that have a success status, and yet say that something went wrong.
import { isJsonObject, isObject } from '../model/objects';
import { excerpt, problem, type Problem } from '../model/problems/problem';

/** An error comes in a short answer, so a long text is not parsed a second time. */
const LONGEST_PARSED = 64 * 1024;

const saysSomething = (said: unknown): boolean => (isObject(said) ? Object.keys(said).length > 0 : Boolean(said));

/** What a JSON answer has under `error`, `errors` or `fault`; or all of it, if its `ok` or `success` is false. */
export function errorIn(answer: unknown): Problem | undefined {
  if (!isJsonObject(answer)) return undefined;
  const fields = Object.entries(answer);
  const saysNo = fields.some(([name, value]) => /^(?:ok|success)$/i.test(name) && /^false$/i.test(String(value)));
  const [, said = saysNo ? answer : undefined] =
    fields.find(([name, value]) => /^(?:errors?|fault)$/i.test(name) && saysSomething(value)) ?? [];
  return said === undefined ? undefined : problem('target', 'source-error', { text: excerpt(JSON.stringify(said)) });
}

/** For a reply as HTTP Request passes it on. If it was to parse JSON and could not, it leaves the text as it is. */
export function errorInReply(payload: unknown, expectsJson: boolean): Problem | undefined {
  if (typeof payload !== 'string' && !Buffer.isBuffer(payload)) return errorIn(payload);
  if (expectsJson) return /^\s*[[{]/.test(String(payload)) ? problem('target', 'source-broken-json') : undefined;
  try {
    return payload.length > LONGEST_PARSED ? undefined : errorIn(JSON.parse(String(payload)));
  } catch {
    return undefined;
  }
}
