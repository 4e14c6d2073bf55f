import { entryName } from '../../../lib/document/values/entry-key';
import { excerpt, problem, type Problem } from '../../../lib/model/problems/problem';
import type { NodeName } from '../../../lib/model/work/attempts';
import { idOfEntry, LONGEST_KEY, type EntryName } from '../../../lib/model/work/tables';
import { failureAt, type Failure } from '../tracking/failures/failure';

/** A record that lacks more is told of them once it has these. */
const MOST_NAMED = 50;

const canBeSaved = ({ key }: EntryName): boolean => key !== '' && key.length <= LONGEST_KEY;

const unusable = ({ table, key }: EntryName): Problem =>
  problem('data', 'entry-key-unusable', { table, value: excerpt(key, 40), limit: LONGEST_KEY });

/**
 * The failure of a record that lacks these entries, of which there is at least one. It goes on by itself once they are
 * saved. With `waitLimit`, in milliseconds, it has no case until then, unless `others` say what else is wrong with it.
 */
export function missingEntries(
  node: NodeName,
  missing: EntryName[],
  { waitLimit, others = [] }: { waitLimit?: number; others?: Problem[] } = {},
): Failure {
  const distinct = [...new Map(missing.map(entryName).map((name) => [idOfEntry(name), name])).values()];
  const entries = distinct.filter(canBeSaved).slice(0, MOST_NAMED);
  const rest = [...distinct.filter((name) => !canBeSaved(name)).map(unusable), ...others];
  const [first = problem('flow', 'flow-chose-clarify'), ...further] = [
    ...entries.map(({ table, key }) => problem('data', 'entry-missing', { table, value: key })),
    ...rest,
  ];
  const because = [...(first.because ?? []), ...further];
  const { result } = failureAt(node, 'clarify', { ...first, ...(because.length > 0 && { because }) });
  if (entries.length > 0) result.missing = { entries, ...(rest.length === 0 && waitLimit && { waitLimit }) };
  return { result };
}
