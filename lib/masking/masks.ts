// Each secret of a record gets a mask of its own. So an edit may reorder or drop whatever it likes, and each mask that
// is left still says which value it stands for.
import { isSecretName } from '../model/records/secrets';
import { isSecretIn, namesInside, type NameTest } from './fields';
import { KnownSecrets } from './text/repeats';
import { joined, replaceSpans } from './text/spans';
import { namedSpans, replaceInText } from './text/text';

export const MASK = '********';
const MASKS = /\*{8}(?:#\d+)?/g;

const MOST_REMEMBERED = 1000;

type Secret = string | number;
/** `isNamed`: it stands under a secret name. */
type Replace = (value: Secret, isNamed: boolean) => Secret;

function replaceIn(value: unknown, replace: Replace, secret: boolean, isSecret: NameTest = isSecretName): unknown {
  if (typeof value === 'string' || typeof value === 'number') return value === '' ? value : replace(value, secret);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => replaceIn(item, replace, secret));
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      replace(name, false),
      replaceIn(field, replace, secret || isSecretIn(value, name, isSecret), namesInside(name)),
    ]),
  );
}

/** The masks of one record. Values are text or plain JSON. */
export class Masks {
  private readonly masks = new Map<Secret, string>();
  /** What has been hidden where it had no secret name. */
  private readonly repeats = new Set<Secret>();
  private readonly sought: string[] = [];
  private known = new KnownSecrets([]);

  /** The secrets that have been hidden so far. */
  get secrets(): string[] {
    return [...this.masks.keys()].map(String);
  }

  /** From now on, these are hidden under any name. */
  seek(secrets: string[]): this {
    for (const secret of secrets) this.sought.push(secret);
    if (secrets.length > 0) this.known = new KnownSecrets(this.sought);
    return this;
  }

  /** `isSecret` tests the names at the value's top level. */
  hide<Value>(value: Value, isSecret?: NameTest): Value {
    // Names and many values come again in each item of a list.
    const shown = new Map<Secret, Secret>();
    const replace: Replace = (found, isNamed) => {
      if (isNamed) return this.maskOf(found);
      const hidden = shown.get(found) ?? this.hideWithin(found);
      if (shown.size < MOST_REMEMBERED) shown.set(found, hidden);
      return hidden;
    };
    return replaceIn(value, replace, false, isSecret) as Value;
  }

  /** Puts secrets back, but only where they would be hidden again. Other masks stay as they are. */
  restore<Value>(value: Value, fits: (secret: Secret) => boolean = () => true): Value {
    const secrets = new Map<Secret, Secret>();
    for (const [secret, mask] of this.masks) if (fits(secret)) secrets.set(mask, secret);
    const replace: Replace = (found, isNamed) => {
      if (typeof found === 'number') return found;
      const whole = secrets.get(found);
      if (whole !== undefined && (isNamed || this.repeats.has(whole))) return whole;
      return this.restoreRepeats(
        replaceInText(found, (mask) => String(secrets.get(mask) ?? mask)),
        secrets,
      );
    };
    return replaceIn(value, replace, false) as Value;
  }

  private hideWithin(value: Secret): Secret {
    const text = String(value);
    const repeats = joined(this.known.spansIn(text));
    if (typeof value === 'number') {
      if (repeats.length > 0) this.repeats.add(value);
      return repeats.length > 0 ? this.maskOf(value) : value;
    }
    const named = namedSpans(text);
    if (repeats.length === 0) return replaceSpans(text, named, (secret) => this.maskOf(secret));
    const namedAt = new Set(named.map(String));
    for (const span of repeats) if (!namedAt.has(String(span))) this.repeats.add(text.slice(...span));
    return replaceSpans(text, [...named, ...repeats], (secret) => this.maskOf(secret));
  }

  /** A short secret that an edit has made part of a word would no longer be found. */
  private restoreRepeats(text: string, secrets: Map<Secret, Secret>): string {
    if (this.repeats.size === 0) return text;
    return text.replace(MASKS, (mask, at: number) => {
      const secret = secrets.get(mask);
      if (secret === undefined || !this.repeats.has(secret)) return mask;
      const [before, after] = [text.slice(Math.max(0, at - 3), at), text.charAt(at + mask.length)];
      const end = before.length + String(secret).length;
      const spans = joined(this.known.spansIn(before + String(secret) + after));
      return spans.some(([from, to]) => from <= before.length && to >= end) ? String(secret) : mask;
    });
  }

  private maskOf(secret: Secret): string {
    const mask = this.masks.get(secret) ?? (this.masks.size === 0 ? MASK : `${MASK}#${this.masks.size + 1}`);
    this.masks.set(secret, mask);
    return mask;
  }
}
