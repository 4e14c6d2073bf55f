// What is wrong with a node's JSON Schema. Only the server can compile one, so its answer follows later.
import { typesWith } from '../../../lib/model/config/node-types';
import { isJsonObject, tryParseJson } from '../../../lib/model/objects';
import { callApi } from '../api';
import { nodesOfType } from '../canvas/wiring';
import { RED } from '../red';
import { payloadText } from '../samples';
import { formText } from '../texts';
import { refreshMarkers } from './markers';
import { isGiven } from './validators';

/** By the schema's text. Undefined while the server is being asked, and for a valid schema. */
const errors = new Map<string, string | undefined>();
let onAnswer: (() => void) | undefined;

function ask(schema: string): void {
  errors.set(schema, undefined);
  callApi('rules/check', { schema }).then(
    ({ schemaError }) => {
      if (!schemaError) return;
      errors.set(schema, schemaError);
      refreshMarkers(nodesOfType(...typesWith('kind')));
      onAnswer?.();
    },
    // The schema is not to blame for a server that is away. The next validation asks again.
    () => errors.delete(schema),
  );
}

export function schemaProblem(schema: unknown): string | undefined {
  if (!isGiven(schema)) return undefined;
  const value = typeof schema === 'string' ? tryParseJson(schema) : schema;
  if (!isJsonObject(value) && typeof value !== 'boolean') return formText('notSchema');
  const text = payloadText(schema);
  if (!errors.has(text) && RED.user.hasPermission('flows.write')) ask(text);
  return errors.get(text);
}

/** For the open form, of which there is one at a time. */
export function onSchemaChecked(listener: () => void): void {
  onAnswer = listener;
}
