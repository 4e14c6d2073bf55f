// From what was typed to the person's records: those that it finds, and the other versions and deletions of those.
import { searchTerm } from '../../document/values/search-term';
import type { ErasureSearch, RouteKey } from '../../model/cases/erasure';
import { problem, ProblemError } from '../../model/problems/problem';
import { searchValuesOf } from '../../model/records/search-values';
import { scopedId } from '../../model/work/ids';
import { detailOf, type Operation } from '../../model/work/operations';
import { findOperations, type OperationFilter } from '../queries/history/history';
import type { Sql } from '../tables';
import { alertsAbout, Family, type Person } from './family';
import { othersUnderKeys } from './keys';

const FOUND_AT_ONCE = 1000;
const MOST_FOUND = 100_000;
/** A key under which a field has had more values stands for a shop or an account, and not for one person. */
const MOST_VALUES_OF_ONE_PERSON = 5;

async function* pagesOf(sql: Sql, filter: OperationFilter, upTo?: number): AsyncGenerator<Operation[]> {
  for (let before = upTo === undefined ? undefined : upTo + 1; ;) {
    const page: Operation[] = await findOperations(sql, { ...filter, before, limit: FOUND_AT_ONCE });
    yield page;
    if (page.length < FOUND_AT_ONCE) return;
    before = page.at(-1)?.id;
  }
}

function checkCount(found: Operation[]): void {
  if (found.length > MOST_FOUND) throw new ProblemError(problem('data', 'erasure-too-large', { limit: MOST_FOUND }));
}

async function hitsOf(sql: Sql, given: ErasureSearch): Promise<Operation[]> {
  const { search, route, upTo, visibleRoutes, onlyDeletions } = given;
  function counts(operation: Operation): boolean {
    const { deletion, shrunk } = detailOf(operation);
    if (visibleRoutes && !visibleRoutes.includes(operation.route)) return false;
    // A shrink case only names the key, and is about many.
    return onlyDeletions ? deletion === true : !shrunk || searchTerm(search) === `#${operation.id}`;
  }
  const hits: Operation[] = [];
  for await (const page of pagesOf(sql, onlyDeletions ? { key: search, route } : { search, route }, upTo)) {
    hits.push(...page.filter(counts));
    checkCount(hits);
  }
  return hits;
}

const hasKey = ({ key }: Operation, term: string): boolean => key !== null && searchTerm(key) === term;

const fieldsWith = (operation: Operation, term: string): [string, string[]][] =>
  searchValuesOf(operation).fields.filter(([, values]) => values.some((value) => searchTerm(value) === term));

/** Whether the term names only a part of it: of a list, or of a batch. */
const isShared = (operation: Operation, term: string): boolean =>
  !hasKey(operation, term) &&
  (detailOf(operation).joined === true || fieldsWith(operation, term).some(([, values]) => values.length > 1));

/** A child takes over its parent's search values, whatever its own key is about: a customer's order has articles. */
function ownKeysOf(family: Family, hits: Operation[], term: string): Set<string> {
  const named = new Set(
    hits
      .filter((hit) => hasKey(hit, term) || (fieldsWith(hit, term).length > 0 && !isShared(hit, term)))
      .map(({ id }) => id),
  );
  function isOwn(hit: Operation): boolean {
    if (hasKey(hit, term)) return true;
    for (let above = family.get(hit.parent); above; above = family.get(above.parent)) {
      if (named.has(above.id) && above.key !== null && above.key !== hit.key) return false;
    }
    return true;
  }
  return new Set(hits.flatMap((hit) => (hit.key !== null && named.has(hit.id) && isOwn(hit) ? hit.key : [])));
}

/** Returns nothing if the key is not one person's. */
async function versionsUnder(
  sql: Sql,
  { route, key }: RouteKey,
  { fields }: Person,
  upTo?: number,
): Promise<{ versions: Operation[]; terms: Set<string> } | undefined> {
  const versions: Operation[] = [];
  const terms = new Set<string>();
  for await (const page of pagesOf(sql, { route, key }, upTo)) {
    for (const [name, [value = '', ...more]] of page.flatMap((version) => searchValuesOf(version).fields)) {
      if (fields.has(name) && more.length === 0) terms.add(searchTerm(value));
    }
    if (terms.size > MOST_VALUES_OF_ONE_PERSON * fields.size) return undefined;
    versions.push(...page);
    checkCount(versions);
  }
  return { versions, terms };
}

/** Returns those that it has added. A dispatch has the keys of all its routes, so there a key does not say whose it is. */
async function addVersions(sql: Sql, family: Family, dispatches: Set<string>, upTo?: number): Promise<Operation[]> {
  const { person } = family;
  const visited = new Set<string>();
  const added: Operation[] = [];
  for (;;) {
    const keyed = family
      .all()
      .filter(({ route, key }) => key !== null && person.keys.has(key) && !dispatches.has(route))
      .filter(({ route, key }) => !visited.has(scopedId(route, key ?? '')));
    if (keyed.length === 0) return added;
    for (const { route, key } of keyed) {
      visited.add(scopedId(route, key ?? ''));
      person.keyOn.add(route);
    }
    const from = added.length;
    for (const under of await othersUnderKeys(sql, keyed)) {
      const found = person.keys.has(under.key) ? await versionsUnder(sql, under, person, upTo) : undefined;
      if (!found) person.keys.delete(under.key);
      for (const term of found?.terms ?? []) person.terms.add(term);
      for (const version of found?.versions ?? []) if (!family.get(version.id)) added.push(version);
      checkCount(added);
    }
    await family.add(added.slice(from), (version) => !detailOf(version).joined);
  }
}

/** `hits` are those that the search has found itself. */
export async function findPerson(
  sql: Sql,
  given: ErasureSearch,
  dispatches: Set<string>,
): Promise<{ family: Family; hits: Operation[]; versions: Operation[] }> {
  const term = searchTerm(given.search);
  const hits = await hitsOf(sql, given);
  const family = new Family(sql, {
    terms: new Set([term]),
    fields: new Set(hits.flatMap((hit) => fieldsWith(hit, term).map(([name]) => name))),
    keys: new Set(),
    keyOn: new Set(hits.filter((hit) => hasKey(hit, term)).map(({ route }) => route)),
  });
  await family.add(hits, (hit) => !isShared(hit, term));
  await family.add(await alertsAbout(sql, [], [term]));
  if (given.onlyDeletions) return { family, hits, versions: [] };
  family.person.keys = ownKeysOf(family, hits, term);
  return { family, hits, versions: await addVersions(sql, family, dispatches, given.upTo) };
}
