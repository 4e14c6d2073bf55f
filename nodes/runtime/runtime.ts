// What all of this package's nodes share in one Node-RED, across deploys.
import { existsSync } from 'node:fs';
import type { Placed, Resolved } from '../../lib/api/context';
import { ApiState } from '../../lib/api/state';
import { Engine } from '../../lib/engine/engine';
import { MAX_MESSAGE_BYTES, readSettings, type Settings } from '../../lib/engine/settings';
import { describe, problem, ProblemError, type Language, type Problem } from '../../lib/model/problem';
import type { Configuration } from '../../lib/model/snapshots';
import { Runs } from '../../lib/runs/runs';
import { Deployer } from './deploy/deployer';
import { withEnvironment } from './deploy/environment';
import { holdFlows } from './deploy/hold-flows';
import type { FlowsEvent, Red } from './node-red';
import { Tracker } from './tracking/tracker';
import { configurationOf } from './wiring/configuration';
import { Wiring } from './wiring/wiring';

/** How long a stop or deploy waits for attempts under way. Docker allows a stop ten seconds. */
const GRACE = 5000;
/** How long a message waits for a deploy to end. */
const DEPLOY_LIMIT = 20_000;

interface UserSettings {
  userDir?: string;
  lang?: string;
  dispatch?: Record<string, unknown>;
}

export class Runtime {
  readonly tracker: Tracker;
  readonly language: Language;
  /** The dispatches that only forward or look up. */
  readonly passingOn = new Set<string>();
  /** What is wrong with the `dispatch` section of `settings.js`. While it is set, there is no engine. */
  readonly settingsProblem: Problem | undefined;
  /** False while nodes are closing or starting, when the wiring and the routes do not fit together. */
  running = false;
  configuration: Configuration = [];
  readonly configurationOf = configurationOf;

  private readonly deployer: Deployer;
  private readonly settings: Settings | undefined;
  private flows: FlowsEvent['config']['flows'] = [];
  private known: Wiring | undefined;
  private opened: { engine: Engine; runs: Runs; api: ApiState } | undefined;
  private started = Promise.withResolvers<void>();
  private readonly listeners = {
    'flows:starting': (event: FlowsEvent): void => this.onStarting(event),
    'flows:started': (): void => this.onStarted(),
    'flows:stopping': (event: FlowsEvent): void => this.onStopping(event),
  };

  constructor(private readonly RED: Red) {
    const { userDir = '.', lang, dispatch = {} } = RED.settings as UserSettings;
    this.language = lang?.startsWith('de') ? 'de' : 'en-US';
    this.tracker = new Tracker(RED, () => this.wiring);
    this.deployer = new Deployer(RED.log, RED.server);
    try {
      this.settings = readSettings(dispatch, userDir, process.env);
    } catch (error) {
      this.settingsProblem = ProblemError.from(error).problem;
      RED.log.error(`[dispatch] ${describe(this.settingsProblem)}`);
    }
    this.listen();
  }

  /** The store is created here, on first use. */
  get engine(): Engine {
    return (this.opened ??= this.open()).engine;
  }

  get runs(): Runs {
    return (this.opened ??= this.open()).runs;
  }

  get api(): ApiState {
    return (this.opened ??= this.open()).api;
  }

  get hasStore(): boolean {
    const { opened, settings } = this;
    return Boolean(opened ?? (settings && (settings.shared || existsSync(settings.database))));
  }

  get maxMessageBytes(): number {
    return this.settings?.maxMessageBytes ?? MAX_MESSAGE_BYTES;
  }

  get wiring(): Wiring {
    return (this.known ??= new Wiring(this.flows, (id) => this.passingOn.has(id)));
  }

  withEnvironment<Value>(place: Placed, saved: Value): Resolved<Value> {
    return withEnvironment(this.RED, place, saved);
  }

  async untilRunning(): Promise<void> {
    const expired = Promise.withResolvers<never>();
    const timer = setTimeout(
      () => expired.reject(new ProblemError(problem('system', 'deploying'))),
      DEPLOY_LIMIT,
    ).unref();
    await Promise.race([this.started.promise, expired.promise]).finally(() => clearTimeout(timer));
  }

  listen(): void {
    for (const [name, listener] of Object.entries(this.listeners))
      this.RED.events.off(name, listener).on(name, listener);
  }

  async close(): Promise<void> {
    for (const [name, listener] of Object.entries(this.listeners)) this.RED.events.off(name, listener);
    this.deployer.close();
    await this.opened?.engine.close();
  }

  private open(): { engine: Engine; runs: Runs; api: ApiState } {
    if (!this.settings) throw new ProblemError(this.settingsProblem ?? problem('system', 'unavailable'));
    const engine = new Engine(this.settings);
    const { log } = this.RED;
    engine.on('health', (health) => {
      if (health) log.error(`[dispatch] ${describe(health)}`);
      else log.info(`[dispatch] ${describe(problem('system', 'store-back'))}`);
    });
    engine.on('notice', (notice) => log.warn(`[dispatch] ${describe(notice)}`));
    return { engine, runs: new Runs(engine), api: new ApiState(engine) };
  }

  private onStarting({ config }: FlowsEvent): void {
    this.halt();
    this.flows = config.flows;
    this.known = undefined;
  }

  private onStarted(): void {
    this.known = undefined;
    this.activate();
    this.tracker.prepare();
    this.running = true;
    this.started.resolve();
    if (!this.opened) return;
    this.opened.engine.resume();
    for (const route of this.opened.engine.routes.values()) {
      const startProblem = route.startProblem();
      if (startProblem?.code === 'no-end') this.RED.nodes.getNode(route.id)?.warn(describe(startProblem));
    }
  }

  /** Comes before the first message under the new flows. Flows without these nodes create no store. */
  private activate(): void {
    const origin = this.deployer.take();
    this.configuration = configurationOf(this.flows);
    if (this.opened || (this.settings && this.configuration.length > 0)) {
      this.engine.activations.add(this.configuration, origin);
    }
  }

  private onStopping({ type, diff }: FlowsEvent): void {
    if (!this.opened) return this.halt();
    const { wiring } = this;
    const { engine, runs } = this.opened;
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
    // Where there was no flow to hold, the next ones may be running by the time the pause is complete.
    const released = paused.then(() => (this.wiring === wiring ? this.halt() : undefined));
    holdFlows(this.RED, wiring, released);
  }

  private halt(): void {
    if (this.running) this.started = Promise.withResolvers();
    this.running = false;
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
