// The kept counts of open cases. A pile is those of one cause group, route and owner.
import { sql as raw } from 'kysely';
import type { Case } from '../../model/cases/cases';
import type { Pile, Sql } from '../tables';
import type { Mapping } from '../unit-of-work/rows';

export const pileIdOf = ({ causeGroup, route, owner }: Case): string => `${causeGroup}\n${route}\n${owner ?? ''}`;

/** The same for a row of `cases`, word for word as its index has it. */
export const PILE_OF_CASE = raw<string>`("causeGroup" || '\n' || route || '\n' || coalesce(owner, ''))`;

/** Never loaded. Its count is a change, which saving adds to the stored one. */
export const piles: Mapping<Pile, Pile> = {
  table: 'piles',
  key: ['id'],
  add: ['count'],
  idOf: ({ id }) => id,
  lockOf: ({ route }) => route,
  toRow: (pile) => pile,
  fromRow: (row) => ({ ...row }),
};

export async function removeEmptyPiles(tx: Sql): Promise<void> {
  await raw`delete from piles where count = 0`.execute(tx);
}
