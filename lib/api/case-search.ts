// Finds cases. A cause is put into words only when it is shown, so words are looked for here and not in the database.
import { composed, folded } from '../document/text';
import { describe, type Language } from '../model/problem';
import type { Case, CaseStatus } from '../model/work';
import type { Context } from './call';
import { Censor } from './masking/censor';

const GROUP_ID = /^[\da-f]{16}$/;
const SEARCHED_AT_ONCE = 500;

export interface CaseFilter {
  route?: string;
  status?: CaseStatus[];
  /** A group's id, an error code, or words of the cause. */
  cause?: string;
  key?: string;
  /** Part of a key, words of the cause, or the id of a case or its operation. */
  q?: string;
}

function says({ code, detail }: Case, words: string, language: Language): boolean {
  const cause = new Censor().problem(detail.problem);
  const sentences = [...new Set([language, 'en-US'] as const)].map((spoken) => describe(cause, spoken));
  return code === words || sentences.some((sentence) => folded(sentence).includes(folded(words)));
}

function answers(item: Case, q: string, language: Language): boolean {
  const id = Number(/^#?(\d+)$/.exec(q)?.[1]);
  return (
    item.id === id || item.operation === id || folded(item.key ?? '').includes(folded(q)) || says(item, q, language)
  );
}

/** Yields the matching cases, newest first. `expected` is how many the caller is likely to take. */
export async function* matchingCases(
  { route, status, cause, key, q }: CaseFilter,
  { services, language }: Context,
  { before, limit: expected }: { before?: number; limit: number } = { limit: SEARCHED_AT_ONCE },
): AsyncGenerator<Case> {
  const group = cause !== undefined && GROUP_ID.test(cause) ? cause : undefined;
  const words = group ? undefined : cause;
  const search = { route, status, group, key: key && composed(key.trim()), before };
  const limit = words === undefined && q === undefined ? expected : SEARCHED_AT_ONCE;
  for (;;) {
    const found = await services.engine.read('findCases', { ...search, limit });
    yield* found.filter(
      (item) => (words === undefined || says(item, words, language)) && (q === undefined || answers(item, q, language)),
    );
    if (found.length < limit) return;
    search.before = found.at(-1)?.id;
  }
}
