// Recording snapshots, and keeping each user's draft.
import { essenceOf, type ConfiguredNode, type Draft, type Snapshot } from '../model/snapshots';
import type { Ledger } from '../store/ledger';
import * as mappings from '../store/mappings';
import { addSnapshot, loadDrafts, markInUse, newestSnapshot } from '../store/snapshots';
import { storable } from '../store/tables';
import type { Command } from './transaction';

/** For this long after an instance last ran a snapshot, one that starts with the same configuration joins it. */
const IN_USE = 300_000;

/** A configuration that an instance has begun to run. */
export interface Activation extends Omit<Snapshot, 'id'> {
  digest: string;
  /** Other instances may be ahead of this one, as in a rolling deploy. */
  mayLag: boolean;
}

function dropEdits(ledger: Ledger, draft: Draft, isOver: (node: ConfiguredNode) => boolean): void {
  draft.edits = draft.edits.filter(({ node }) => !isOver(node));
  if (draft.edits.length === 0) ledger.table(mappings.drafts).remove(draft);
}

async function record(ledger: Ledger, { digest, mayLag, ...snapshot }: Activation): Promise<number> {
  const [newest, same] = [await newestSnapshot(ledger.tx), await newestSnapshot(ledger.tx, digest)];
  if (same && (same.id === newest?.id || (mayLag && ledger.now - same.usedAt < IN_USE))) return same.id;
  const id = ledger.nextId('snapshots');
  await addSnapshot(ledger.tx, { id, ...snapshot }, digest, ledger.now);
  const deployed = new Set(snapshot.nodes.map(essenceOf));
  for (const draft of await loadDrafts(ledger)) dropEdits(ledger, draft, (node) => deployed.has(essenceOf(node)));
  return id;
}

/** Answers the snapshot that the instance runs after these activations, and notes that it is in use. */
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

export const draftId = (user: string | null): string => storable(user ?? '');

interface DraftChange {
  user: string | null;
  /** The canvas ids of the nodes whose earlier edits go. Without it, all do. */
  replaces?: string[];
  nodes: ConfiguredNode[];
}

/** Edits are replaced node by node, so that a user's second editor does not undo the first one's. */
export const changeDraft: Command<DraftChange, void> = {
  async apply({ ledger, snapshot }, { user, replaces, nodes }) {
    const drafts = ledger.table(mappings.drafts);
    const draft = (await drafts.find(draftId(user))) ?? { id: draftId(user), edits: [] };
    const replaced = replaces && new Set(replaces);
    dropEdits(ledger, draft, ({ canvas }) => replaced?.has(canvas.id) ?? true);
    draft.edits.push(...nodes.map((node) => ({ node, savedAt: ledger.now, snapshot })));
    if (draft.edits.length > 0) drafts.put(draft);
  },
};
