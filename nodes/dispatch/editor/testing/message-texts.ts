// A test message, and the three texts in which it is typed and saved.
import { isJsonObject, tryParseJson } from '../../../../lib/model/objects';
import { payloadText } from '../../../editor/samples';
import { text, type DispatchNode, type TestMessage } from '../node';

export const PARTS = ['payload', 'headers', 'properties'] as const;
export type Part = (typeof PARTS)[number];
export type Texts = Record<Part, string>;

function readHeaders(lines: string): Record<string, string> {
  const json = tryParseJson(lines);
  if (isJsonObject(json))
    return Object.fromEntries(Object.entries(json).map(([name, value]) => [name, payloadText(value)]));
  const entries = lines.split('\n').filter((line) => line.trim());
  return Object.fromEntries(
    entries.map((line) => {
      const [, name, value = ''] = /^\s*([^\s:]+)\s*:(.*)$/.exec(line) ?? [];
      if (!name) throw new Error(text('test.badHeader', { line }));
      return [name.toLowerCase(), value.trim()];
    }),
  );
}

function readProperties(json: string): Record<string, unknown> {
  const properties = tryParseJson(json.trim() || '{}');
  if (!isJsonObject(properties)) throw new Error(text('test.badProperties'));
  return properties;
}

export const textsOf = ({ payload, headers = {}, msg = {} }: TestMessage): Texts => ({
  payload: payloadText(payload),
  headers: Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n'),
  properties: Object.keys(msg).length ? payloadText(msg) : '',
});

export const savedTextsOf = ({ testMessage, testHeaders, testProperties }: DispatchNode): Texts => ({
  payload: payloadText(testMessage ?? ''),
  headers: payloadText(testHeaders ?? ''),
  properties: payloadText(testProperties ?? ''),
});

/** It throws a sentence for the designer if the headers or properties cannot be read. */
export function messageIn(texts: Texts): TestMessage {
  const headers = readHeaders(texts.headers);
  const msg = readProperties(texts.properties);
  return {
    payload: texts.payload,
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(Object.keys(msg).length > 0 && { msg }),
  };
}
