// What leaves a run is masked with the secrets of all its records, since a draft may send one under any name.
import { DISTINCTIVE } from '../masking/inheritance';
import { MASK } from '../masking/masks';
import { KnownSecrets } from '../masking/text/repeats';
import { joined, replaceSpans } from '../masking/text/spans';
import { excerpt } from '../model/problems/problem';
import type { Difference, RecordedCall, Recording } from '../model/work/recording';

const LONGEST_VALUE = 300;

export class RunSecrets {
  private readonly known: KnownSecrets;

  /** A flow that lacks its credentials sends `undefined` in their place. */
  constructor(secrets: string[]) {
    const isReal = (secret: string): boolean => !secret.includes(MASK) && !/\bundefined$|^\$\{\w+\}$/.test(secret);
    this.known = new KnownSecrets(secrets.filter((secret) => secret.length >= DISTINCTIVE && isReal(secret)));
  }

  text(text: string): string {
    return replaceSpans(text, joined(this.known.spansIn(text)), () => MASK);
  }

  /** Long values are shown from just before the place where they part. */
  difference<Given extends Difference>(difference: Given): Given {
    const [field, before, now] = [difference.field, difference.expected, difference.actual].map(
      (text) => text && this.text(text),
    );
    let same = 0;
    while (before?.[same] !== undefined && before[same] === now?.[same]) same++;
    const from = same > LONGEST_VALUE / 2 ? same - 40 : 0;
    const cut = (value: string | undefined): string | undefined =>
      value && (from > 0 ? '…' : '') + excerpt(value.slice(from).toWellFormed(), LONGEST_VALUE);
    return { ...difference, field, expected: cut(before), actual: cut(now) };
  }

  /** Masks what the flows have made. */
  recording(recording: Recording): Recording {
    const calls = recording.calls.map((call): RecordedCall => ({ ...call, request: this.inside(call.request) }));
    const endings = recording.endings.map((ending) => ({
      ...this.inside(ending),
      route: ending.route,
      outcome: ending.outcome,
    }));
    const waits = recording.waits.map((wait) => ({ ...wait, signal: this.inside(wait.signal) }));
    return { ...recording, calls, waits, endings, observed: this.observed(recording.observed) };
  }

  /** Their values are sealed, but a message may have a secret as a field's name. */
  observed(observed: Recording['observed']): Recording['observed'] {
    return observed?.map((each) => ({
      ...each,
      values: Object.fromEntries(Object.entries(each.values).map(([name, value]) => [this.text(name), value])),
    }));
  }

  private inside<Value>(value: Value): Value {
    if (typeof value === 'string' || typeof value === 'number') {
      const masked = this.text(String(value));
      return masked === String(value) ? value : (masked as Value);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.inside(item)) as Value;
    return Object.fromEntries(
      Object.entries(value).map(([name, field]) => [this.text(name), this.inside(field)]),
    ) as Value;
  }
}
