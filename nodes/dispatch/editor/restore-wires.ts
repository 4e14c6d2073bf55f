// Works out which wires a restore adds and removes. It reads flows, and changes nothing.
import { isConfigured } from '../../../lib/model/node-settings';
import {
  isConduit,
  type Conduit,
  type ConfiguredNode,
  type SavedWire,
  type WireEnd,
} from '../../../lib/model/snapshots';
import { wireKey, type CanvasWires } from '../../runtime/wiring/surroundings';

type Side = Conduit['side'];

export interface WireChanges {
  add: SavedWire[];
  remove: SavedWire[];
  /** Link nodes that would carry nothing: new ones are not added, and others are deleted. */
  idle: Set<string>;
}

export function savedWiresOf({ type, canvas: { id }, ports, surroundings }: ConfiguredNode): SavedWire[] {
  const own = ports.flatMap(({ port, wires }) => wires.map((to) => ({ from: { id, type }, port, to })));
  // A wire to a node that was missing even then has no type at its end.
  return [...own.filter(({ to }) => to.type), ...(surroundings?.incoming ?? []), ...(surroundings?.outgoing ?? [])];
}

/** An output port, or a node's input. */
const socketOf = ({ from, port, to }: SavedWire, side: Side): string => (side === 'out' ? `${from.id} ${port}` : to.id);
const sockets = (wires: SavedWire[]): Set<string> =>
  new Set(wires.flatMap((wire) => [socketOf(wire, 'in'), socketOf(wire, 'out')]));

export class WireRestore {
  /** The nodes that were wired in since, and that the saved wires would cut out. */
  readonly inTheWay = new Map<string, WireEnd>();
  private readonly restored: Set<string>;
  private readonly conduits: Conduit[];
  private readonly called: Map<string, WireEnd>;
  private readonly missing: SavedWire[];
  /** Wires that were not saved, with the side on which a restored node or conduit answers for them. */
  private readonly surplus: { wire: SavedWire; side: Side; cutsOut: boolean }[] = [];

  /** `present` are the wires of `now` once ports have moved, and `canWire` says whether both ends will be there. */
  constructor(
    nodes: ConfiguredNode[],
    private readonly now: CanvasWires,
    private readonly present: SavedWire[],
    canWire: (wire: SavedWire) => boolean,
  ) {
    this.restored = new Set(nodes.map(({ canvas }) => canvas.id));
    this.conduits = nodes.flatMap(({ surroundings }) => surroundings?.conduits ?? []);
    const calls = [...now.nodes.values()].filter(({ type }) => type === 'link call');
    this.called = new Map(
      calls.flatMap(({ id, type, links = [] }) => links.map((link) => [link, { id, type }] as const)),
    );
    const saved = new Map(nodes.flatMap(savedWiresOf).map((wire) => [wireKey(wire), wire]));
    const there = new Set(present.map(wireKey));
    this.missing = [...saved].flatMap(([key, wire]) => (!there.has(key) && canWire(wire) ? wire : []));
    // Where a former end is gone, the wires of today have probably taken its place.
    const incomplete = sockets([...saved.values()].filter((wire) => !canWire(wire)));
    const idsOn = (side: Side): string[] => this.conduits.flatMap((each) => (each.side === side ? each.canvas.id : []));
    const knowing = nodes.flatMap(({ surroundings, canvas }) => (surroundings ? canvas.id : []));
    const [senders, receivers] = [new Set([...this.restored, ...idsOn('out')]), new Set([...knowing, ...idsOn('in')])];

    for (const wire of present.filter((each) => !saved.has(wireKey(each)))) {
      const { from, to } = wire;
      const isSent = senders.has(from.id) && (to.exit === undefined || receivers.has(from.id) || isConduit(from));
      const side = isSent ? 'out' : receivers.has(to.id) && !isConfigured(from.type) ? 'in' : undefined;
      if (!side || incomplete.has(socketOf(wire, side))) continue;
      const others = this.othersAlong(wire, side);
      if (others.length > 0 && others.every(({ type }) => type === 'debug')) continue;
      for (const other of others) this.inTheWay.set(other.id, other);
      this.surplus.push({ wire, side, cutsOut: others.length > 0 });
    }
  }

  /** The nodes that lose messages with this wire, other than routes and ends, which a restore is there to change. */
  othersAlong(wire: SavedWire, side: Side): WireEnd[] {
    const { ends, conduits } = this.now.follow([wire], side);
    if (side === 'in')
      return [
        ...ends.filter(({ id }) => !this.restored.has(id)),
        ...conduits.flatMap(({ id }) => this.called.get(id) ?? []),
      ];
    return ends.filter(({ id, type }) =>
      type === 'dispatch-step' ? !this.restored.has(id) : !isConfigured(type) && type !== 'subflow',
    );
  }

  /** Without `cut`, the nodes in the way keep their wires, and none is laid beside them: it would double each message. */
  changes(cut: boolean): WireChanges {
    const kept = this.surplus.filter(({ cutsOut }) => cutsOut && !cut);
    const taken = new Set(kept.map(({ wire, side }) => socketOf(wire, side)));
    const isBlocked = (wire: SavedWire): boolean =>
      taken.has(socketOf(wire, 'out')) || (taken.has(socketOf(wire, 'in')) && !isConfigured(wire.from.type));
    const remove = this.surplus.filter((each) => !kept.includes(each)).map(({ wire }) => wire);
    const add = this.missing.filter((wire) => !isBlocked(wire));
    const idle = this.idleLinks(
      [...this.present.filter((wire) => !remove.includes(wire)), ...add],
      [...remove, ...this.missing.filter(isBlocked)],
    );
    const touchesIdle = ({ from, to }: SavedWire): boolean => idle.has(from.id) || idle.has(to.id);
    return {
      add: add.filter((wire) => !touchesIdle(wire)),
      remove: [...new Set([...remove, ...this.present.filter(touchesIdle)])],
      idle,
    };
  }

  private idleLinks(wires: SavedWire[], leftOut: SavedWire[]): Set<string> {
    const idle = new Set<string>();
    const isSaved = (id: string): boolean =>
      this.now.nodes.has(id) && this.conduits.some(({ canvas }) => canvas.id === id);
    const suspects = leftOut.flatMap(({ from, to }) => [from, to]);
    for (const { id, type } of suspects) {
      if (!['link in', 'link out'].includes(type) || idle.has(id) || isSaved(id) || this.called.has(id)) continue;
      const own = wires.filter(
        ({ from, to }) => (from.id === id || to.id === id) && !idle.has(from.id) && !idle.has(to.id),
      );
      if (own.some(({ to }) => to.id === id) && own.some(({ from }) => from.id === id)) continue;
      idle.add(id);
      suspects.push(...own.flatMap(({ from, to }) => [from, to]));
    }
    return idle;
  }
}
