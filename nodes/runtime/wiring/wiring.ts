// What reaches what, in one deployed state of the flows.
import { routeName } from '../../../lib/model/config/destinations';
import { kindOf, settles, type NodeType } from '../../../lib/model/config/node-types';
import type { Problem } from '../../../lib/model/problems/problem';
import { isTimer, isCall } from '../node-kinds';
import type { SavedNode } from '../node-red';
import { findDeadEnd, type Passed, type Terrain } from './dead-ends';
import { buildGraph, type Graph, type Vertex } from './graph';
import { numbersOfUnnamed } from './names';

/** What the messages from some place can reach, up to the first result node, route or storing dispatch on each way. */
export interface Reach {
  /** Routes with nothing but wires, junctions, links and subflow ports before them. */
  targets: string[];
  /** Other nodes get the message itself. */
  others: boolean;
  /** Routes that lie behind such other nodes, and every storing dispatch that is reached. */
  beyond: string[];
  result: boolean;
  /** Everything on the way. */
  vertices: Vertex[];
  /** The first nodes that get the message, other than target routes. */
  firstOthers: Vertex[];
  /** Why one of the ways is cut off. */
  deadEnd?: Problem;
}

/** Whether a route, or a dispatch that stores, lies on the way. */
export const reachesStore = ({ targets, beyond }: Reach): boolean => targets.length + beyond.length > 0;

const hasEnd = (reach: Reach): boolean => reach.result || reachesStore(reach);

/** A call that is an end may still send by its second output. */
const isLast = (vertex: Vertex): boolean => isResult(vertex) && vertex.ports.every(({ length }) => length === 0);

const isStep = ({ saved }: Vertex): boolean => saved.type === 'dispatch-step';

const isResult = ({ saved, ports }: Vertex): boolean => settles(saved.type, Boolean(ports[0]?.length));

export class Wiring implements Terrain {
  readonly graph: Graph;
  private readonly known = new Map<string, Reach>();
  private readonly answers = new Map<string, boolean>();
  private readonly saved: Map<string, SavedNode>;
  private numbers: Map<string, number> | undefined;
  private dispatchFed: Set<string> | undefined;
  private enabled: Wiring | undefined;

  /** `passesOn` is true for the dispatches that only forward or look up, and so end no attempt. */
  constructor(
    readonly flows: SavedNode[],
    private readonly passesOn: (id: string) => boolean,
  ) {
    this.graph = buildGraph(flows);
    this.saved = new Map(flows.map((saved) => [saved.id, saved]));
  }

  /** The wiring as it would be if no node or tab were disabled. */
  get allEnabled(): Wiring {
    if (!this.enabled) {
      const flows = this.flows.map((saved) => ({ ...saved, d: false, disabled: false }));
      this.enabled = this.flows.some(({ d, disabled }) => d || disabled) ? new Wiring(flows, this.passesOn) : this;
    }
    return this.enabled;
  }

  savedNode(id: string | undefined): SavedNode | undefined {
    return id === undefined ? undefined : this.saved.get(id);
  }

  ifEnabled(id: string): Vertex | undefined {
    return this.allEnabled.graph.get(id);
  }

  /** Any link node can be called by name. A stored message has lost its caller. */
  callerOf(id: string): Vertex | undefined {
    return this.passesOn(id) ? this.ofType('link in').find((entry) => this.reaches(entry.id, id)) : undefined;
  }

  disabledWay(id: string): Vertex | undefined {
    const vertex = this.ifEnabled(id);
    if (!vertex) return undefined;
    return vertex.saved.type.startsWith('link ') || reachesStore(this.allEnabled.fromNode(id)) ? vertex : undefined;
  }

  /** Undefined for a node that has a name. */
  numberOf({ id }: SavedNode): number | undefined {
    return (this.numbers ??= numbersOfUnnamed(this.flows)).get(id);
  }

  /** Of a dispatch or route. Undefined inside a packaged subflow. */
  nameOf(id: string): string | undefined {
    const { saved, within } = this.graph.get(id) ?? {};
    return saved && routeName(kindOf(saved.type) ?? 'route', saved.name, this.numberOf(saved), within);
  }

  /** What a message reaches that enters the node. */
  fromNode(id: string): Reach {
    return this.remember(id, () => [id]);
  }

