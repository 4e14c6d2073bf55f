import { compare, contentsOf } from '../../engine/snapshots/compare';
import type { ComparisonView, ReviewView, SnapshotDetailView, SnapshotView } from '../../model/snapshot-views';
import type { Page } from '../../model/views';
import type { Access } from '../access';
import { call, type Context } from '../call';
import { FLOWS, requestFor } from '../draft-input';
import { pageSchema, PAGING, readPage, type Paging } from '../paging';
import { about, ID, listOf, OBJECT, orNull, shape, TEXT } from '../schema';
import { activeSnapshot, CHANGES, findSnapshot, nodesOf, SNAPSHOT_PARTS, snapshotView } from '../views/snapshots';

const READERS: Access = [['flows.read']];
const COMPARISON = { from: orNull(ID), changes: CHANGES };

async function list(paging: Paging, context: Context): Promise<Page<SnapshotView>> {
  const { engine } = context.services;
  await activeSnapshot(engine);
  const { items: heads, next } = await readPage(paging, (range) => engine.read('snapshotHeads', range));
  const items: SnapshotView[] = [];
  for (const head of heads) items.push(await snapshotView(head, context));
  return { items, next };
}

async function show({ id }: { id: number }, context: Context): Promise<SnapshotDetailView> {
  const { engine } = context.services;
  await activeSnapshot(engine);
  const { nodes, ...head } = await findSnapshot(engine, id);
  return { ...(await snapshotView(head, context)), nodes, contents: contentsOf(nodes, context.language) };
}

async function changes({ id, from }: { id: number; from?: number }, context: Context): Promise<ComparisonView> {
  const { engine } = context.services;
  const { nodes } = await findSnapshot(engine, id);
  const before = from === undefined ? await nodesOf(engine, id - 1) : (await findSnapshot(engine, from)).nodes;
  return { from: from ?? (id - 1 || null), changes: compare(before, nodes, context.language) };
}

async function review({ flows, from }: { flows: object[]; from?: number }, context: Context): Promise<ReviewView> {
  const { services, language } = context;
  const active = await activeSnapshot(services.engine);
  const before = from === undefined ? services.configuration : (await findSnapshot(services.engine, from)).nodes;
  const draft = services.configurationOf(flows);
  const found = compare(before, draft, language);
  const replays = draft.flatMap((node) => {
    const change = found.find((each) => each.node === node.id);
    const stores = services.configuration.some(({ id, settings }) => id === node.id && settings.mode !== 'lookup');
    return change && stores && node.type === 'dispatch' ? { nodeName: change.nodeName, request: requestFor(node) } : [];
  });
  return { from: from ?? active, changes: found, replays };
}

export const snapshotCalls = [
  call({
    method: 'GET',
    path: 'snapshots',
    summary: 'List snapshots, newest first',
    access: READERS,
    input: PAGING,
    answer: pageSchema(shape(SNAPSHOT_PARTS)),
    handle: list,
  }),
  call({
    method: 'GET',
    path: 'snapshots/:id',
    summary: 'Show a snapshot’s rules, settings and wiring',
    access: READERS,
    answer: shape({ ...SNAPSHOT_PARTS, nodes: listOf(OBJECT), contents: CHANGES }),
    handle: show,
  }),
  call({
    method: 'GET',
    path: 'snapshots/:id/changes',
    summary: 'Say in words how a snapshot differs from another',
    access: READERS,
    input: { from: about('The other snapshot: the one before, unless given', ID) },
    answer: shape(COMPARISON),
    handle: changes,
  }),
  call({
    method: 'POST',
    path: 'draft/review',
    summary: 'Say in words how flows differ from a snapshot',
    access: [['flows.read', 'flows.write']],
    input: { flows: FLOWS, from: about('The snapshot: the active one, unless given', ID) },
    required: ['flows'],
    answer: shape({ ...COMPARISON, replays: listOf(shape({ nodeName: TEXT, request: OBJECT })) }),
    handle: review,
  }),
];
