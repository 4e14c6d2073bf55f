// Keeps the secrets that people type into a URL or a header out of snapshots and drafts.
import { isJsonObject } from '../objects';
import { isSecretHeader, isSecretParameter } from '../records/secrets';

type Settings = Record<string, unknown>;

export const HIDDEN = '********';

const URLS = ['url', 'tokenUrl', 'authorizeUrl', 'probe', 'path', 'check'];
/** It only says where the value comes from. */
const REFERENCE = /^\s*(?:(?:bearer|basic|token) +)?(?:\$\{[^{}]+\}|\$\([^()]+\)|\{\{[^{}]+\}\})?\s*$/i;
const SIGN_IN = /^\s*(?:bearer|basic) +\S/i;
const USER = /^(\s*(?:\w+:\/\/)?)[^/?#\s]+@/;
const PARAMETER = /([?&;])([^=&?#;]+)=([^&#]*)/g;
/** A webhook's URL has its secret in the path: a long run of hexadecimal digits, or of digits and letters in both cases. */
const OPAQUE_SEGMENT =
  /(?<=[^/]\/)(?:[\da-f]{32,}|(?=[\w:-]*\d)(?=[\w:-]*[a-z])(?=[\w:-]*[A-Z])(?=[\w:-]*[a-zA-Z\d]{16})[\w:-]{20,})(?=$|[/?#])/g;

function hiddenInUrl(url: string): string {
  const isSecret = (name: string, value: string): boolean => isSecretParameter(name) && !REFERENCE.test(value);
  return url
    .replace(USER, `$1${HIDDEN}@`)
    .replace(OPAQUE_SEGMENT, HIDDEN)
    .replace(PARAMETER, (all, mark: string, name: string, value: string) =>
      isSecret(name, value) ? `${mark}${name}=${HIDDEN}` : all,
    );
}

const nameOf = (header: unknown): string =>
  isJsonObject(header) ? String(header.name).trim().replace(/:$/, '').toLowerCase() : '';

function hiddenInHeader(header: unknown): unknown {
  if (!isJsonObject(header) || !['string', 'number'].includes(typeof header.value)) return header;
  const value = String(header.value);
  const isSecret = (isSecretHeader(nameOf(header)) || SIGN_IN.test(value)) && !REFERENCE.test(value);
  return isSecret ? { ...header, value: HIDDEN } : header;
}

/** The settings of a call or a connection, with a mask for each secret. Changing only a secret changes nothing in them. */
export function withoutSecrets(settings: Settings): Settings {
  const hidden = { ...settings, headers: [settings.headers ?? []].flat().map(hiddenInHeader) } as Settings;
  for (const name of URLS) if (typeof settings[name] === 'string') hidden[name] = hiddenInUrl(settings[name]);
  return hidden;
}

function filledUrl(saved: string, present: unknown): string {
  if (typeof present !== 'string') return saved;
  if (hiddenInUrl(present) === saved) return present;
  // A secret goes back only to the host that has it now.
  if (URL.parse(saved)?.host !== URL.parse(present)?.host) return saved;
  const values = new Map([...present.matchAll(PARAMETER)].map(([, , name, value]) => [name, value]));
  return saved.replace(PARAMETER, (all, mark: string, name: string, value: string) =>
    value === HIDDEN && values.has(name) ? `${mark}${name}=${values.get(name)}` : all,
  );
}

/** Saved settings, with the secrets that the node has now. A mask stays where it has none. */
export function withSecretsOf(present: object | undefined, saved: Settings): Settings {
  const now = (present ?? {}) as Settings;
  const filled = { ...saved };
  for (const name of URLS) {
    if (typeof saved[name] === 'string' && saved[name].includes(HIDDEN))
      filled[name] = filledUrl(saved[name], now[name]);
  }
  if (!Array.isArray(saved.headers)) return filled;
  filled.headers = saved.headers.map((header: unknown) => {
    const isHidden = isJsonObject(header) && header.value === HIDDEN;
    return (isHidden && [now.headers].flat().find((each) => nameOf(each) === nameOf(header))) || header;
  });
  return filled;
}

export const lacksSecret = (settings: Settings): boolean =>
  [...URLS, 'headers'].some((name) => JSON.stringify(settings[name] ?? '').includes(HIDDEN));
