// WS-Security's UsernameToken, and what of a SOAP header must not be stored.
import { hash } from 'node:crypto';
import type { XmlElement } from '../../document/formats/xml-tree';
import { problem, type Problem } from '../../model/problems/problem';
import { isAboutSecret, isSecretName } from '../../model/records/secrets';
import type { SenderRequest } from '../sender';
import { anyEqual, timeProblem, TOLERANCE } from '../signature';
import { elementsAt } from '../xml';
import { attributeOf, headerBlock } from './envelope';

const textAt = (parent: XmlElement | undefined, ...path: string[]): string => elementsAt(parent, path)[0]?.text ?? '';
/** WS-Security's times are in UTC, also where they do not say so. */
const secondsOf = (time: string): number => Date.parse(/(?:Z|[+-]\d\d:\d\d)$/i.test(time) ? time : `${time}Z`) / 1000;

function tokenOf(request: SenderRequest): {
  user: string;
  password?: string;
  isDigest: boolean;
  nonce: string;
  created: string;
} {
  const [token] = elementsAt(headerBlock(request, 'Security'), ['UsernameToken']);
  const [password] = elementsAt(token, ['Password']);
  return {
    user: textAt(token, 'Username'),
    password: password?.text,
    isDigest: Boolean(password && attributeOf(password, 'Type')?.endsWith('PasswordDigest')),
    nonce: textAt(token, 'Nonce'),
    created: textAt(token, 'Created'),
  };
}

/** By password digest, oldest first: the request that it has come with. It outlasts a deploy, and holds for all nodes. */
const used = new Map<string, { request: string; until: number }>();

/** A digest does not cover the body, so it counts only for its first request. A sender may repeat that one. */
function reuseProblem(digest: string, { bytes }: SenderRequest): Problem | undefined {
  const now = Date.now();
  for (const [each, { until }] of used) {
    if (until >= now) break;
    used.delete(each);
  }
  const request = hash('sha256', bytes, 'base64');
  if (!used.has(digest)) used.set(digest, { request, until: now + 2 * TOLERANCE * 1000 });
  return used.get(digest)?.request === request ? undefined : problem('data', 'nonce-reused');
}

/** A secret is `user:password`, or a password that holds for any user. */
export function passwordProblem(request: SenderRequest, secrets: string[]): Problem | undefined {
  const { user, password, isDigest, nonce, created } = tokenOf(request);
  const passwords = secrets.map((secret) => (secret.startsWith(`${user}:`) ? secret.slice(user.length + 1) : secret));
  const digestOf = (text: string): string =>
    hash('sha1', Buffer.concat([Buffer.from(nonce, 'base64'), Buffer.from(created + text)]), 'base64');
  if (password === undefined || !anyEqual([password], isDigest ? passwords.map(digestOf) : passwords))
    return problem('data', 'password-wrong');
  const expires = secondsOf(textAt(headerBlock(request, 'Security'), 'Timestamp', 'Expires'));
  const expired = expires < Date.now() / 1000 ? timeProblem(String(expires)) : undefined;
  if (expired || !isDigest) return expired;
  // A time that has been moved into the nonce gives the same digest, which would then never expire.
  if (!nonce || !created) return problem('data', 'nonce-missing');
  return timeProblem(String(secondsOf(created))) ?? reuseProblem(password, request);
}

/** Stands in for a delivery id, so that a repeat of the very request is a duplicate, on any instance. */
export function nonceIdOf(request: SenderRequest): string | undefined {
  const { isDigest, nonce, created } = tokenOf(request);
  const bytes = Buffer.concat([Buffer.from(nonce, 'base64'), Buffer.from(created)]);
  return isDigest ? `nonce:${hash('sha256', bytes).slice(0, 32)}` : undefined;
}

const SECURITY = /<((?:[\w.-]+:)?Security)(?:\s[^<>]*)?(?<!\/)>[^]*?(?:<\/\1\s*>|$)/g;
/** Each try has these anew, which would make a repeat look like another message. */
const OF_ONE_TRY =
  /<((?:[\w.-]+:)?(?:Nonce|Created|Timestamp|Signature))(?:\s[^<>]*)?(?<!\/)>[^]*?(?:<\/\1\s*>|$)|\s(?:[\w.-]+:)?Id="[^"<]*"/g;
const BODY = /<(?:[\w.-]+:)?Body[\s/>]/;
const VALUE = /(<((?:[\w.-]+:)?([\w.-]+))(?:\s[^<>]*)?(?<!\/)>)[^<]*(?:<!\[CDATA\[[^]{0,4096}?\]\]>[^<]*)?(<\/\2\s*>)/g;
const ATTRIBUTE = /(?<=\s)((?!xmlns)(?:[\w.-]+:)?([\w.-]+)\s*=\s*)(?:"[^"<]*"|'[^'<]*')/g;

const isCredential = (name: string): boolean =>
  (isSecretName(name) || /sessionid$/i.test(name)) && !isAboutSecret(name);

/** In the body, a password or a session may be what the message is about. */
export function withoutSecret(text: string): string {
  const body = BODY.exec(text)?.index ?? text.length;
  const header = text
    .slice(0, body)
    .replace(SECURITY, (security) => (body < text.length ? security.replace(OF_ONE_TRY, '') : security))
    .replace(VALUE, (whole, start: string, _tag, name: string, end: string) =>
      isCredential(name) ? start + end : whole,
    )
    .replace(ATTRIBUTE, (whole, start: string, name: string) => (isCredential(name) ? `${start}""` : whole));
  return header + text.slice(body);
}
