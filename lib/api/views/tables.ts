// Tables as a caller sees them. A team has those that its routes use.
import { entryText } from '../../document/values/entry-key';
import type { EntryChangeView, EntryView, TableView } from '../../model/api/views/tables';
import { excerpt, problem, ProblemError } from '../../model/problems/problem';
import { isTableName, LONGEST_TABLE_NAME, type Entry, type EntryChange } from '../../model/work/tables';
import { allowsFor, full, read, type Access } from '../access';
import type { Context } from '../context';
import { timeText, wordingOf } from './wording';

/** Whether the caller has the access on all tables, or for the team of a route that uses this one. */
export function allowsOnTable({ caller, services }: Context, access: Access, table: string): boolean {
  const { routes } = services.engine.whole;
  const teams = (services.tableUses.get(table) ?? []).map((id) => routes.get(id)?.team ?? null);
  return [null, ...teams].some((team) => allowsFor(caller, access, team));
}

/** The name in a path. A table needs no creating, so any name is that of an empty one. */
export function tableNamed(given: string, access: Access, context: Context): string {
  const table = entryText(given);
  if (!isTableName(table)) throw new ProblemError(problem('data', 'table-unnamed', { limit: LONGEST_TABLE_NAME }));
  if (allowsOnTable(context, access, table)) return table;
  throw new ProblemError(
    allowsOnTable(context, read('tables'), table)
      ? problem('data', 'not-allowed', { needed: access.flat().join(' + ') })
      : problem('data', 'table-not-found', { table: excerpt(table) }),
  );
}

/** Those that have entries, or that the flows use. */
export async function tableViews(context: Context): Promise<TableView[]> {
  const { engine, tableUses } = context.services;
  const [stored, wording] = await Promise.all([engine.read('allTables'), wordingOf(context)]);
  const states = new Map(stored.map((state) => [state.id, state]));
  const names = new Set([...tableUses.keys(), ...stored.flatMap(({ id, size }) => (size > 0 ? id : []))]);
  return [...names]
    .filter((name) => allowsOnTable(context, read('tables'), name))
    .sort((a, b) => a.localeCompare(b))
    .map((name) => {
      const state = states.get(name);
      const routes = (tableUses.get(name) ?? []).filter((id) => engine.visibleRoutes?.includes(id) ?? true);
      return {
        name,
        size: state?.size ?? 0,
        changedAt: state ? timeText(state.changedAt) : null,
        routes: routes.map((id) => ({ id, name: wording.nameOf(id) })),
        mayEdit: allowsOnTable(context, full('tables'), name),
      };
    });
}

export const entryView = ({ key, value, route, revision, changedAt, changedBy }: Entry): EntryView => ({
  key,
  value,
  remembered: route !== null,
  revision,
  changedAt: timeText(changedAt),
  changedBy,
});

export function changeView(change: EntryChange): EntryChangeView {
  const { revision, key, before, value, changedAt, source, changedBy, note, operation } = change;
  return { id: revision, key, before, value, at: timeText(changedAt), source, user: changedBy, note, operation };
}
