// What calls are told about a draft, and how that becomes something to try.
import { Trial } from '../engine/snapshots/trial';
import { problem, ProblemError } from '../model/problem';
import { outputsOf } from '../model/rules';
import type { ReplayRequest } from '../model/snapshot-views';
import type { ConfiguredNode } from '../model/snapshots';
import type { Services } from './call';
import { about, listOf, orNull, TEXT, type Schema } from './schema';

const open = (properties: Record<string, Schema>, required: string[]): Schema => ({
  type: 'object',
  properties,
  required,
});
const subflowPorts = listOf(
  open({ wires: listOf(open({ id: TEXT, port: { type: 'integer', maximum: 10_000 } }, ['id'])) }, ['wires']),
);

export const FLOWS = about(
  'Flows in the form of a flows file. Of other packages’ nodes, only what decides the wiring is read.',
  listOf(
    open(
      {
        id: TEXT,
        type: TEXT,
        z: orNull(TEXT),
        wires: listOf(listOf(TEXT)),
        links: listOf(TEXT),
        in: subflowPorts,
        out: subflowPorts,
      },
      ['id', 'type'],
    ),
  ),
);

export function requestFor({ id, rules, settings, ports }: ConfiguredNode): ReplayRequest {
  const { rules: asSaved, ...rest } = settings;
  const unwired = outputsOf(rules ?? []).filter((output) => !ports.some((port) => port.output === output));
  return { node: id, rules: rules ?? asSaved, settings: rest, unwired };
}

/** The deployed dispatch with this id or, for the id of one in a subflow, each of its instances. */
export function deployedDispatches(services: Services, id: string): ConfiguredNode[] {
  const found = services.configuration.filter(
    (node) => node.type === 'dispatch' && [node.id, node.canvas.id].includes(id),
  );
  if (found.length === 0) throw new ProblemError(problem('data', 'dispatch-not-found', { id }));
  return found;
}

/** What the request leaves out stays as it is deployed. A new output counts as wired. */
export function trialOf(services: Services, deployed: ConfiguredNode, request: Partial<ReplayRequest> = {}): Trial {
  const { id } = deployed;
  const active = requestFor(deployed);
  const { rules = active.rules, unwired = active.unwired ?? [] } = request;
  const settings = { ...active.settings, ...request.settings };
  return new Trial({ id, ...services.withEnvironment({ node: id }, { rules, settings, unwired }).value });
}
