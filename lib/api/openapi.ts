import { downloadOf, type Call } from './call';
import { inputSchema, takesNumber } from './perform';
import { ID, TEXT, type Schema } from './schema';
import { ERROR } from './views/schemas';

const json = (schema: Schema): object => ({ 'application/json': { schema } });

function parametersOf(call: Call): object[] {
  const inPath = { name: 'id', in: 'path', required: true, schema: takesNumber(call) ? ID : TEXT };
  const inQuery = Object.entries(call.input ?? {}).map(([name, { description, ...schema }]) => ({
    name,
    in: 'query',
    description,
    schema,
    ...(schema.type === 'array' && { explode: false }),
  }));
  return [...(call.path.includes(':id') ? [inPath] : []), ...(call.method === 'GET' ? inQuery : [])];
}

function operationOf(call: Call): object {
  const { method, path, summary, access, input, required } = call;
  const download = downloadOf(call);
  const takesBody = method !== 'GET' && input;
  const words = path.replace(':id', 'by-id').replace(/(?:^|\W)(\w)/g, (_, letter: string) => letter.toUpperCase());
  return {
    operationId: method.toLowerCase() + words,
    summary,
    security: access.map((permissions) => (permissions.length > 0 ? { nodeRed: permissions } : {})),
    parameters: parametersOf(call),
    ...(takesBody && { requestBody: { required: required !== undefined, content: json(inputSchema(call)) } }),
    responses: {
      200: {
        description: 'Done',
        content: download ? { [download.type]: { schema: TEXT } } : json({ ...call.answer }),
      },
      default: { description: 'Refused', content: json(ERROR) },
    },
  };
}

/** Moves each schema that has a title into `schemas`, and leaves a reference in its place. */
function withReferences(value: unknown, schemas: Record<string, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withReferences(item, schemas));
  const copy = Object.fromEntries(Object.entries(value).map(([name, part]) => [name, withReferences(part, schemas)]));
  if (typeof copy.title !== 'string') return copy;
  schemas[copy.title] = copy;
  return { $ref: `#/components/schemas/${copy.title}` };
}

export function openApiOf(calls: readonly Call[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const call of calls) {
    (paths[`/${call.path.replace(':id', '{id}')}`] ??= {})[call.method.toLowerCase()] = operationOf(call);
  }
  const schemas = {};
  const nodeRed = { type: 'http', scheme: 'bearer', description: 'An access token of Node-RED, if `adminAuth` is set' };
  return {
    openapi: '3.1.0',
    info: { title: 'node-red-contrib-dispatch', version: '1' },
    servers: [{ url: '.' }],
    paths: withReferences(paths, schemas),
    components: { schemas, securitySchemes: { nodeRed } },
  };
}
