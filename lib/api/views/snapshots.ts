import type { SnapshotView } from '../../model/api/views/snapshots';
import type { SnapshotHead } from '../../model/config/snapshots';
import type { Context } from '../context';
import { timeText } from './wording';

export async function snapshotView({ id, createdAt, user, by }: SnapshotHead, context: Context): Promise<SnapshotView> {
  const { services, caller, language } = context;
  const active = id === services.engine.snapshot;
  // A user name is half of a login, so anonymous visitors do not get to see it.
  const shown = caller.login && caller.user === null ? null : user;
  const summary = await services.api.snapshotSummaries.get(id, language);
  return { id, createdAt: timeText(createdAt), user: shown, by, active, ...summary };
}
