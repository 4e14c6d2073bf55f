// What Node-RED runs, which after a stop or a failed start is not what it has saved.
import type { Configuration } from '../../../lib/model/config/snapshots';
import { problem } from '../../../lib/model/problems/problem';
import type { FlowsEvent, Red, RuntimeState, SavedNode } from '../node-red';
import { configurationOf } from '../wiring/configuration';
import { Wiring } from '../wiring/wiring';
import { Standstill } from './standstill';
import { Survivors } from './survivors';

export class RunningFlows {
  /** The dispatches that only forward or look up. */
  readonly passingOn = new Set<string>();
  /** Is set unless all the saved flows are known to run. */
  standstill: Standstill | undefined;

  private flows: SavedNode[] = [];
  private known: Wiring | undefined;
  /** Is unset while no flow runs. */
  private active: Configuration | undefined;
  /** Is set from a failed start until all flows have stopped. */
  private survivors: Survivors | undefined;

  constructor(private readonly RED: Red) {
    this.standstill = new Standstill(RED, {});
  }

  get wiring(): Wiring {
    return (this.known ??= new Wiring(this.flows, (id) => this.passingOn.has(id)));
  }

  /** That of the flows which run or, if none does, of the saved ones. */
  get configuration(): Configuration {
    return this.active ?? this.standstill?.configuration ?? [];
  }

  get anyRunning(): boolean {
    return this.active !== undefined;
  }

  starting({ config }: FlowsEvent): void {
    this.use(config.flows);
  }

  started({ diff }: FlowsEvent): void {
    const { survivors } = this;
    this.use(survivors?.asRun(this.flows, diff?.rewired) ?? this.flows);
    this.active = configurationOf(this.flows);
    this.standstill = survivors && new Standstill(this.RED, problem('system', 'full-deploy-needed'));
  }

  stopping(): void {
    this.standstill = new Standstill(this.RED, { deploy: true });
  }

  stopped({ type }: FlowsEvent): void {
    if (type === 'full') [this.active, this.survivors] = [undefined, undefined];
  }

  standStill(state: RuntimeState): void {
    this.standstill = new Standstill(this.RED, state);
  }

  failedToStart(state: RuntimeState): void {
    const survivors = this.anyRunning ? new Survivors(this.RED, this.wiring) : undefined;
    this.survivors = survivors;
    this.standstill = new Standstill(this.RED, state, survivors?.cutOff());
  }

  private use(flows: SavedNode[]): void {
    this.flows = flows;
    this.known = undefined;
  }
}
