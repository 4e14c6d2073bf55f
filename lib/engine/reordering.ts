// Reads the keys of a route's unfinished work again after its settings have changed, a page at a time.
import { whyNoRecord } from '../model/cases/resend';
import { ProblemError } from '../model/problems/problem';
import type { Reordering } from '../model/protocol/commands';
import type { StoredRecord } from '../model/records/record';
import type { Status } from '../model/work/operations';
import type { RouteState } from '../model/work/routes';
import { decode } from '../store/encoding';
import type { BacklogRange } from '../store/queries/cases/backlog';
import type { OperationWithRecord } from '../store/queries/work';
import type { LiveRoute } from './live-route';

const UNFINISHED: Status[] = ['running', 'retrying', 'queued', 'waiting', 'clarification'];

interface Store {
  readonly routes: ReadonlyMap<string, LiveRoute>;
  read(query: 'backlogPage', range: BacklogRange): Promise<OperationWithRecord[]>;
  commit(name: 'reorder', input: Reordering): Promise<RouteState['reordering']>;
}

/** A record in which the new settings find no key stays where it is. */
function keyOf({ planner }: LiveRoute, { operation, record }: OperationWithRecord): Reordering['work'] {
  if (whyNoRecord(operation)) return [];
  try {
    const [arrival, ...others] = planner.plan({ record: decode<StoredRecord>(record), storedByParent: true });
    const { key, spelling, version } = arrival ?? {};
    return key === undefined || others.length > 0 ? [] : [{ id: operation.id, key, spelling, version }];
  } catch (error) {
    if (error instanceof ProblemError) return [];
    throw error;
  }
}

export class Reorderer {
  private readonly busy = new Set<string>();

  constructor(private readonly store: Store) {}

  /** Takes a route's state after a commit. If the store fails meanwhile, the next commit starts it again. */
  check(state: RouteState): void {
    if (!state.reordering || this.busy.has(state.id)) return;
    this.busy.add(state.id);
    void this.reorder(state)
      .catch(() => undefined)
      .finally(() => this.busy.delete(state.id));
  }

  async reorder({ id, ordering, reordering }: RouteState): Promise<void> {
    const { store } = this;
    for (let range = reordering; range;) {
      const page = await store.read('backlogPage', { route: id, statuses: UNFINISHED, ...range });
      const route = store.routes.get(id);
      if (ordering === undefined || route?.policy.ordering !== ordering) return;
      const work = page.flatMap((each) => keyOf(route, each));
      const last = page.at(-1)?.operation.id ?? range.upTo;
      range = await store.commit('reorder', { route: id, ordering, after: range.after, last, work });
    }
  }
}
