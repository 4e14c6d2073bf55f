// What all of this package's nodes share in one Node-RED, across deploys.
import type { Accounts, DeployedConnection, Placed, Resolved, Services } from '../../lib/api/context';
import type { ApiState } from '../../lib/api/state';
import type { Connection } from '../../lib/calls/connection';
import type { Credentials } from '../../lib/calls/sign-in/sign-in';
import type { Engine } from '../../lib/engine/engine';
import { MAX_MESSAGE_BYTES } from '../../lib/document/limits';
import { readSettings, type Settings } from '../../lib/engine/settings';
import type { CompileExpression } from '../../lib/mapping/compile-field';
import type { Configuration } from '../../lib/model/config/snapshots';
import { describe, problem, ProblemError, type Language, type Problem } from '../../lib/model/problems/problem';
import type { Runs } from '../../lib/runs/runs';
import { accountsOf } from './accounts';
import type { FixedConnection } from '../../lib/testing/connections';
import { connectionOf } from './calls/connections';
import { Deployer } from './deploy/deployer';
import { nodeAt, withEnvironment } from './deploy/environment';
import { Gate } from './deploy/gate';
import { flowsOf, holdFlows, isolateFlows, type Flow } from './deploy/hold-flows';
import { partsOf } from './deploy/parts';
import { activeProject, storedSetting } from './deploy/project';
import { RunningFlows } from './deploy/running-flows';
import { startFailed } from './deploy/stop-reason';
import { keepParsedBytes } from './ingress/parsed-bytes';
import { expressionsOf } from './jsonata';
import { Brokers } from './mqtt/brokers';
import type { FlowsEvent, Red, RuntimeEvent, RuntimeState } from './node-red';
import { ProjectStore } from './project-store';
import { SignalScopes } from './steps/signal-scopes';
import { StepFinder } from './steps/step-finder';
import { tableUses } from './tables/uses';
import { installationOf, runningNodeRed, SANDBOX_SCRIPT, type RedSettings } from './testing/installation';
import { Tracker } from './tracking/tracker';
import { configurationOf } from './wiring/configuration';
import type { Wiring } from './wiring/wiring';

/** How long a stop or deploy waits for attempts under way. Docker allows a stop ten seconds. */
const GRACE = 5000;

interface UserSettings {
  userDir?: string;
  lang?: string;
  dispatch?: Record<string, unknown>;
}

export class Runtime {
  readonly tracker: Tracker;
  readonly steps = new StepFinder(() => this.wiring);
  readonly signals = new SignalScopes(() => this.wiring);
  readonly language: Language;
  readonly accounts: Accounts;
  /** What is wrong with the `dispatch` section of `settings.js`. While it is set, there is no engine. */
  readonly settingsProblem: Problem | undefined;
  readonly configurationOf = configurationOf;
  readonly connections = new Map<string, DeployedConnection>();

  private readonly deployer: Deployer;
  private readonly settings: Settings | undefined;
  private readonly brokers: Brokers;
  private readonly flows: RunningFlows;
  private readonly store: ProjectStore;
  private readonly gate = new Gate();
  /** Node-RED's objects for the flows that ran before the latest stop. */
  private lastFlows: Flow[] = [];
  private readonly listeners = {
    'flows:starting': (event: FlowsEvent): void => this.onStarting(event),
    'flows:started': (event: FlowsEvent): void => this.onStarted(event),
    'flows:stopping': (event: FlowsEvent): void => this.onStopping(event),
    'flows:stopped': (event: FlowsEvent): void => this.flows.stopped(event),
    'node-status': ({ id }: { id: string }): void => this.brokers.noteStatus(id),
    'runtime-event': ({ id, payload }: RuntimeEvent): void => {
      if (id === 'runtime-state') this.onState(payload ?? {});
      if (id === 'runtime-deploy') this.flows.standstill?.forget();
    },
  };

  constructor(private readonly RED: Red) {
    const { userDir = '.', lang, dispatch = {} } = RED.settings as UserSettings;
    this.language = lang?.startsWith('de') ? 'de' : 'en-US';
    this.accounts = accountsOf(RED);
    keepParsedBytes(this);
    this.flows = new RunningFlows(RED);
    this.tracker = new Tracker(
      RED,
      () => this.wiring,
      () => this.engine,
    );
    this.brokers = new Brokers(RED, this);
    this.deployer = new Deployer(RED.log, RED.server);
    try {
      this.settings = readSettings(dispatch, userDir, process.env);
    } catch (error) {
      this.settingsProblem = ProblemError.from(error).problem;
      RED.log.error(`[dispatch] ${describe(this.settingsProblem)}`);
    }
    const settings = this.settings ?? this.settingsProblem ?? problem('system', 'unavailable');
    this.store = new ProjectStore(RED.log, settings, activeProject(RED), () => this.flows.standstill);
    this.listen();
  }

  /** The store is created here, on first use. */
  get engine(): Engine {
    return this.store.open().engine;
  }

  get runs(): Runs {
    return this.store.open().runs;
  }

  get api(): ApiState {
    return this.store.open().api;
  }

  get hasStore(): boolean {
    return this.store.exists;
  }

  get takesMessages(): boolean {
    return !this.settingsProblem && !this.flows.standstill && (this.store.opened?.engine.takesMessages ?? true);
  }

  get maxMessageBytes(): number {
    return this.settings?.maxMessageBytes ?? MAX_MESSAGE_BYTES;
  }

  get wiring(): Wiring {
    return this.flows.wiring;
  }

