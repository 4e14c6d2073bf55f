// A cause names each entry that its record lacks in a sentence of its own, with the first at its head.
import type { Problem } from '../problems/problem';
import { idOfEntry, type EntryName } from '../work/tables';

const sentencesOf = ({ because = [], ...first }: Problem): Problem[] => [first, ...because];

const entryIn = ({ code, params }: Problem): EntryName | undefined =>
  code === 'entry-missing' ? { table: String(params?.table), key: String(params?.value) } : undefined;

/** Their keys are as the cause quotes them, and so may be masked. */
export const entriesNamedBy = (cause: Problem): EntryName[] =>
  cause.code === 'entry-missing' ? sentencesOf(cause).flatMap((sentence) => entryIn(sentence) ?? []) : [];

/** What is left of a cause once these entries are there. */
export function withoutEntries(cause: Problem, saved: EntryName[]): Problem | undefined {
  const ids = new Set(saved.map(idOfEntry));
  const [first, ...because] = sentencesOf(cause).filter((sentence) => {
    const entry = entryIn(sentence);
    return !entry || !ids.has(idOfEntry(entry));
  });
  return first && because.length > 0 ? { ...first, because: [...(first.because ?? []), ...because] } : first;
}