  fromPort(id: string, port: number): Reach {
    return this.remember(`${id} port ${port}`, () => this.graph.get(id)?.ports[port] ?? [], id);
  }

  /** Why a port is cut off, if its wire to `target` has a part in that. */
  deadEndAlong(id: string, port: number, target: string): Problem | undefined {
    return this.fromPort(id, port).deadEnd && this.walk([target], id).deadEnd;
  }

  /** Whether an attempt that leaves the route can end. A route in a packaged subflow cannot be seen, and is trusted. */
  reachesEnd(route: string): boolean {
    return this.ask(route, () => hasEnd(this.fromPort(route, 0)) || !this.graph.has(route));
  }

  /** Whether a message that enters the node can go on to an end. */
  leadsToEnd(id: string): boolean {
    return hasEnd(this.fromNode(id)) || !this.graph.has(id);
  }

  /** Whether a message that enters the node may come to a call, with no step before that unless `pastSteps`. */
  leadsToCall(id: string, pastSteps = false): boolean {
    return this.ask(`call ${id} ${pastSteps}`, () =>
      this.finds(
        [id],
        ({ saved }) => isCall(saved.type),
        (vertex) => !pastSteps && isStep(vertex),
      ),
    );
  }

  leadsToStep(id: string): boolean {
    return this.ask(`step ${id}`, () => this.fromNode(id).vertices.some(isStep));
  }

  /** Whether a message that leaves by the port can come to `to` within the same attempt. */
  leadsFromPortTo(id: string, port: number, to: string): boolean {
    const starts = this.graph.get(id)?.ports[port] ?? [];
    return this.ask(`to ${id} ${port} ${to}`, () => this.finds(starts, (vertex) => vertex.id === to, isStep));
  }

  /** Whether a node with several wired outputs reaches an end only by way of `other`. */
  allWaysPass(id: string, other: string): boolean {
    return this.ask(`pass ${id} ${other}`, () => {
      const ports = this.graph.get(id)?.ports.filter(({ length }) => length > 0) ?? [];
      const isEnd = (vertex: Vertex): boolean => vertex.id !== other && this.isEnd(vertex);
      return (
        ports.length > 1 && this.leadsToEnd(id) && !this.finds(ports.flat(), isEnd, (vertex) => vertex.id === other)
      );
    });
  }

  /** The calls and link calls that a message from the port cannot pass by, unless it comes back to the node. */
  callsOnAllWays(id: string, port: number): string[] {
    const starts = this.graph.get(id)?.ports[port] ?? [];
    const isUnavoidable = (call: string): boolean => {
      const stops = (vertex: Vertex): boolean => vertex.id === id || vertex.id === call;
      return (
        this.finds(starts, (vertex) => vertex.id === call, stops) &&
        !this.finds(starts, (vertex) => this.isEnd(vertex), stops)
      );
    };
    return this.fromPort(id, port)
      .vertices.filter(({ saved }) => isCall(saved.type) || saved.type === 'link call')
      .map((vertex) => vertex.id)
      .filter((call) => this.ask(`always ${id} ${port} ${call}`, () => isUnavoidable(call)));
  }

  /** Whether a result node or step with reply rules lies behind the node. */
  leadsToReplyRules(id: string): boolean {
    const hasRules = ({ saved: { replyRules } }: Vertex): boolean => Array.isArray(replyRules) && replyRules.length > 0;
    return this.ask(`rules ${id}`, () => this.fromNode(id).vertices.some(hasRules));
  }

  /** A Catch node may get any message. */
  leadsToTimer(id: string): boolean {
    return this.ask(`timer ${id}`, () =>
      this.graph
        .values()
        .filter((vertex) => vertex.id === id || vertex.saved.type === 'catch')
        .some((start) => this.behind(start.id).some(({ saved }) => isTimer(saved.type))),
    );
  }

  /** All that the messages from a node's outputs can come to. */
  behind(id: string): Vertex[] {
    return this.graph.get(id)?.ports.flatMap((_, port) => this.fromPort(id, port).vertices) ?? [];
  }

  isBehind(id: string, other: string): boolean {
    return this.ask(`behind ${id} ${other}`, () => this.behind(id).some((vertex) => vertex.id === other));
  }