  get configuration(): Configuration {
    return this.flows.configuration;
  }

  get passingOn(): Set<string> {
    return this.flows.passingOn;
  }

  get tableUses(): ReadonlyMap<string, string[]> {
    return tableUses(this.wiring);
  }

  /** False while nodes are closing or starting, when the wiring and the routes do not fit together. */
  get running(): boolean {
    return this.gate.isOpen;
  }

  connectionOf(saved: Record<string, unknown>, credentials: Credentials): Connection {
    return connectionOf(this.RED, () => this.engine, saved, credentials);
  }

  deployedTests(id: string): unknown {
    return this.wiring.savedNode(id)?.tests;
  }

  withEnvironment<Value>(place: Placed, saved: Value): Resolved<Value> {
    return withEnvironment(this.RED, place, saved);
  }

  expressionsAt(place: Placed): CompileExpression {
    return expressionsOf(this.RED, nodeAt(this.RED, place));
  }

  sandboxSource(): ReturnType<Services['sandboxSource']> {
    return {
      script: SANDBOX_SCRIPT,
      installation: installationOf(runningNodeRed(), this.RED.settings as RedSettings),
      flows: this.wiring.flows,
      isTimed: (id) => this.wiring.leadsToTimer(id),
    };
  }

  fixedConnections(): FixedConnection[] {
    return [...this.connections].flatMap(([id, { name, connection, calls }]) => {
      const url = 'address' in connection ? connection.address.fixed : undefined;
      return url ? { id, name, url: url.origin + url.pathname.replace(/\/$/, ''), calls } : [];
    });
  }

  untilRunning(): Promise<void> {
    return this.gate.pass();
  }

  listen(): void {
    for (const [name, listener] of Object.entries(this.listeners))
      this.RED.events.off(name, listener).on(name, listener);
  }

  async close(): Promise<void> {
    for (const [name, listener] of Object.entries(this.listeners)) this.RED.events.off(name, listener);
    this.deployer.close();
    await this.store.close();
  }

  private onStarting(event: FlowsEvent): void {
    this.gate.close();
    this.flows.starting(event);
    this.brokers.starting(this.wiring.graph);
  }

  private onStarted(event: FlowsEvent): void {
    this.flows.started(event);
    this.activate(this.deployer.take());
    this.brokers.started();
    this.tracker.prepare();
    this.resume();
    for (const route of this.store.opened?.engine.routes.values() ?? []) {
      const startProblem = route.startProblem();
      if (startProblem?.code === 'no-end') this.RED.nodes.getNode(route.id)?.warn(describe(startProblem));
    }
  }

  /** Comes before the first message under the new flows. Flows without these nodes create no store. */
  private activate(origin: ReturnType<Deployer['take']>): void {
    if (this.store.opened || (this.settings && this.configuration.length > 0)) {
      this.engine.activations.add(this.configuration, origin);
    }
  }

  private resume(): void {
    this.gate.open();
    this.brokers.resume();
    this.store.opened?.engine.resume({ parts: partsOf(this, this.steps), isWhole: !this.flows.standstill });
  }

  private onStopping({ type, diff }: FlowsEvent): void {
    const { wiring, gate } = this;
    this.flows.stopping();
    this.lastFlows = flowsOf(this.RED, wiring);
    if (!this.store.opened) {
      void this.brokers.pauseAfter(Promise.resolve());
      return gate.close();
    }
    const { engine, runs } = this.store.opened;
    const lists = [
      diff?.changed,
      diff?.removed,
      diff?.rewired,
      diff?.flowChanged,
      type === 'flows' ? diff?.linked : [],
    ];
    const changed = new Set(lists.flatMap((ids) => ids ?? []));
    const affected = (ids: string[]): Set<string> =>
      new Set(ids.filter((id) => type === 'full' || wiring.touches(id, changed)));
    runs.interrupt(affected(wiring.ofType('dispatch-trigger').map(({ id }) => id)));
    const paused = engine.pause(affected([...engine.routes.keys()]), GRACE);
    holdFlows(this.lastFlows, gate.closeAfter(this.brokers.pauseAfter(paused)));
  }

  private onState(state: RuntimeState): void {
    const { flows } = this;
    if (startFailed(state)) {
      flows.failedToStart(state);
      this.resume();
    } else if (state.state === 'stop') {
      const staysStopped = storedSetting(this.RED, 'runtimeFlowState') === 'stop';
      flows.standStill(staysStopped ? { state: 'stop' } : state);
    } else if (state.state === undefined && !flows.anyRunning) {
      flows.standStill(state);
      this.enter(activeProject(this.RED));
    }
  }

  /** Projects may share node ids, so nothing that the old one's nodes still hold may reach those of the new one. */
  private enter(project: string | undefined): void {
    if (project === this.store.project) return;
    isolateFlows(this.lastFlows);
    this.gate.refuseWaiting(problem('system', 'project-changed'));
    this.store.switchTo(project);
  }
}

let current: { runtime: Runtime; identity: string } | undefined;

/** There is one for each process, unless Node-RED is set up anew in it with other settings, as tests of flows do. */
export function runtimeOf(RED: Red): Runtime {
  const { userDir, dispatch } = RED.settings as UserSettings;
  const identity = JSON.stringify([userDir, dispatch, process.env.DISPATCH_DATABASE]);
  if (current?.identity !== identity) {
    void current?.runtime.close();
    current = { runtime: new Runtime(RED), identity };
  }
  current.runtime.listen();
  return current.runtime;
}
