// Recording snapshots, and keeping each user's draft.
import { draftId } from '../model/ids';
import { fingerprintOf, type Activation, type ConfiguredNode, type Draft } from '../model/snapshots';
import type { Ledger } from '../store/ledger';
import * as mappings from '../store/mappings';
import { addSnapshot, loadDrafts, markInUse, newestSnapshot } from '../store/snapshots';
import type { Command } from './transaction';

/**
 * For this many milliseconds after an instance last ran a snapshot, one that starts with the same configuration reuses
 * it.
 */
const IN_USE = 300_000;

function dropEdits(ledger: Ledger, draft: Draft, isOver: (node: ConfiguredNode) => boolean): void {
  draft.edits = draft.edits.filter(({ node }) => !isOver(node));
  if (draft.edits.length === 0) ledger.table(mappings.drafts).remove(draft);
}

async function record(ledger: Ledger, { digest, mayLag, ...snapshot }: Activation): Promise<number> {
  const [newest, same] = [await newestSnapshot(ledger.tx), await newestSnapshot(ledger.tx, digest)];
  if (same && (same.id === newest?.id || (mayLag && ledger.now - same.usedAt < IN_USE))) return same.id;
  const id = ledger.nextId('snapshots');
  await addSnapshot(ledger.tx, { id, ...snapshot }, digest, ledger.now);
  const deployed = new Set(snapshot.nodes.map(fingerprintOf));
  for (const draft of await loadDrafts(ledger)) dropEdits(ledger, draft, (node) => deployed.has(fingerprintOf(node)));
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
  async apply({ ledger, snapshot }, { user, replaces, nodes }) {
    const drafts = ledger.table(mappings.drafts);
    const draft = (await drafts.find(draftId(user))) ?? { id: draftId(user), edits: [] };
    const replaced = replaces && new Set(replaces);
    dropEdits(ledger, draft, ({ canvas }) => replaced?.has(canvas.id) ?? true);
    draft.edits.push(...nodes.map((node) => ({ node, savedAt: ledger.now, snapshot })));
    if (draft.edits.length > 0) drafts.put(draft);
  },
};
