// All that a person's records have come from or become.
import { valuesHeldBy } from '../../document/values/held-values';
import { searchTerm } from '../../document/values/search-term';
import { alertAbout } from '../../model/cases/alerts';
import type { StoredRecord } from '../../model/records/record';
import { searchValuesOf } from '../../model/records/search-values';
import { detailOf, type Operation } from '../../model/work/operations';
import { selectRows } from '../bulk';
import { decode } from '../encoding';
import { storedTerm } from '../statements/search-terms';
import type { Sql } from '../tables';

/** What is known to name the person. */
export interface Person {
  /** As search terms: what was searched for, and what the same fields hold in other versions of the person's records. */
  terms: Set<string>;
  /** The search fields in which it was found. */
  fields: Set<string>;
  /** The person's own business keys, and the routes on which they are that. */
  keys: Set<string>;
  keyOn: Set<string>;
}

export const idsOf = (operations: Operation[]): number[] => operations.map(({ id }) => id);

export async function recordOf(sql: Sql, body: number): Promise<StoredRecord | undefined> {
  const [row] = await selectRows(sql, 'bodies', [body]);
  return row && decode<StoredRecord>(row.record);
}

/** The operations that have one of the values as a search value. */
export async function operationsFoundBy(sql: Sql, values: string[]): Promise<Operation[]> {
  const terms = [...new Set(values.map((value) => storedTerm(searchTerm(value))))];
  const rows = await selectRows(sql, 'searchTerms', terms, 'term');
  return selectRows(sql, 'operations', [...new Set(rows.map(({ operation }) => operation))]);
}

/** The stored alerts that tell of these operations, or list these keys. */
export const alertsAbout = (sql: Sql, ids: number[], keys: string[] = []): Promise<Operation[]> =>
  operationsFoundBy(sql, [...ids.map(alertAbout.operation), ...keys.map(alertAbout.key)]);

interface Member {
  operation: Operation;
  /** All of its children belong to the person too. */
  whole: boolean;
}

export class Family {
  private readonly members = new Map<number, Member>();

  constructor(
    private readonly sql: Sql,
    readonly person: Person,
  ) {}

  all(): Operation[] {
    return [...this.members.values()].map(({ operation }) => operation);
  }

  get(id: number | null): Operation | undefined {
    return id === null ? undefined : this.members.get(id)?.operation;
  }

  isWhole({ id }: Operation): boolean {
    return this.members.get(id)?.whole ?? false;
  }

  /** Adds operations with the alerts about them, and nothing else that they have become. */
  async addAlone(operations: Operation[]): Promise<void> {
    for (const operation of operations) {
      if (!this.members.has(operation.id)) this.members.set(operation.id, { operation, whole: false });
    }
    await this.add(await alertsAbout(this.sql, idsOf(operations)));
  }

  /**
   * Adds operations with those at their dispatch and on further routes, their replacements, resends and repeats, and the
   * alerts about them. The message that one was split from counts too, since it holds that part.
   */
  async add(operations: Operation[], isWhole: (operation: Operation) => boolean = () => true): Promise<void> {
    let generation = operations.map((operation) => ({ operation, whole: isWhole(operation) }));
    while (generation.length > 0) {
      const fresh = generation.filter((each) => this.isNews(each) && this.members.set(each.operation.id, each));
      const next: Member[][] = [];
      for (const [whole, alike] of Map.groupBy(fresh, (each) => each.whole)) {
        const own = alike.map(({ operation }) => operation);
        next.push(await this.nextOf(own, whole));
      }
      generation = next.flat();
    }
  }

  private isNews({ operation, whole }: Member): boolean {
    return !this.members.has(operation.id) || (whole && !this.isWhole(operation));
  }

  private async nextOf(own: Operation[], whole: boolean): Promise<Member[]> {
    const { sql } = this;
    const as = (isWhole: boolean, operations: Operation[]): Member[] =>
      operations.map((operation) => ({ operation, whole: isWhole }));
    const origins = own.flatMap(({ origin }) => origin ?? []);
    const parents = own.flatMap((each) => (detailOf(each).joined ? [] : (each.parent ?? [])));
    const keys = own.flatMap(({ key }) => key ?? []);
    return [
      ...as(whole, await selectRows(sql, 'operations', origins)),
      ...as(whole, await selectRows(sql, 'operations', idsOf(own), 'origin')),
      ...as(true, await alertsAbout(sql, idsOf(own), keys)),
      ...as(false, await selectRows(sql, 'operations', [...new Set(parents)])),
      ...as(whole, await this.childrenOf(own, whole)),
    ];
  }

  private async childrenOf(own: Operation[], whole: boolean): Promise<Operation[]> {
    const all = await selectRows(this.sql, 'operations', idsOf(own), 'parent');
    const unknown = all.filter((operation) => this.isNews({ operation, whole }));
    if (whole) return unknown;
    const found: Operation[] = [];
    for (const [parent, children] of Map.groupBy(unknown, (child) => this.get(child.parent))) {
      const position = (parent && (await recordOf(this.sql, parent.body)))?.position ?? '';
      for (const child of children) {
        if (child.body === parent?.body || (await this.isSamePerson(child, position))) found.push(child);
      }
    }
    return found;
  }

  /** Of a message that has become several, the others may be other people's. */
  private async isSamePerson(child: Operation, position: string): Promise<boolean> {
    const { terms, fields, keys, keyOn } = this.person;
    const record = await recordOf(this.sql, child.body);
    if (!record || [...valuesHeldBy(record)].some((value) => terms.has(value))) return true;
    const parts = (text = ''): number => text.split('#').length;
    const hasOtherKey = child.key !== null && keyOn.has(child.route) && !keys.has(child.key);
    const hasOtherValue = searchValuesOf(child).fields.some(
      ([name, values]) => fields.has(name) && !values.some((value) => terms.has(searchTerm(value))),
    );
    return parts(record.position) <= parts(position) && !hasOtherKey && !hasOtherValue;
  }
}
