// The edits that a user has made in the editor and not deployed.
import { Type } from '@sinclair/typebox';
import { draftId } from '../../model/ids';
import { about, listOf, shape, TEXT } from '../../model/json-schema';
import type { DraftView } from '../../model/snapshot-views';
import { fingerprintOf, type Configuration } from '../../model/snapshots';
import { compare } from '../../snapshots/compare';
import { nodesOf } from '../../snapshots/stored';
import type { Access } from '../access';
import type { Context } from '../context';
import { FLOWS } from '../draft-input';
import { endpoint } from '../endpoint';
import { timeText } from '../views/wording';

const DESIGNERS: Access = [['flows.read', 'flows.write']];

function fingerprintIn(nodes: Configuration, id: string): string | undefined {
  const node = nodes.find((each) => each.id === id);
  return node && fingerprintOf(node);
}

async function show({ services, caller, language }: Context): Promise<DraftView> {
  // Every editor requests this as it loads, which is no reason to create a store.
  const draft = services.hasStore ? await services.engine.read('draftById', draftId(caller.user)) : undefined;
  const active = services.configuration;
  const edits = (draft?.edits ?? []).filter(({ node }) => fingerprintOf(node) !== fingerprintIn(active, node.id));
  const nodes = edits.map(({ node }) => node);
  const untouched = active.filter(({ id }) => !nodes.some((node) => node.id === id));
  const overtaken: string[] = [];
  for (const [snapshot, alike] of Map.groupBy(edits, (edit) => edit.snapshot)) {
    const then = await nodesOf(services.engine, snapshot);
    const moved = alike.filter(({ node: { id } }) => fingerprintIn(then, id) !== fingerprintIn(active, id));
    overtaken.push(...moved.map(({ node }) => node.name || node.canvas.id));
  }
  return {
    nodes,
    savedAt: edits.length > 0 ? timeText(Math.max(...edits.map(({ savedAt }) => savedAt))) : null,
    changes: compare(active, [...untouched, ...nodes], language),
    overtaken,
  };
}

/** Returns how many of the edited nodes differ from what is deployed. */
async function save(flows: object[], edited: string[], { services, caller }: Context): Promise<number> {
  const nodes = services
    .configurationOf(flows)
    .filter((node) => edited.includes(node.canvas.id))
    .filter((node) => fingerprintOf(node) !== fingerprintIn(services.configuration, node.id));
  await services.engine.commit('changeDraft', { user: caller.user, replaces: edited, nodes });
  return nodes.length;
}

export const draftEndpoints = [
  endpoint('GET draft', {
    summary: 'Show the caller’s saved draft',
    access: DESIGNERS,
    handle: (_input, context) => show(context),
  }),
  endpoint('POST draft', {
    summary: 'Save edited nodes in the caller’s draft. Nothing is activated.',
    access: DESIGNERS,
    body: shape({ flows: FLOWS, nodes: about('The ids of the edited nodes. Others stay in the draft.', listOf(TEXT)) }),
    handle: async ({ body }, context) => ({ saved: await save(body.flows, body.nodes, context) }),
  }),
  endpoint('POST draft/discard', {
    summary: 'Drop the caller’s saved draft',
    access: DESIGNERS,
    body: shape({ nodes: Type.Optional(about('Drop only the edits of these nodes', listOf(TEXT))) }),
    async handle({ body: { nodes: replaces } }, { services, caller: { user } }) {
      if (services.hasStore) await services.engine.commit('changeDraft', { user, replaces, nodes: [] });
      return {};
    },
  }),
];
