// From a draft (flows that are not deployed) to the `Trial` that runs it without side effects.
import { isSameNode, type Configuration, type ConfiguredNode } from '../../model/config/snapshots';
import { Past } from '../../snapshots/past';
import type { Replayed } from '../../snapshots/replay';
import { Trial, validTrial, type Resolve, type TrialSetting } from '../../snapshots/trial';
import type { Services } from '../context';

/** A dispatch's `rules` are among its settings if they are not a list. */
export const savedProperties = ({ settings, rules }: ConfiguredNode): Record<string, unknown> => ({
  rules,
  ...settings,
});

/** A node that is not deployed yet gets the environment of its tab. */
export const resolverOf =
  (services: Services): Resolve =>
  (node) => {
    const { id, canvas } = node;
    const isThere = services.configuration.some((each) => each.id === id && each.canvas.z === canvas.z);
    return services.withEnvironment({ node: id, flow: isThere ? undefined : canvas.z }, savedProperties(node)).value;
  };

/** The dispatch with this id or, for the id of one in a subflow, each of its instances. */
export const dispatchesIn = (nodes: Configuration, id: string): ConfiguredNode[] =>
  nodes.filter((node) => node.type === 'dispatch' && [node.id, node.canvas.id].includes(id));

/** Whether a node of the draft, or a route or dispatch straight behind it, differs from what was `before`. */
export function changesWayIn(node: ConfiguredNode, draft: Configuration, before: Configuration): boolean {
  const ids = [node.id, ...node.ports.flatMap(({ reach }) => [...(reach?.direct ?? []), ...(reach?.dispatches ?? [])])];
  const named = (nodes: Configuration, id: string): ConfiguredNode | undefined => nodes.find((each) => each.id === id);
  return ids.some((id) => !isSameNode(named(draft, id), named(before, id)));
}

/** Sets a draft of a dispatch beside what is deployed and what has been. Throws if the draft is invalid. */
export function replayedOf(services: Services, draft: Omit<TrialSetting, 'resolve'>): Replayed {
  const { engine, configuration: nodes } = services;
  const route = draft.dispatch.id;
  const resolve = resolverOf(services);
  const [dispatch] = dispatchesIn(nodes, route);
  return {
    route,
    draft: new Trial({ ...draft, resolve }),
    active: dispatch && validTrial({ dispatch, nodes, resolve }),
    past: new Past(engine, route, nodes, resolve),
  };
}