  /** Whether a route's messages come to `id`, and only by way of `other`. */
  liesOnlyPast(route: string, id: string, other: string): boolean {
    const starts = this.graph.get(route)?.ports.flat() ?? [];
    return (
      this.isBehind(route, id) &&
      !this.finds(
        starts,
        (vertex) => vertex.id === id,
        (vertex) => vertex.id === other,
      )
    );
  }

  reaches(from: string, to: string): boolean {
    return this.fromNode(from).vertices.some(({ id }) => id === to);
  }

  routesFrom(id: string, port: number): string[] {
    const { targets, beyond } = this.fromPort(id, port);
    return [...new Set([...targets, ...beyond])].filter((end) => this.graph.get(end)?.saved.type === 'dispatch-route');
  }

  fedByDispatch(route: string): boolean {
    this.dispatchFed ??= new Set(
      this.ofType('dispatch')
        .filter(({ id }) => !this.passesOn(id))
        .flatMap(({ id, ports }) => ports.flatMap((_, port) => this.routesFrom(id, port))),
    );
    return this.dispatchFed.has(route);
  }

  ofType(...types: (NodeType | 'link in')[]): Vertex[] {
    return types.flatMap((type) => [...this.graph.values()].filter(({ saved }) => saved.type === type));
  }

  /** Whether a change to any of these saved nodes restarts the node, or one on the way of its messages. */
  touches(id: string, changed: ReadonlySet<string>): boolean {
    const vertex = this.graph.get(id);
    if (!vertex) return true;
    return [vertex, ...this.behind(id)].some(({ owners }) => owners.some((owner) => changed.has(owner)));
  }

  private ask(question: string, answer: () => boolean): boolean {
    let known = this.answers.get(question);
    if (known === undefined) this.answers.set(question, (known = answer()));
    return known;
  }

  private hasOperations({ id, saved }: Vertex): boolean {
    return kindOf(saved.type) !== undefined && !this.passesOn(id);
  }

  private isEnd(vertex: Vertex): boolean {
    return isResult(vertex) || this.hasOperations(vertex);
  }

  /** Whether the messages from `starts` come to a sought node, before an end or one at which the search `stops`. */
  private finds(starts: string[], isSought: (vertex: Vertex) => boolean, stops: (vertex: Vertex) => boolean): boolean {
    const ids = new Set(starts);
    for (const id of ids) {
      const vertex = this.graph.get(id);
      if (!vertex) continue;
      if (isSought(vertex)) return true;
      if (isLast(vertex) || this.hasOperations(vertex) || stops(vertex)) continue;
      for (const next of [...vertex.ports.flat(), ...vertex.detours]) ids.add(next);
    }
    return false;
  }

  private remember(name: string, starts: () => string[], from?: string): Reach {
    let reach = this.known.get(name);
    if (!reach) this.known.set(name, (reach = this.walk(starts(), from)));
    return reach;
  }

  private walk(starts: string[], from?: string): Reach {
    const reach: Reach = { targets: [], others: false, beyond: [], result: false, vertices: [], firstOthers: [] };
    const passed: Passed[] = [];
    const direct = new Set(starts);
    const indirect = new Set<string>();
    // A loop over a set also yields what is added during it, and yields nothing twice.
    for (const ids of [direct, indirect]) {
      for (const id of ids) {
        const vertex = this.graph.get(id);
        if (!vertex) continue;
        reach.vertices.push(vertex);
        if (vertex.saved.type === 'dispatch-route' && ids === direct) {
          reach.targets.push(id);
          continue;
        }
        reach.others ||= !vertex.conduit;
        if (ids === direct && !vertex.conduit) reach.firstOthers.push(vertex);
        reach.result ||= isResult(vertex);
        if (isLast(vertex)) continue;
        if (this.hasOperations(vertex)) reach.beyond.push(id);
        else {
          passed.push({ vertex, isDirect: ids === direct });
          for (const next of vertex.ports.flat()) (vertex.conduit ? ids : indirect).add(next);
          for (const next of vertex.detours) indirect.add(next);
        }
      }
    }
    const origin = from === undefined ? undefined : { id: from, passesOn: this.passesOn(from) };
    return { ...reach, deadEnd: findDeadEnd(starts, passed, this, origin) };
  }
}
