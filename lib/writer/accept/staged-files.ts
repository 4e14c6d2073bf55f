// Stores a large file whole or not at all, in commits of a bounded size.
import type { Arrival } from '../../model/protocol/arrivals';
import type { FileProgress, StagedFile, StagedPart, StoredPart } from '../../model/protocol/staged-files';
import { deleteRows } from '../../store/bulk';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { storePartAgain } from '../cases/rest-of-file';
import { saveEntries } from '../tables/entries';
import type { Command, Transaction } from '../transaction';
import { accept, checkRoomFor, countQueued, storeAcceptance, withChildren } from './accept';
import { deliveryRowIds } from './duplicates';
import { stagingFile, touch } from './file-progress';
import { checkRound } from './repeat-rounds';

const DROPPED_AT_ONCE = 20;

const partId = ({ id }: StagedFile, index: number): string => `${id} ${index}`;

function forget({ totals }: UnitOfWork, file: StagedFile): void {
  totals.files = totals.files?.filter((each) => each !== file);
  if (totals.files?.length === 0) delete totals.files;
}

/** Rows of accepted files wait too, although they are no operations yet. */
function checkRoomBeside(transaction: Transaction, needed: number): void {
  const accepted = transaction.db.totals.files?.filter(({ status }) => status === 'accepted') ?? [];
  const promised = accepted.reduce((sum, { waiting, rows, storedRows }) => sum + waiting * (1 - storedRows / rows), 0);
  checkRoomFor(transaction, needed, promised);
}

export const beginFile: Command<'beginFile'> = {
  async apply(transaction, { repeatRound, ...start }) {
    const { db, maxWaiting } = transaction;
    const earlier = db.totals.files?.find(
      ({ route, delivery, status }) =>
        route === start.route &&
        delivery &&
        delivery === start.delivery &&
        status !== 'staging' &&
        status !== 'dropped',
    );
    if (earlier) return earlier.id;
    // How many of its rows will wait is known only at the end. This spares staging a file that cannot fit yet.
    if (!start.source.parent && !start.into)
      checkRound(transaction, repeatRound, () => checkRoomBeside(transaction, Math.min(start.rows, maxWaiting)));
    const progress = { parts: 0, nextPart: 0, storedRows: 0, waiting: 0, touchedAt: db.now };
    (db.totals.files ??= []).push({ ...start, ...progress, status: 'staging' });
    return start.id;
  },
};

export const stagePart: Command<'stagePart'> = {
  async apply({ db }, { id, arrivals, edits }) {
    const file = stagingFile(db, id);
    db.table(mappings.stagedParts).put({ id: partId(file, file.parts++), arrivals, edits });
    file.waiting += countQueued(arrivals);
  },
};

export const acceptFile: Command<'acceptFile'> = {
  async apply(transaction, id) {
    const file = stagingFile(transaction.db, id);
    if (!file.source.parent && !file.into) checkRoomBeside(transaction, file.waiting);
    file.status = 'accepted';
  },
};

/** A file that comes again has an earlier operation for every row. */
async function loadOriginals(db: UnitOfWork, arrivals: Arrival[]): Promise<void> {
  const rows = [...withChildren(arrivals)].flatMap((arrival) => deliveryRowIds(db, arrival));
  const ids = rows.flatMap((id) => db.deliveries.peek(id)?.operation ?? []);
  await db.loadOperations(ids);
  await db.bodies.load(ids.map((id) => db.operations.peek(id)?.body));
}

/** Nobody comes back to ask for an import, so it is forgotten with its last part. */
async function importPart(
  transaction: Transaction,
  file: StagedFile,
  into: NonNullable<StagedFile['into']>,
  part: StagedPart,
): Promise<StoredPart> {
  const { continued } = await saveEntries.apply(transaction, { ...into, edits: part.edits ?? [], source: 'imported' });
  transaction.db.table(mappings.stagedParts).remove(part);
  if (++file.nextPart === file.parts) forget(transaction.db, file);
  return { from: 0, receipts: [], continued };
}

async function storeNextPart(transaction: Transaction, file: StagedFile): Promise<StoredPart> {
  const { db } = transaction;
  const parts = db.table(mappings.stagedParts);
  await parts.load([partId(file, file.nextPart)]);
  const part = parts.get(partId(file, file.nextPart));
  if (file.into) return importPart(transaction, file, file.into, part);
  const acceptance = { ...file.source, arrivals: part.arrivals, sending: file.id, keepsPlaces: true };
  await accept.prepare?.(transaction, [acceptance]);
  await loadOriginals(db, part.arrivals);
  const isLast = file.nextPart + 1 === file.parts;
  const receipts = await (file.again
    ? storePartAgain(transaction, file.again, part.arrivals, isLast)
    : storeAcceptance(transaction, acceptance));
  const stored = { from: file.storedRows, receipts };
  parts.remove(part);
  file.storedRows += part.arrivals.length;
  file.nextPart += 1;
  if (isLast) file.status = 'stored';
  return stored;
}

export const storePart: Command<'storePart'> = {
  async apply(transaction, id) {
    const file = touch(transaction.db, id);
    return file?.status === 'accepted' ? storeNextPart(transaction, file) : null;
  },
};

export const endFile: Command<'endFile'> = {
  async apply({ db }, id) {
    const file = touch(db, id);
    if (!file || file.status === 'accepted') return false;
    if (file.status === 'staging') file.status = 'dropped';
    const count = Math.min(file.parts - file.nextPart, DROPPED_AT_ONCE);
    const ids = Array.from({ length: count }, () => partId(file, file.nextPart++));
    // One of them may have been put in this very commit.
    const parts = db.table(mappings.stagedParts);
    for (const part of ids.flatMap((each) => parts.peek(each) ?? [])) parts.remove(part);
    await deleteRows(db.tx, 'stagedParts', ids);
    if (file.nextPart === file.parts) forget(db, file);
    return file.nextPart < file.parts;
  },
};

export const progressOfFiles = ({ totals, now }: UnitOfWork): FileProgress[] | undefined =>
  totals.files?.map(({ id, status, touchedAt }) => ({ id, status, idle: Math.abs(now - touchedAt) }));
