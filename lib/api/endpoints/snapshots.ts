import { Type, type Static } from '@sinclair/typebox';
import { about, ID, shape } from '../../model/api/json-schema';
import type { Page } from '../../model/api/views';
import type { ComparisonView, ReviewView, SnapshotDetailView, SnapshotView } from '../../model/api/views/snapshots';
import { FLOWS } from '../../model/config/flows';
import { compare, contentsOf } from '../../snapshots/compare';
import { activeSnapshot, findSnapshot, nodesOf } from '../../snapshots/stored';
import { ConfigurationWords } from '../../snapshots/words';
import type { Access } from '../access';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { PAGING, readPage, type Paging } from '../filters/paging';
import { changesWayIn } from '../trials/draft-input';
import { snapshotView } from '../views/snapshots';

const READERS: Access = [['flows.read']];

async function list(paging: Paging, context: Context): Promise<Page<SnapshotView>> {
  const { engine } = context.services;
  await activeSnapshot(engine);
  const { items: heads, next } = await readPage(paging, (range) => engine.read('snapshotHeads', range));
  const items: SnapshotView[] = [];
  for (const head of heads) items.push(await snapshotView(head, context));
  return { items, next };
}

async function show(id: number, context: Context): Promise<SnapshotDetailView> {
  const { engine } = context.services;
  await activeSnapshot(engine);
  const { nodes, ...head } = await findSnapshot(engine, id);
  return { ...(await snapshotView(head, context)), nodes, contents: contentsOf(nodes, context.language) };
}

async function changes(id: number, from: number | undefined, context: Context): Promise<ComparisonView> {
  const { engine } = context.services;
  const { nodes } = await findSnapshot(engine, id);
  const before = from === undefined ? await nodesOf(engine, id - 1) : (await findSnapshot(engine, from)).nodes;
  return { from: from ?? (id - 1 || null), changes: compare(before, nodes, context.language) };
}

async function review(flows: Static<typeof FLOWS>, from: number | undefined, context: Context): Promise<ReviewView> {
  const { services, language } = context;
  const active = await activeSnapshot(services.engine);
  const before = from === undefined ? services.configuration : (await findSnapshot(services.engine, from)).nodes;
  const draft = services.configurationOf(flows);
  const found = compare(before, draft, language);
  const words = new ConfigurationWords(language, draft);
  const replays = draft.flatMap((node) => {
    const stores = services.configuration.some(({ id, settings }) => id === node.id && settings.mode !== 'lookup');
    const isReplayed = stores && node.type === 'dispatch' && changesWayIn(node, draft, before);
    return isReplayed ? { nodeName: words.node(node.id), request: { node: node.id, flows } } : [];
  });
  return { from: from ?? active, changes: found, replays };
}

export const snapshotEndpoints = [
  endpoint('GET snapshots', {
    summary: 'List snapshots, newest first',
    access: READERS,
    query: PAGING,
    handle: ({ query }, context) => list(query, context),
  }),
  endpoint('GET snapshots/:id', {
    summary: 'Show a snapshot’s rules, settings and wiring',
    access: READERS,
    handle: ({ params }, context) => show(params.id, context),
  }),
  endpoint('GET snapshots/:id/changes', {
    summary: 'Say in words how a snapshot differs from another',
    access: READERS,
    query: shape({ from: Type.Optional(about('The other snapshot: the one before, unless given', ID)) }),
    handle: ({ params, query }, context) => changes(params.id, query.from, context),
  }),
  endpoint('POST draft/review', {
    summary: 'Say in words how flows differ from a snapshot',
    access: [['flows.read', 'flows.write']],
    body: shape({ flows: FLOWS, from: Type.Optional(about('The snapshot: the active one, unless given', ID)) }),
    handle: ({ body }, context) => review(body.flows, body.from, context),
  }),
];
