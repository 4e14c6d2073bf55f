// A draft (flows that are not deployed) as requests send it, and the `Trial` that runs its rules without side effects.
import { Type } from '@sinclair/typebox';
import { about, listOf, orNull, TEXT } from '../model/json-schema';
import { problem, ProblemError } from '../model/problem';
import { outputsOf } from '../model/rules';
import type { ReplayRequest } from '../model/snapshot-views';
import type { ConfiguredNode } from '../model/snapshots';
import { Trial } from '../snapshots/trial';
import type { Services } from './context';

const WIRE = Type.Object({ id: TEXT, port: Type.Optional(Type.Integer({ maximum: 10_000 })) });
const SUBFLOW_PORTS = listOf(Type.Object({ wires: listOf(WIRE) }));

export const FLOWS = about(
  'Flows in the form of a flows file. Of other packages’ nodes, only what decides the wiring is read.',
  listOf(
    Type.Object({
      id: TEXT,
      type: TEXT,
      z: Type.Optional(orNull(TEXT)),
      wires: Type.Optional(listOf(listOf(TEXT))),
      links: Type.Optional(listOf(TEXT)),
      in: Type.Optional(SUBFLOW_PORTS),
      out: Type.Optional(SUBFLOW_PORTS),
    }),
  ),
);

/** The request that replays stored messages under this node's rules and settings. */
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
