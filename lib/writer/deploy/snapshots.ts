// Recording snapshots, and keeping each user's draft.
import {
  isSameConfiguration,
  isSameNode,
  type Activation,
  type Draft,
  type DraftEdit,
} from '../../model/config/snapshots';
import { draftId } from '../../model/work/ids';
import { snapshotById } from '../../store/queries/snapshots';
import { addSnapshot, completeSnapshot, loadDrafts, markInUse, newestSnapshot } from '../../store/statements/snapshots';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import type { Command } from '../transaction';

/**
 * For this many milliseconds after an instance last ran a snapshot, one that starts with the same configuration reuses
 * it.
 */
const IN_USE = 300_000;
/** A node's edits from this many pages of the editor are kept. */
const MOST_EDITS = 3;

function dropEdits(db: UnitOfWork, draft: Draft, isOver: (edit: DraftEdit) => boolean): void {
  draft.edits = draft.edits.filter((edit) => !isOver(edit));
  if (draft.edits.length === 0) db.table(mappings.drafts).remove(draft);
}

async function record(db: UnitOfWork, { digest, mayLag, ...snapshot }: Activation): Promise<number> {
  const [newest, same] = [await newestSnapshot(db.tx), await newestSnapshot(db.tx, digest)];
  if (same && (same.id === newest?.id || (mayLag && db.now - same.usedAt < IN_USE))) return same.id;
  // A snapshot of the first release knows less of the same flows. It learns the rest, and stays the active one.
  const last = await snapshotById(db.tx, newest?.id ?? null);
  if (last && snapshot.by === 'start' && isSameConfiguration(last.nodes, snapshot.nodes)) {
    await completeSnapshot(db.tx, last.id, snapshot.nodes, digest);
    return last.id;
  }
  const id = db.nextId('snapshots');
  await addSnapshot(db.tx, { id, ...snapshot }, digest, db.now);
  const deployed = new Map(snapshot.nodes.map((node) => [node.id, node]));
  const isDeployed = ({ node, removed }: DraftEdit): boolean =>
    isSameNode(removed ? undefined : node, deployed.get(node.id));
  for (const draft of await loadDrafts(db)) dropEdits(db, draft, isDeployed);
  return id;
}

/** Returns the snapshot that the instance runs after these activations, and notes that it is in use. */
export async function activate(
  db: UnitOfWork,
  activations: Activation[],
  known: number | null,
): Promise<number | null> {
  let active = known;
  for (const activation of activations) active = await record(db, activation);
  if (active !== null) await markInUse(db.tx, active, db.now);
  return active;
}

/** Edits are replaced node by node, so that a user's second editor does not undo the first one's. */
export const changeDraft: Command<'changeDraft'> = {
  async apply({ db, snapshot }, { user, editor, replaces, nodes, removals = [] }) {
    const drafts = db.table(mappings.drafts);
    const draft = (await drafts.find(draftId(user))) ?? { id: draftId(user), edits: [] };
    const replaced = replaces && new Set(replaces);
    const isOwn = (edit: DraftEdit): boolean => editor === undefined || edit.editor === editor;
    dropEdits(db, draft, (edit) => isOwn(edit) && (replaced?.has(edit.node.canvas.id) ?? true));
    const made = [...nodes.map((node) => ({ node })), ...removals];
    const edits = [...draft.edits, ...made.map((edit) => ({ ...edit, editor, savedAt: db.now, snapshot }))];
    draft.edits = [...Map.groupBy(edits, ({ node }) => node.id).values()].flatMap((own) => own.slice(-MOST_EDITS));
    if (draft.edits.length > 0) drafts.put(draft);
  },
};
