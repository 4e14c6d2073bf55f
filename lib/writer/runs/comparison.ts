// Which of a route's remembered keys a full run is held against.
import type { Comparison } from '../../model/protocol/commands';
import type { StoredRecord } from '../../model/records/record';
import { scopedId } from '../../model/work/ids';
import type { RouteState } from '../../model/work/routes';
import type { KeySource, SourceKey } from '../../model/work/source-keys';
import { encode } from '../../store/encoding';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

export const recordOf = (payload: object, more?: Partial<StoredRecord>): string =>
  encode({ payload, headers: {}, properties: {}, ...more });

export const keyIn = ({ id, route }: Pick<SourceKey, 'id' | 'route'>): string => id.slice(scopedId(route, '').length);

/** As the source writes it, and so as the target has got it. */
export const writtenKeyIn = (row: SourceKey): string => row.spelling ?? keyIn(row);

export async function routesOf(db: UnitOfWork, { routes }: Comparison): Promise<RouteState[]> {
  await db.routes.load(routes);
  return routes.flatMap((id) => db.routes.peek(id) ?? []);
}

/** A trigger that is gone leaves its keys to those that remain. */
export const sourcesOf = ({ sources = [] }: RouteState, { otherTriggers }: Comparison): KeySource[] =>
  sources.filter(({ trigger }) => !otherTriggers.includes(trigger));

/** Whether its keys are made of the fields that the route now reads. */
export const isCurrent = ({ key }: KeySource, { policy }: RouteState): boolean => key === policy.key;
