// The edits that a user has made in the editor and not deployed.
import { draftId } from '../../engine/lifecycle/snapshots';
import { compare } from '../../engine/snapshots/compare';
import type { DraftView } from '../../model/snapshot-views';
import { essenceOf, type Configuration } from '../../model/snapshots';
import type { Access } from '../access';
import { call, type Context } from '../call';
import { FLOWS } from '../draft-input';
import { about, COUNT, listOf, OBJECT, orNull, shape, TEXT, TIME } from '../schema';
import { CHANGES, nodesOf } from '../views/snapshots';
import { timeText } from '../views/wording';

const DESIGNERS: Access = [['flows.read', 'flows.write']];

function essenceIn(nodes: Configuration, id: string): string | undefined {
  const node = nodes.find((each) => each.id === id);
  return node && essenceOf(node);
}

async function show(_input: unknown, { services, caller, language }: Context): Promise<DraftView> {
  // Every editor asks this as it loads, which is no reason to create a store.
  const draft = services.hasStore ? await services.engine.read('draftById', draftId(caller.user)) : undefined;
  const active = services.configuration;
  const edits = (draft?.edits ?? []).filter(({ node }) => essenceOf(node) !== essenceIn(active, node.id));
  const nodes = edits.map(({ node }) => node);
  const untouched = active.filter(({ id }) => !nodes.some((node) => node.id === id));
  const overtaken: string[] = [];
  for (const [snapshot, alike] of Map.groupBy(edits, (edit) => edit.snapshot)) {
    const then = await nodesOf(services.engine, snapshot);
    const moved = alike.filter(({ node: { id } }) => essenceIn(then, id) !== essenceIn(active, id));
    overtaken.push(...moved.map(({ node }) => node.name || node.canvas.id));
  }
  return {
    nodes,
    savedAt: edits.length > 0 ? timeText(Math.max(...edits.map(({ savedAt }) => savedAt))) : null,
    changes: compare(active, [...untouched, ...nodes], language),
    overtaken,
  };
}

async function save(input: { flows: object[]; nodes: string[] }, { services, caller }: Context): Promise<object> {
  const nodes = services
    .configurationOf(input.flows)
    .filter((node) => input.nodes.includes(node.canvas.id))
    .filter((node) => essenceOf(node) !== essenceIn(services.configuration, node.id));
  await services.engine.commit('changeDraft', { user: caller.user, replaces: input.nodes, nodes });
  return { saved: nodes.length };
}

export const draftCalls = [
  call({
    method: 'GET',
    path: 'draft',
    summary: 'Show the caller’s saved draft',
    access: DESIGNERS,
    answer: shape({ nodes: listOf(OBJECT), savedAt: orNull(TIME), changes: CHANGES, overtaken: listOf(TEXT) }),
    handle: show,
  }),
  call({
    method: 'POST',
    path: 'draft',
    summary: 'Save edited nodes in the caller’s draft. Nothing is activated.',
    access: DESIGNERS,
    input: { flows: FLOWS, nodes: about('The ids of the edited nodes. Others stay in the draft.', listOf(TEXT)) },
    required: ['flows', 'nodes'],
    answer: shape({ saved: about('How many of them differ from what is deployed', COUNT) }),
    handle: save,
  }),
  call({
    method: 'POST',
    path: 'draft/discard',
    summary: 'Drop the caller’s saved draft',
    access: DESIGNERS,
    input: { nodes: about('Drop only the edits of these nodes', listOf(TEXT)) },
    answer: shape({}),
    async handle({ nodes: replaces }: { nodes?: string[] }, { services, caller: { user } }) {
      if (services.hasStore) await services.engine.commit('changeDraft', { user, replaces, nodes: [] });
      return {};
    },
  }),
];
