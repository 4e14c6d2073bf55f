// Where a dispatch's stored messages really went, by the snapshots under which they arrived.
import type { Engine } from '../engine/engine';
import { destinationsOf, distinct, type Destination } from '../model/config/destinations';
import type { Configuration } from '../model/config/snapshots';
import type { StoredRecord } from '../model/records/record';
import { storable } from '../model/work/ids';
import type { Operation } from '../model/work/operations';
import { nodesOf } from './stored';
import { outputsIn, validTrial, type Resolve, type Trial } from './trial';

export interface StoredMessage {
  operation: Operation;
  record: StoredRecord;
}

export interface Way {
  outputs: string[];
  /** Empty if the message did not get past the dispatch. */
  destinations: Destination[];
}

/** The dispatch under one snapshot. */
interface Era {
  settings: Record<string, unknown>;
  /** By output. */
  destinations: Map<string, Destination[]>;
  /** Its rules, if it sent to every match. An operation stores only one output, so the others are worked out again. */
  everyMatch?: Trial;
}

export class Past {
  private readonly eras = new Map<number | null, Era>();

  /** `deployed` stands in for a snapshot that does not have the dispatch. */
  constructor(
    private readonly engine: Engine,
    private readonly route: string,
    private readonly deployed: Configuration,
    private readonly resolve: Resolve,
  ) {}

  async wayOf({ operation, record }: StoredMessage): Promise<Way> {
    const { output, snapshot, attempts, status } = operation;
    if (output === null) return { outputs: [], destinations: [] };
    if (attempts === 0 && status !== 'completed' && status !== 'queued' && status !== 'running') {
      return { outputs: [output], destinations: [] };
    }
    const era = await this.eraAt(snapshot);
    const matched = era.everyMatch ? outputsIn(era.everyMatch.judge({ record })).map(storable) : [];
    const outputs = [output, ...(matched.includes(output) ? matched.filter((each) => each !== output) : [])];
    return { outputs, destinations: distinct(outputs.flatMap((each) => era.destinations.get(each) ?? [])) };
  }

  /** The dispatch's settings when the message arrived. */
  async settingsFor({ operation }: StoredMessage): Promise<Record<string, unknown>> {
    return (await this.eraAt(operation.snapshot)).settings;
  }

  private async eraAt(snapshot: number | null): Promise<Era> {
    const era = this.eras.get(snapshot) ?? this.eraOf(await nodesOf(this.engine, snapshot));
    this.eras.set(snapshot, era);
    return era;
  }

  private eraOf(snapshot: Configuration): Era {
    const nodes = snapshot.some(({ id }) => id === this.route) ? snapshot : this.deployed;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const dispatch = byId.get(this.route);
    // A message that has an output was split and checked when it arrived.
    const resolve: Resolve = (node) => ({ ...this.resolve(node), each: '', schema: '', deliveryId: '' });
    const trial = dispatch && validTrial({ dispatch, nodes, resolve, isUnknown: () => true });
    const destinations = (dispatch?.ports ?? []).map((port): [string, Destination[]] => [
      storable(trial?.rules.outputs[port.port] ?? port.output ?? ''),
      destinationsOf(port, byId),
    ]);
    return {
      settings: dispatch ? this.resolve(dispatch) : {},
      destinations: new Map(destinations),
      everyMatch: trial?.all ? trial : undefined,
    };
  }
}
