// Validates a request against its endpoint's schema, and calls the handler.
import type { TObject, TSchema } from '@sinclair/typebox';
import { MAX_DEPTH, tooDeep } from '../document/limits';
import { shape } from '../model/api/json-schema';
import { problem, ProblemError } from '../model/problems/problem';
import { compileSchema } from '../rules/schema/schema';
import type { Context } from './context';
import { hasNumericId, type Endpoint } from './endpoint';
import { checkVisible, within } from './teams';

const NO_INPUT = shape({});

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw tooDeep();
  for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

/** Converts a query parameter's text to the number, flag or list that its schema asks for. A blank counts as not given. */
function fromQuery(given: unknown, schema: TSchema | undefined): unknown {
  const type: unknown = schema?.type;
  if (type === 'array') {
    const items = [given].flat().flatMap((item) => (typeof item === 'string' ? item.split(',') : item));
    const words = items.map((item) => (typeof item === 'string' ? item.trim().toLowerCase() : item)).filter(Boolean);
    return words.length > 0 ? words : undefined;
  }
  if (typeof given !== 'string') return given;
  const text = given.trim().normalize();
  if (type === 'boolean' && /^(?:true|false)$/.test(text)) return text === 'true';
  return type === 'integer' && /^\d+$/.test(text) ? Number(text) : text || undefined;
}

function readQuery({ properties }: TObject, query: object): object {
  const entries = Object.entries(query).map(([name, given]) => [name, fromQuery(given, properties[name])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as object;
}

function readId(endpoint: Endpoint, id: string): string | number {
  if (!hasNumericId(endpoint)) return id;
  if (/^\d{1,15}$/.test(id)) return Number(id);
  throw new ProblemError(problem('data', 'id-not-found', { id }));
}

/**
 * `given` is the query of a GET, or the body of any other request. That the caller has the endpoint's access
 * somewhere is not checked here. The handler sees only the routes on which they have it.
 * Rejects with a ProblemError.
 */
export async function perform(
  endpoint: Endpoint,
  id: string | undefined,
  given: object,
  context: Context,
): Promise<unknown> {
  checkDepth(given, 0);
  const isGet = endpoint.method === 'GET';
  const schema = (isGet ? endpoint.query : endpoint.body) ?? NO_INPUT;
  const input = isGet ? readQuery(schema, given) : given;
  const invalid = compileSchema(schema)(input);
  if (invalid) throw new ProblemError(problem('data', 'bad-request', {}, invalid.because ?? [invalid]));
  const params = id === undefined ? {} : { id: readId(endpoint, id) };
  const confined = await within(context, endpoint.access);
  if (params.id !== undefined) await checkVisible(endpoint, params.id, confined);
  return await endpoint.handle({ params, query: isGet ? input : {}, body: isGet ? {} : input }, confined);
}
