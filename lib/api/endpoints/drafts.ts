// The edits that a user has made in the editor and not deployed.
import { Type, type Static } from '@sinclair/typebox';
import { about, listOf, NAME, shape, TEXT } from '../../model/api/json-schema';
import type { DraftView } from '../../model/api/views/snapshots';
import { FLOWS } from '../../model/config/flows';
import { isOneOf } from '../../model/config/node-settings';
import {
  areSameTests,
  isSameNode,
  SAMPLE_PROPERTIES,
  type Configuration,
  type ConfiguredNode,
  type Removal,
} from '../../model/config/snapshots';
import { draftId } from '../../model/work/ids';
import { compare } from '../../snapshots/compare';
import { nodesOf } from '../../snapshots/stored';
import { ConfigurationWords } from '../../snapshots/words';
import type { Access } from '../access';
import type { Context, Services } from '../context';
import { endpoint } from '../endpoint';
import { timeText } from '../views/wording';

const DESIGNERS: Access = [['flows.read', 'flows.write']];

const SAVE_BODY = shape({
  flows: FLOWS,
  nodes: about('The ids of the edited nodes, also of deleted ones. Others stay in the draft.', listOf(TEXT)),
  editor: Type.Optional(
    about('Names the page that saves. This replaces all of its earlier edits, and no other page’s.', NAME),
  ),
});

const nodeIn = (nodes: Configuration, id: string): ConfiguredNode | undefined => nodes.find((each) => each.id === id);

/** Tests are no part of a configuration. A draft that leaves them out keeps the deployed ones. */
const changesTests = ({ canvas, samples }: ConfiguredNode, services: Services): boolean =>
  samples?.tests !== undefined && !areSameTests(samples.tests, services.deployedTests(canvas.id));

async function show({ services, caller, language }: Context): Promise<DraftView> {
  // Every editor requests this as it loads, which is no reason to create a store.
  const draft = services.hasStore ? await services.engine.read('draftById', draftId(caller.user)) : undefined;
  const active = services.configuration;
  const newest = new Map(draft?.edits.map((edit) => [edit.node.id, edit]));
  const edits = [...newest.values()].filter(
    ({ node, removed }) =>
      !isSameNode(removed ? undefined : node, nodeIn(active, node.id)) || changesTests(node, services),
  );
  const nodes = edits.flatMap(({ node, removed }) => (removed ? [] : node));
  const untouched = active.filter(({ id }) => !edits.some(({ node }) => node.id === id));
  const words = new ConfigurationWords(
    language,
    edits.map(({ node }) => node),
  );
  const overtaken: string[] = [];
  for (const [snapshot, alike] of Map.groupBy(edits, (edit) => edit.snapshot)) {
    const then = await nodesOf(services.engine, snapshot);
    const moved = alike.filter(({ node: { id } }) => !isSameNode(nodeIn(then, id), nodeIn(active, id)));
    overtaken.push(...moved.map(({ node }) => node.name || words.node(node.id)));
  }
  const testChanges = nodes
    .filter((node) => nodeIn(active, node.id) && changesTests(node, services))
    .map(({ id }) => ({ node: id, nodeName: words.node(id), text: words.say('tests-changed') }));
  return {
    nodes,
    removals: edits.flatMap(({ node, removed }) => (removed ? { node, removed } : [])),
    savedAt: edits.length > 0 ? timeText(Math.max(...edits.map(({ savedAt }) => savedAt))) : null,
    changes: [...compare(active, [...untouched, ...nodes], language), ...testChanges],
    overtaken,
  };
}

/** Returns how many of the edited nodes differ from what is deployed. */
async function save({ flows, nodes: edited, editor }: Static<typeof SAVE_BODY>, context: Context): Promise<number> {
  const { services, caller } = context;
  const active = services.configuration;
  const isEdited = ({ canvas }: ConfiguredNode): boolean => edited.includes(canvas.id);
  const entryOf = ({ canvas }: ConfiguredNode): Record<string, unknown> | undefined =>
    flows.find(({ id }) => id === canvas.id);
  const drafted = services.configurationOf(flows);
  const nodes = drafted
    .filter(isEdited)
    .map((node) => {
      const samples = Object.entries(entryOf(node) ?? {}).filter(([name]) => isOneOf(SAMPLE_PROPERTIES, name));
      return { ...node, samples: Object.fromEntries(samples) };
    })
    .filter((node) => !isSameNode(node, nodeIn(active, node.id)) || changesTests(node, services));
  const removals = active
    .filter((node) => isEdited(node) && !nodeIn(drafted, node.id))
    .map((node): Removal => {
      const entry = entryOf(node);
      return { node, removed: entry ? (entry.d ? 'disabled' : 'stopped') : 'deleted' };
    });
  const replaces = editor === undefined ? edited : undefined;
  await services.engine.commit('changeDraft', { user: caller.user, editor, replaces, nodes, removals });
  return nodes.length + removals.length;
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
    body: SAVE_BODY,
    handle: async ({ body }, context) => ({ saved: await save(body, context) }),
  }),
  endpoint('POST draft/discard', {
    summary: 'Drop the caller’s saved draft',
    access: DESIGNERS,
    body: shape({
      nodes: Type.Optional(about('Drop only the edits of these nodes', listOf(TEXT))),
      editor: Type.Optional(about('Drop only the edits of this page', NAME)),
    }),
    async handle({ body: { nodes: replaces, editor } }, { services, caller: { user } }) {
      if (services.hasStore) await services.engine.commit('changeDraft', { user, editor, replaces, nodes: [] });
      return {};
    },
  }),
];
