// Checks a call's input against its schema, and makes the call.
import { MAX_DEPTH, tooDeep } from '../document/limits';
import { problem, ProblemError } from '../model/problem';
import { compileSchema } from '../rules/schema';
import type { Call, Context } from './call';
import type { Schema } from './schema';

export const inputSchema = ({ input = {}, required = [] }: Call): Schema => ({
  type: 'object',
  properties: input,
  required,
  additionalProperties: false,
});

export const takesNumber = ({ path }: Call): boolean => !path.startsWith('routes/');

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw tooDeep();
  for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

/** A query has only text. What its schema wants as a number or a list is read as one, and blanks count as not given. */
function fromQuery(given: unknown, { type }: Schema = {}): unknown {
  if (type === 'array') {
    const items = [given].flat().flatMap((item) => (typeof item === 'string' ? item.split(',') : item));
    const words = items.map((item) => (typeof item === 'string' ? item.trim().toLowerCase() : item)).filter(Boolean);
    return words.length > 0 ? words : undefined;
  }
  if (typeof given !== 'string') return given;
  const text = given.trim().normalize();
  return type === 'integer' && /^\d+$/.test(text) ? Number(text) : text || undefined;
}

function readQuery({ input }: Call, query: object): object {
  const entries = Object.entries(query).map(([name, given]) => [name, fromQuery(given, input?.[name])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as object;
}

function readId(call: Call, id: string): string | number {
  if (!takesNumber(call)) return id;
  if (/^\d{1,15}$/.test(id)) return Number(id);
  throw new ProblemError(problem('data', 'id-not-found', { id }));
}

/** Whether the caller may make the call has been decided before. Rejects with a ProblemError. */
export async function perform(call: Call, id: string | undefined, given: object, context: Context): Promise<unknown> {
  checkDepth(given, 0);
  const input = call.method === 'GET' ? readQuery(call, given) : given;
  const misfit = compileSchema(inputSchema(call))(input);
  if (misfit) throw new ProblemError(problem('data', 'bad-request', {}, misfit.because ?? [misfit]));
  return await call.handle({ ...input, ...(id !== undefined && { id: readId(call, id) }) } as never, context);
}
