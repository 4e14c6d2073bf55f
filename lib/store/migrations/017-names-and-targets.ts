// Tables and columns get the names that the code uses, and a route's state keeps what it knows of its target apart.
import { sql } from 'kysely';
import { rewrite, type Sql } from './rows';

type State = Record<string, unknown>;

const RENAMINGS = [
  'lines rename to "keyQueues"',
  'leftovers rename to "retentionHolds"',
  '"keyQueues" rename column "sentAge" to "sentSequence"',
  'operations rename column age to sequence',
  'operations rename column "inLine" to "inKeyQueue"',
  'operations rename column "nextInLine" to "nextOfKey"',
];
const OF_TARGET = [
  'automation',
  'rateAt',
  'streak',
  'streakSince',
  'unavailableSince',
  'recoveredBy',
  'lastFailure',
  'outage',
  'outageExpired',
];

function withTarget({ ahead, ...route }: State): State {
  const { target = [], own = [] } = Object.groupBy(Object.entries(route), ([name]) =>
    OF_TARGET.includes(name) ? 'target' : 'own',
  );
  return { ...Object.fromEntries(own), target: Object.fromEntries(target), prefetched: ahead };
}

export async function renameAndSeparateTargets(tx: Sql): Promise<void> {
  for (const renaming of RENAMINGS) await sql.raw(`alter table ${renaming}`).execute(tx);
  await rewrite(tx, 'routes', withTarget);
  await rewrite<State>(tx, 'alerts', ({ announcement, ...alert }) => ({ ...alert, event: announcement }));
}
