// Works out which wires a restore adds and removes. It reads flows, and changes nothing.
import { isConfigured } from '../../../../lib/model/config/node-types';
import {
  isConduit,
  type Conduit,
  type ConfiguredNode,
  type SavedWire,
  type WireEnd,
} from '../../../../lib/model/config/snapshots';
import { wireKey, type CanvasWires } from '../../../runtime/wiring/surroundings';
import { SecondWays } from '../wiring/second-ways';

type Side = Conduit['side'];

/** This package's nodes that work on a message and hand it on. */
const ON_THE_WAY = ['dispatch-step', 'dispatch-map', 'dispatch-call'];

export interface WireChanges {
  add: SavedWire[];
  remove: SavedWire[];
  /** Link nodes that would carry nothing: new ones are not added, and others are deleted. */
  idle: Set<string>;
}

export interface RestoreScope {
  /** Whether both ends of a saved wire will be there, with the ports that they had. */
  canWire: (wire: SavedWire) => boolean;
  /** The nodes are all that there were, as in a snapshot. A draft has only those that were edited. */
  isWhole: boolean;
  /** The ids of the nodes that the restore deletes or disables. */
  removed: string[];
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
  /** The saved wires that would deliver each message a second time, with the wires that deliver it now. */
  readonly doubling = new Map<SavedWire, SavedWire[]>();
  private readonly isWhole: boolean;
  private readonly restored: Set<string>;
  private readonly conduits: Conduit[];
  private readonly called: Map<string, WireEnd>;
  private readonly missing: SavedWire[];
  /** Wires that were not saved, with the side on which a restored node or conduit answers for them. */
  private readonly surplus: { wire: SavedWire; side: Side; cutsOut: boolean }[] = [];

  /** `present` are the wires of `now` once ports have moved. */
  constructor(
    nodes: ConfiguredNode[],
    private readonly now: CanvasWires,
    private readonly present: SavedWire[],
    { canWire, isWhole, removed }: RestoreScope,
  ) {
    this.isWhole = isWhole;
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
    const stillFeeding = new Set([...saved.values()].filter(canWire).map((wire) => socketOf(wire, 'out')));

    for (const wire of present.filter((each) => !saved.has(wireKey(each)))) {
      const { from, to } = wire;
      const isSent = senders.has(from.id) && (to.exit === undefined || receivers.has(from.id) || isConduit(from));
      const side = isSent ? 'out' : receivers.has(to.id) && !isConfigured(from.type) ? 'in' : undefined;
      if (!side || incomplete.has(socketOf(wire, side))) continue;
      // A sender that has its saved wire again is not cut out by losing a newer one.
      const feeds = side === 'in' ? now.follow([wire], side).wires : [];
      const isCutOut = ({ id }: WireEnd): boolean => {
        const own = feeds.filter((each) => each.from.id === id);
        return own.length === 0 || own.some((each) => !stillFeeding.has(socketOf(each, 'out')));
      };
      const others = this.othersAlong(wire, side).filter(isCutOut);
      if (others.length > 0 && others.every(({ type }) => type === 'debug')) continue;
      for (const other of others) this.inTheWay.set(other.id, other);
      this.surplus.push({ wire, side, cutsOut: others.length > 0 });
    }
    this.findDoubling((wire) => saved.has(wireKey(wire)), removed);
  }

  private findDoubling(isSaved: (wire: SavedWire) => boolean, removed: string[]): void {
    const cutsOut = new Map(this.surplus.map((each) => [each.wire, each.cutsOut]));
    const runs = (id: string): boolean =>
      !removed.includes(id) && (this.restored.has(id) || !this.now.nodes.get(id)?.d);
    const kept = this.present.filter((wire) => cutsOut.get(wire) !== false && runs(wire.to.id));
    const ways = new SecondWays(kept, this.missing, isSaved, (id) => this.isWhole && !this.restored.has(id));
    for (const wire of this.missing) {
      const rivals = ways.rivalsOf(wire);
      if (rivals.length > 0) this.doubling.set(wire, rivals);
      const unnamed = this.isWhole ? rivals.filter((rival) => !cutsOut.has(rival)) : [];
      for (const end of this.now.follow(unnamed, 'out').ends) if (end.type !== 'debug') this.inTheWay.set(end.id, end);
    }
  }

  /** Whether the wire stays out even with `cut`. A draft does not say that its author removed the other way. */
  staysOut(wire: SavedWire): boolean {
    const isSurplus = (rival: SavedWire): boolean => this.surplus.some((each) => each.wire === rival);
    return !this.isWhole && !(this.doubling.get(wire) ?? []).every(isSurplus);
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
      ON_THE_WAY.includes(type) ? !this.restored.has(id) : !isConfigured(type) && type !== 'subflow',
    );
  }

  /** Without `cut`, the nodes in the way keep their wires, and none is laid beside them: it would double each message. */
  changes(cut: boolean): WireChanges {
    const kept = this.surplus.filter(({ cutsOut }) => cutsOut && !cut);
    const taken = new Set(kept.map(({ wire, side }) => socketOf(wire, side)));
    const isBlocked = (wire: SavedWire): boolean =>
      (cut ? this.staysOut(wire) : this.doubling.has(wire)) ||
      taken.has(socketOf(wire, 'out')) ||
      (taken.has(socketOf(wire, 'in')) && !isConfigured(wire.from.type));
    const rivals = cut && this.isWhole ? [...this.doubling.values()].flat() : [];
    const remove = [...this.surplus.filter((each) => !kept.includes(each)).map(({ wire }) => wire), ...rivals];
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
