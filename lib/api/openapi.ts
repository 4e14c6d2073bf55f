// Describes the endpoints as an OpenAPI document.
import type { TSchema } from '@sinclair/typebox';
import { ID, TEXT } from '../model/api/json-schema';
import { ERROR } from '../model/api/views';
import { hasNumericId, type Endpoint } from './endpoint';

const json = (schema: TSchema): object => ({ 'application/json': { schema } });

function parametersOf(endpoint: Endpoint): object[] {
  const { path, query } = endpoint;
  const inPath = { name: 'id', in: 'path', required: true, schema: hasNumericId(endpoint) ? ID : TEXT };
  const inQuery = Object.entries(query?.properties ?? {}).map(([name, { description, ...schema }]) => ({
    name,
    in: 'query',
    description,
    schema,
    ...(schema.type === 'array' && { explode: false }),
  }));
  return [...(path.includes(':id') ? [inPath] : []), ...inQuery];
}

function operationOf(endpoint: Endpoint): object {
  const { method, path, summary, access, body, response } = endpoint;
  const words = path.replace(':id', 'by-id').replace(/(?:^|\W)(\w)/g, (_, letter: string) => letter.toUpperCase());
  return {
    operationId: method.toLowerCase() + words,
    summary,
    security: access.map((permissions) => (permissions.length > 0 ? { nodeRed: permissions } : {})),
    parameters: parametersOf(endpoint),
    ...(body && { requestBody: { required: body.required !== undefined, content: json(body) } }),
    responses: {
      200: {
        description: 'Done',
        content: 'json' in response ? json(response.json) : { [response.download.type]: { schema: TEXT } },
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

export function openApiOf(endpoints: readonly Endpoint[]): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    (paths[`/${endpoint.path.replace(':id', '{id}')}`] ??= {})[endpoint.method.toLowerCase()] = operationOf(endpoint);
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
