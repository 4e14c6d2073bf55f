// Masks secrets in text that may quote a record: error messages, the target's replies, and the closest rule's values.
import type { Problem } from '../../model/problem';
import type { NearMiss } from '../../model/rules';
import type { Result } from '../../model/work';
import { MASK } from './masks';
import { isSecretName } from './names';
import { replaceInText } from './text';

/** A shorter secret would also match unrelated text. */
const SHORTEST = 4;
const MOST_SECRETS = 200;
/** The parameters in which a problem quotes what was found at its `field`. */
const QUOTES = new Set(['value', 'whole', 'first', 'second']);

const isSecretField = (field: unknown): boolean =>
  typeof field === 'string' && field.split(/[^\w-]+/).some((name) => name !== 'Credential' && isSecretName(name));

export class Censor {
  private readonly secrets: string[];

  /** `secrets` are those of the record. They are masked also where a target repeats them without their names. */
  constructor(secrets: string[] = []) {
    const searchable = secrets.filter(({ length }) => length >= SHORTEST).slice(0, MOST_SECRETS);
    this.secrets = searchable.sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    const unnamed = this.secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
    return replaceInText(unnamed, () => MASK);
  }

  problem({ params = {}, because = [], ...rest }: Problem, aboutSecret = false): Problem {
    const secret = aboutSecret || isSecretField(params.field);
    const shown = Object.entries(params).map(([name, value]): [string, string | number] => {
      const cutFromSecret = rest.code === 'unexpected-text' && this.beginsInSecret(String(value));
      if (cutFromSecret || (secret && QUOTES.has(name))) return [name, MASK];
      return [name, typeof value === 'string' && name !== 'field' ? this.text(value) : value];
    });
    return { ...rest, params: Object.fromEntries(shown), because: because.map((cause) => this.problem(cause, secret)) };
  }

  reply(reply: Result['reply']): NonNullable<Result['reply']> | null {
    return reply ? { ...reply, text: this.text(reply.text) } : null;
  }

  nearMiss({ condition, found, ...rest }: NearMiss): NearMiss {
    const secret = isSecretField(condition.field);
    return {
      ...rest,
      condition: secret && condition.value !== undefined ? { ...condition, value: MASK } : condition,
      found: found.map((hit) => ({ ...hit, value: secret ? MASK : this.text(hit.value) })),
    };
  }

  private beginsInSecret(text: string): boolean {
    return text.length >= SHORTEST && this.secrets.some((secret) => secret.includes(text.slice(0, SHORTEST)));
  }
}
