// Which fields of an object are secret, and whether a rule's field reads a secret.
import { isSecretHeader, isSecretName, isSecretParameter } from '../model/records/secrets';

export type NameTest = (name: string) => boolean;

/** The test for the names inside a field. Headers are headers also in a message's properties or a payload. */
export const namesInside = (name: string): NameTest => (name === 'headers' ? isSecretHeader : isSecretName);

const isSecretLabel = (label: unknown): boolean => typeof label === 'string' && isSecretName(label);

/** `{name: 'password', value: …}` counts as a value under a secret name. */
export function isSecretIn(fields: object, name: string, isSecret: NameTest): boolean {
  if (name.length !== 'value'.length || name.toLowerCase() !== 'value') return isSecret(name);
  const { name: label, Name, key, Key } = fields as Record<string, unknown>;
  return [label, Name, key, Key].some(isSecretLabel);
}

/** Takes the field of a rule, a key or a schema, such as `$.login.password` or `header:x-api-key`. */
export function isSecretField(field: unknown): boolean {
  if (typeof field !== 'string') return false;
  const header = /^\s*headers?\s*:\s*(.*)/i.exec(field)?.[1];
  if (header !== undefined) return isSecretHeader(header.trim());
  const inMessage = /^\s*msg\s*:/i.test(field);
  return field.split(/[^\w-]+/).some((name, index, names) => {
    const parent = names[index - 1] ?? '';
    if (inMessage && (name === 'cookies' || name === 'rawHeaders')) return true;
    if (inMessage && (parent === 'query' || parent === 'params')) return isSecretParameter(name);
    // cXML's Credential names a party, and keeps its secret in an element of its own.
    return name !== 'Credential' && namesInside(parent)(name);
  });
}
