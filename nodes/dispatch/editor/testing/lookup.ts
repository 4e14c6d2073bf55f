// Tries messages on the server, which sends and stores nothing.
import type { LookupView } from '../../../../lib/model/api/views';
import type { Destination } from '../../../../lib/model/config/destinations';
import { ApiError, callApi } from '../../../editor/api';
import { flowsBehind, type FlowEntry } from '../../../editor/canvas/flows';
import { savedWiring } from '../../../runtime/wiring/configuration';
import { executes, text, type DispatchNode, type Options, type SavedTest, type TestMessage } from '../node';
import { trialRequestOf } from './trial';

export type Lookup = (message: TestMessage) => Promise<LookupView>;

/** Tries messages on the node as it is in `flows`. One that does not run there has no wiring, and only its rules count. */
export function lookupIn(flows: FlowEntry[], node: DispatchNode): Lookup {
  const behind = flowsBehind(savedWiring(flows), node.id);
  const entry = flows.find(({ id }) => id === node.id) as (FlowEntry & Options) | undefined;
  const request =
    behind.length > 0 || !entry
      ? { node: node.id, flow: node.z, group: node.g, flows: behind }
      : { ...trialRequestOf(node, entry.rules, entry), schema: executes(entry) ? entry.schema : undefined };
  return ({ payload, headers, msg }) => callApi('lookup', { ...request, payload, headers, msg });
}

const quoted = (value: string): string => text('rules.quoted', { value });
const outputInWords = (to: string | null): string => (to === null ? text('saved.noMatch') : quoted(to));
const namesOf = (destinations: Destination[]): string => destinations.map(({ name }) => quoted(name)).join(', ');

function differenceOf({ to, targets }: SavedTest, view: LookupView): string | null {
  const reached = view.results.flatMap(({ destinations }) => destinations);
  if (!Array.isArray(targets) || targets.length === 0) {
    const isSame = to === view.to || view.results.some((result) => result.to === to);
    return isSame ? null : text('saved.differs', { expected: outputInWords(to), actual: outputInWords(view.to) });
  }
  // A renamed route keeps its id, and a copied one its name.
  if (targets.every((target) => reached.some(({ id, name }) => id === target?.id || name === target?.name)))
    return null;
  return text('saved.differs', { expected: namesOf(targets), actual: namesOf(reached) || outputInWords(view.to) });
}

async function failureOf(lookup: Lookup, test: SavedTest): Promise<string | null> {
  try {
    const view = await lookup(test);
    const [later] = test.to === null ? [] : view.laterCases;
    return view.error?.message ?? differenceOf(test, view) ?? (later ? text('test.record', later) : null);
  } catch (error) {
    if (error instanceof ApiError && [400, 413].includes(error.status)) return error.message;
    throw error;
  }
}

/** For each test why it fails, or null if it passes. It rejects if the server cannot be asked. */
export async function runTests(
  flows: () => FlowEntry[],
  node: DispatchNode,
  tests: SavedTest[],
): Promise<(string | null)[]> {
  if (tests.length === 0) return [];
  const lookup = lookupIn(flows(), node);
  return Promise.all(tests.map((test) => failureOf(lookup, test)));
}
