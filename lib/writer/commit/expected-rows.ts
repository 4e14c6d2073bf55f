// Which rows a commit's arrivals, settlements and heartbeat will load. A wrong guess costs only time.
import type { Batch } from '../../model/protocol/batch';
import type { Acceptance, Settlement } from '../../model/protocol/commands';
import type { ExpectedRows } from '../../store/ledger/read-ahead';
import { withChildren } from '../accept/accept';
import { deliveryRowId } from '../accept/duplicates';
import { keyQueueId } from '../ordering/key-queues';

export function expectedRows({ commands, poll = [], heartbeat }: Batch): ExpectedRows {
  const inputsOf = (wanted: string): unknown[] =>
    commands.flatMap(({ name, input }) => (name === wanted ? [input] : []));
  const acceptances = inputsOf('accept') as Acceptance[];
  const settlements = inputsOf('settle') as Settlement[];
  const arrivals = [...withChildren(acceptances.flatMap((acceptance) => acceptance.arrivals))];
  const records = [...arrivals, ...settlements.flatMap(({ route, key }) => (route ? { route, key } : []))];
  return {
    routes: [...poll, ...records.map(({ route }) => route)],
    lines: records.flatMap((record) => keyQueueId(record) ?? []),
    topics: acceptances.flatMap(({ published }) => published?.topic ?? []),
    deliveries: arrivals.flatMap((each) => (each.delivery === undefined ? [] : deliveryRowId(each.route, each))),
    operations: [
      ...[...settlements, ...(heartbeat?.held ?? [])].map(({ operation }) => operation),
      ...acceptances.flatMap(({ parent }) => parent ?? []),
    ],
  };
}
