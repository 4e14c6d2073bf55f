// The one list of secret names. A header or a URL's query makes more of them secret than a record's fields do, since
// `key`, `code` and `session` are ordinary words in business data.

const ANYWHERE = /passw|passphrase|passcode|pwd|kennwort|secret(?!ar)|token(?!i[sz])|credential|jwt/i;
const KIND_OF_KEY =
  /(?:api|access|private|subscription|signing|functions?|hook|auth|session|encryption|security|consumer)[-_ ]?key/i;
const AT_THE_END = /^(?:pass|auth|cookie|set-cookie)$|[-_]pass$|authori[sz]ation$/i;
const IN_REQUESTS = /auth(?!or(?!i[sz]))|cookie|secret|session/i;
const ANY_KEY = /key$/i;
const BUSINESS_KEY =
  /(?:idempoten[ct][ey]?|business|partition|routing|event|message|correlation|dedup\w*|cache|sort|primary)[-_]?key$/i;
const IN_QUERIES = /^(?:code|sig|hmac)$|signature$/i;
const USER = /^(?:user(?:[-_]?(?:name|id))?|login|e?[-_]?mail|created)$/i;
const FACT = /(?:^|[-_])(?:count|type|length|policy|date|at|expiry|expiration|expires(?:[-_]in)?)$/i;
/** Every name that is secret in a record or a header has one of these. */
const STEM = /pass|pwd|kennwort|secret|token|key|credential|jwt|auth|cookie|session/i;
const STEMS = new RegExp(STEM, 'gi');

const MOST_CACHED = 2000;

/** Names repeat, and testing them is the slowest part of going through a record. */
function cached(test: (name: string) => boolean): (name: string) => boolean {
  const verdicts = new Map<string, boolean>();
  return (name) => {
    let verdict = verdicts.get(name);
    if (verdict !== undefined) return verdict;
    verdict = test(name);
    if (verdicts.size >= MOST_CACHED) verdicts.clear();
    if (name.length < 100) verdicts.set(name, verdict);
    return verdict;
  };
}

/** Whether values under this name are masked, wherever it stands. It leaves alone `author` and `passenger`. */
export const isSecretName = cached((name) => ANYWHERE.test(name) || KIND_OF_KEY.test(name) || AT_THE_END.test(name));

/** Such a value is masked where it stands beside or under a secret name. The same text elsewhere gives no secret away. */
export const isAboutSecret = cached((name) => {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, '_');
  return USER.test(words) || FACT.test(words);
});

/** Whether a request's header or parameter of this name lets its holder act as the sender. It is never stored. */
export const isCredential = cached((name) => isSecretName(name) || IN_REQUESTS.test(name));

/** Whether a header is masked. One that only may be a credential is stored all the same, since a flow may need it. */
export const isSecretHeader = cached((name) => isCredential(name) || (ANY_KEY.test(name) && !BUSINESS_KEY.test(name)));

/** The same for a parameter in a URL's query. */
export const isSecretParameter = (name: string): boolean => isSecretHeader(name) || IN_QUERIES.test(name);

/** Text that fails this one quick test has no name that is secret in a record or a header. Most text does. */
export const mayHoldSecretName = (text: string): boolean => STEM.test(text);

/** The first offset, from `start` on, that may lie in such a name. It is -1 if there is none. */
export function nextSecretStem(text: string, start: number): number {
  STEMS.lastIndex = start;
  return STEMS.exec(text)?.index ?? -1;
}
