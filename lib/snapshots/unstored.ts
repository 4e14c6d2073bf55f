// What a stored record no longer says of its message, so that a replay cannot judge it.
import { isTextOrBytes } from '../document/document';
import { plainKeys } from '../document/fields/accessor';
import { checkField, parseField } from '../document/fields/field-syntax';
import { readContentType } from '../document/formats/content-type';
import { FILE_SETTINGS } from '../model/config/file-settings';
import { SETTINGS, type SettingName } from '../model/config/node-settings';
import { canonical, isConduit, type ConfiguredNode } from '../model/config/snapshots';
import type { StoredRecord } from '../model/records/record';
import { isCredential } from '../model/records/secrets';
import { NEVER_STORED } from '../model/records/unstored-properties';

type Settings = Record<string, unknown>;

const STORED_OF_REQUEST = ['headers', 'params', 'query'];
/** They decide whether a message is taken in and answered at all, which a replay does not try. */
const ADMITTING: SettingName[] = [
  'mode',
  'deliveryId',
  'sender',
  'hmacHeader',
  'hmacAlgorithm',
  'tokenHeader',
  'tokenParameter',
  'soapPassword',
];
const FILE_NAMES = Object.keys(FILE_SETTINGS) as SettingName[];

/** Whether the field may find something in a live message that its record lacks. */
export function isUnstored(field: string): boolean {
  if (checkField(field)) return false;
  const syntax = parseField(field);
  if (syntax.form !== 'msg') return syntax.form === 'header' && isCredential(syntax.name);
  const [first, second, third] = syntax.steps.map((step) => plainKeys([step])?.[0]?.toString());
  if (first === 'payload') return false;
  if (first === 'headers') return isCredential(second ?? '');
  if (first === 'req') return !STORED_OF_REQUEST.includes(second ?? '') || isCredential(third ?? '');
  return first === undefined || NEVER_STORED.has(first);
}

function differs(name: string, one: Settings, other: Settings): boolean {
  const fallback = (SETTINGS.dispatch as Settings)[name];
  return canonical(one[name] || fallback) !== canonical(other[name] || fallback);
}

const cameAsJson = ({ headers }: StoredRecord): boolean => readContentType(headers['content-type']).claim === 'json';

export const changedAdmission = (active: Settings, draft: Settings): SettingName[] =>
  ADMITTING.filter((name) => differs(name, active, draft) && draft[name] !== SETTINGS.dispatch.sender);

/** The settings of the draft that need the message as it arrived. `then` are those under which it was stored. */
export function unjudgedSettings(record: StoredRecord, route: string, then: Settings, draft: Settings): SettingName[] {
  const isSplit = record.splitBy === route;
  const isUnread = !isSplit && isTextOrBytes(record.payload) && record.readAs !== 'json';
  const readsAlike =
    cameAsJson(record) && [then, draft].every(({ format }) => !format || format === 'auto' || format === 'json');
  return [
    ...(differs('format', then, draft) && !isUnread && !readsAlike ? (['format'] as const) : []),
    ...(isUnread || readsAlike ? [] : FILE_NAMES.filter((name) => differs(name, then, draft))),
    ...(differs('each', then, draft) && isSplit ? (['each'] as const) : []),
  ];
}

/** Whether a JSON request now meets the format XML. A node between HTTP In and the dispatch might convert it. */
export function isJsonForXml(record: StoredRecord, { surroundings }: ConfiguredNode, draft: Settings): boolean {
  if (draft.format !== 'xml' || !record.request || !cameAsJson(record) || isTextOrBytes(record.payload)) return false;
  const senders = (surroundings?.incoming ?? []).filter(({ from }) => !isConduit(from));
  return senders.length > 0 && senders.every(({ from }) => from.type === 'http in');
}
