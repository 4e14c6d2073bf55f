// A record's version: the time or number by which its sender says which of a key's records is the newer.
import { DAY } from '../../model/durations';
import { problem, ProblemError, type Problem } from '../../model/problems/problem';
import { hitsOf, type Field, type Subject } from '../fields/field';
import { dateIn, isComparable, isInOrder, readComparable, type Comparable } from './comparison';
import { isRounded } from './decimal';
import { textOf } from './text';

/** Returns the version as it was written. Throws if the record has none that can be compared. */
export function readVersion(field: Field, subject: Subject): string {
  const hits = hitsOf(field.locate(subject));
  const [hit] = hits;
  if (isRounded(hit))
    throw new ProblemError(problem('data', 'rounded-number', { field: field.text, value: String(hit) }));
  const isSingle = hits.every((each) => textOf(each) === textOf(hit));
  const read = isSingle ? readComparable(hit) : problem('data', 'not-a-single-value');
  if (!read) throw new ProblemError(problem('data', 'missing-version', { field: field.text }));
  if (!isComparable(read)) throw new ProblemError(problem('data', 'unreadable-version', { field: field.text }, [read]));
  return (textOf(hit) ?? '').trim();
}

/** Versions are comparable only within one `scope`, which stands for the fields of the key and the version. */
export const stampVersion = (scope: string, version: string): string => `${scope}\n${version}`;

const DOTTED = /^(\d{1,3})\.(\d+)$/;

/** Times of different precision that lie close together, or 1.10 and 1.9, which count one way as decimals and another as releases. */
function isAmbiguous(a: Comparable, b: Comparable): boolean {
  if (a.kind === 'date' || b.kind === 'date') {
    const [x, y] = [dateIn(a), dateIn(b)];
    if (!x || !y) return true;
    const differInForm =
      (x.time === undefined) !== (y.time === undefined) || (x.offset === undefined) !== (y.offset === undefined);
    return differInForm && Math.abs(x.day - y.day) <= DAY;
  }
  const [[, whole, minor], [, otherWhole, otherMinor]] = [
    DOTTED.exec(a.text ?? '') ?? [],
    DOTTED.exec(b.text ?? '') ?? [],
  ];
  if (whole === undefined || whole !== otherWhole) return false;
  return Math.sign(Number(minor) - Number(otherMinor)) !== Math.sign(a.value - b.value);
}

/** Negative if `a` is the older. Zero also if one is missing, or was read under other settings. */
export function compareVersions(a: string | null, b: string | null): number | Problem {
  if (a === null || b === null || a === b) return 0;
  const [[scope, value], [otherScope, other]] = [a, b].map((each) => each.split(/\n([^]*)/)) as [string[], string[]];
  const [own, theirs] = [readComparable(value), readComparable(other)];
  if (scope !== otherScope || !own || !theirs || !isComparable(own) || !isComparable(theirs)) return 0;
  const incomparable = problem('data', 'version-incomparable', { value: value ?? '', other: other ?? '' });
  if (isAmbiguous(own, theirs)) return incomparable;
  const [older, newer] = [isInOrder(own, 'lt', theirs), isInOrder(own, 'gt', theirs)];
  if (typeof older === 'boolean' && typeof newer === 'boolean') return Number(newer) - Number(older);
  return incomparable;
}
