// Recording snapshots, and keeping each user's draft.
import {
  isSameConfiguration,
  isSameNode,
  type Activation,
  type Draft,
  type DraftEdit,
} from '../../model/config/snapshots';
import { draftId } from '../../model/work/ids';
import type { Ledger } from '../../store/ledger/ledger';
import * as mappings from '../../store/ledger/mappings';
import { snapshotById } from '../../store/queries/snapshots';
import { addSnapshot, completeSnapshot, loadDrafts, markInUse, newestSnapshot } from '../../store/statements/snapshots';
import type { Command } from '../transaction';

/**
 * For this many milliseconds after an instance last ran a snapshot, one that starts with the same configuration reuses
 * it.
 */
const IN_USE = 300_000;
/** A node's edits from this many pages of the editor are kept. */
const MOST_EDITS = 3;

function dropEdits(ledger: Ledger, draft: Draft, isOver: (edit: DraftEdit) => boolean): void {
  draft.edits = draft.edits.filter((edit) => !isOver(edit));
  if (draft.edits.length === 0) ledger.table(mappings.drafts).remove(draft);
}

async function record(ledger: Ledger, { digest, mayLag, ...snapshot }: Activation): Promise<number> {
  const [newest, same] = [await newestSnapshot(ledger.tx), await newestSnapshot(ledger.tx, digest)];
  if (same && (same.id === newest?.id || (mayLag && ledger.now - same.usedAt < IN_USE))) return same.id;
  // A snapshot of the first release knows less of the same flows. It learns the rest, and stays the active one.
  const last = await snapshotById(ledger.tx, newest?.id ?? null);
  if (last && snapshot.by === 'start' && isSameConfiguration(last.nodes, snapshot.nodes)) {
    await completeSnapshot(ledger.tx, last.id, snapshot.nodes, digest);
    return last.id;
  }
  const id = ledger.nextId('snapshots');
  await addSnapshot(ledger.tx, { id, ...snapshot }, digest, ledger.now);
  const deployed = new Map(snapshot.nodes.map((node) => [node.id, node]));
  const isDeployed = ({ node, removed }: DraftEdit): boolean =>
    isSameNode(removed ? undefined : node, deployed.get(node.id));
  for (const draft of await loadDrafts(ledger)) dropEdits(ledger, draft, isDeployed);
  return id;
}

/** Returns the snapshot that the instance runs after these activations, and notes that it is in use. */
export async function activate(
  ledger: Ledger,
  activations: Activation[],
  known: number | null,
): Promise<number | null> {
  let active = known;
  for (const activation of activations) active = await record(ledger, activation);
  if (active !== null) await markInUse(ledger.tx, active, ledger.now);
  return active;
}

/** Edits are replaced node by node, so that a user's second editor does not undo the first one's. */
export const changeDraft: Command<'changeDraft'> = {
  async apply({ ledger, snapshot }, { user, editor, replaces, nodes, removals = [] }) {
    const drafts = ledger.table(mappings.drafts);
    const draft = (await drafts.find(draftId(user))) ?? { id: draftId(user), edits: [] };
    const replaced = replaces && new Set(replaces);
    const isOwn = (edit: DraftEdit): boolean => editor === undefined || edit.editor === editor;
    dropEdits(ledger, draft, (edit) => isOwn(edit) && (replaced?.has(edit.node.canvas.id) ?? true));
    const made = [...nodes.map((node) => ({ node })), ...removals];
    const edits = [...draft.edits, ...made.map((edit) => ({ ...edit, editor, savedAt: ledger.now, snapshot }))];
    draft.edits = [...Map.groupBy(edits, ({ node }) => node.id).values()].flatMap((own) => own.slice(-MOST_EDITS));
    if (draft.edits.length > 0) drafts.put(draft);
  },
};
