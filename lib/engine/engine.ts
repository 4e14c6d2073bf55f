// The one engine of a Node-RED process. It outlives deploys: nodes come and go, and the store stays open.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StoreEvent, Listener } from '../model/cases/alerts';
import { problem, type Problem, type ProblemError } from '../model/problems/problem';
import { acceptedArrivals } from '../model/protocol/accepted-arrivals';
import type { CommandName, InputOf, OutputOf } from '../model/protocol/commands';
import type { Commit, CommitResult } from '../model/protocol/commit';
import { MIB } from '../model/protocol/memory';
import type { RouteState } from '../model/work/routes';
import type { Queries } from '../store/queries';
import { Attempts } from './attempts/attempts';
import type { Activations } from './commit/activations';
import { CommitComposer, HEARTBEAT } from './commit/composer';
import { GroupCommit } from './commit/group-commit';
import { StoreHealth } from './commit/health';
import { Thread } from './commit/thread';
import { Deployment, type DeployedParts } from './deployment';
import type { LiveRoute } from './live-route';
import { Reorderer } from './reordering';
import type { Sandbox } from './sandbox';
import type { Settings } from './settings';
import { StagedFiles } from './staged-files';
import type { StoppedFlows } from './stopped-flows';
import { Targets } from './targets/targets';
import { TextIndexer } from './text-indexer';

/** How often an instance looks for work that others have queued. */
const SHARED_POLL = 200;

interface Events {
  /** After its commit, on the instance that has made that. */
  event: [StoreEvent];
  /** That listener has stored alerts, which this instance is to send. */
  [listener: `alerts:${string}`]: [];
  /** The state of one route, after each commit that has loaded it. */
  [route: `route:${string}`]: [RouteState];
  /** The same, for any route whose operations have waited at a step. */
  waits: [RouteState];
  /** The store has become unusable, or usable again. */
  health: [Problem | undefined];
  /** After each commit, while some erased key's deletion has yet to be erased itself. */
  erasedKeys: [];
  /** The store has met a problem and recovered from it. */
  notice: [Problem];
}

export class Engine extends EventEmitter<Events> {
  readonly routes = new Map<string, LiveRoute>();
  /** The runs whose source this process is reading. */
  readonly readingRuns = new Set<number>();
  readonly commits: GroupCommit;
  readonly attempts: Attempts;
  readonly targets: Targets;
  readonly files: StagedFiles;
  /** Gives nothing while all the saved flows run. */
  stoppedFlows: () => StoppedFlows | undefined = () => undefined;
  isClosed = false;
  /** Set in the Node-RED that runs tests and Replay, where nothing may leave. */
  sandbox: Sandbox | undefined;

  /** Itself, or the engine that `confinedTo` has made it of. */
  readonly whole: Engine = this;
  /** Set on what `confinedTo` returns. */
  readonly visibleRoutes: readonly string[] | undefined;
  readonly visibleTeams: readonly string[] | undefined;

  private readonly writer: Thread;
  private readonly reader: Thread;
  private readonly composer: CommitComposer;
  private readonly deployment: Deployment;
  private readonly storeHealth = new StoreHealth();
  private readonly reorderer = new Reorderer(this);
  private readonly indexer = new TextIndexer(this);
  private readonly poll: NodeJS.Timeout;
  /** The routes of which the log has said that their batch does not fit into memory. */
  private readonly overfull = new WeakSet<LiveRoute>();
  private paused = true;
  /** False until the first commit, too. */
  private hasRoom = false;
  private wake: { at: number; timer: NodeJS.Timeout } | undefined;

  /** The store is not touched before `after` resolves. */
  constructor(
    readonly settings: Settings,
    after?: Promise<void>,
  ) {
    super();
    this.setMaxListeners(0);
    const notify = (notice: Problem): void => void this.emit('notice', notice);
    const { database: location, project } = settings;
    this.writer = new Thread({ location, project, role: 'writer' }, notify, after);
    this.reader = new Thread({ location, project, role: 'reader' }, notify);
    // A thread that ends closes its descriptor of a SQLite file, which takes the locks of every connection with it.
    if (!settings.shared) this.writer.afterDeath = () => this.reader.disconnect();
    this.composer = new CommitComposer(settings, this.routes, this.readingRuns);
    this.commits = new GroupCommit(
      this.writer,
      {
        compose: (commands, poll) => this.composer.compose(commands, this.attempts, this.targets, poll),
        committed: (result, commit) => this.committed(result, commit),
        failed: (error) => this.failed(error),
      },
      settings.shared,
    );
    this.files = new StagedFiles(this.commits, settings.shared);
    this.deployment = new Deployment(this.commits, settings.shared);
    const instance = settings.shared ? this.composer.instance : undefined;
    this.targets = new Targets(this.commits, this.routes, this.deployment, instance);
    this.attempts = new Attempts(this.routes, this.commits, this.targets, (ids) =>
      this.read('operationsWithAttemptRecords', ids),
    );
    this.poll = setInterval(() => this.commits.poll(), settings.shared ? SHARED_POLL : HEARTBEAT).unref();
    this.commits.poll();
  }

  /** Why the store cannot be used at present. */
  get health(): Problem | undefined {
    return this.storeHealth.problem;
  }

  get takesMessages(): boolean {
    return this.hasRoom && !this.health;
  }

  /** The snapshot that this instance runs, once a commit has recorded it. */
  get snapshot(): number | null {
    return this.composer.snapshot;
  }

  get activations(): Activations {
    return this.composer.activations;
  }

  /** Resolves once the change is on disk. Rejects with a ProblemError. */
  commit<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    return this.commits.submit(name, input);
  }

  /** Reads on a thread of its own, so that no query holds up a commit. Rejects with a ProblemError. */
  async read<Name extends keyof Queries>(
    query: Name,
    ...[input]: Parameters<Queries[Name]> extends [unknown, ...infer Input] ? Input : never
  ): Promise<Awaited<ReturnType<Queries[Name]>>> {
    await this.storeHealth.checkReadable();
    return await this.reader.perform<Awaited<ReturnType<Queries[Name]>>>({ query, input, routes: this.visibleRoutes });
  }

  /** The engine as a team sees it: its queries, `routes` and stopped flows know nothing of any other route. */
  confinedTo(ids: readonly string[], visibleTeams: readonly string[]): Engine {
    const isVisible = ({ id }: { id: string }): boolean => ids.includes(id);
    const stoppedFlows = (): StoppedFlows | undefined => {
      const all = this.stoppedFlows();
      return (
        all && {
          problem: all.problem,
          routes: all.routes.filter(isVisible),
          includes: (id) => ids.includes(id) && all.includes(id),
          cutsOff: (id) => all.cutsOff(id),
        }
      );
    };
    const routes = new Map([...this.routes].filter(([, route]) => isVisible(route)));
    return Object.assign(Object.create(this) as Engine, { visibleRoutes: ids, visibleTeams, routes, stoppedFlows });
  }

  /** The names of the files beside the store that were kept after a fault, and hold records. */
  keptCopies(): Promise<string[]> {
    return this.reader.perform({ copies: true });
  }

  /** Has the store keep alerts for a node. Returns the function that removes it. */
  listen(describe: () => Listener | undefined): () => void {
    this.composer.listeners.add(describe);
    this.composer.routeAdded();
    return () => void this.composer.listeners.delete(describe);
  }

  /** A dispatch has passed on a message without storing it. */
  noteHeard(id: string): void {
    this.composer.heard.add(id);
  }

  /** Returns the function that removes the route. */
  add(route: LiveRoute): () => void {
    const { composer, routes } = this;
    routes.set(route.id, route);
    composer.routeAdded();
    return () => {
      if (routes.get(route.id) === route) routes.delete(route.id);
      composer.serving = composer.serving.filter((id) => id !== route.id);
      this.attempts.recall([route.id]);
    };
  }

  /** Why a dispatch or route is not among `routes`. */
  whyAbsent(id: string): Problem {
    const stopped = this.stoppedFlows();
    if (stopped?.includes(id)) return stopped.problem;
    return { ...problem('flow', 'route-gone'), ...(this.settings.shared && { wording: 'route-not-here' }) };
  }

  /** Why the messages of a node that runs would be dropped on their way. */
  whyCutOff(id: string): Problem | undefined {
    const stopped = this.stoppedFlows();
    return stopped?.cutsOff(id) ? stopped.problem : undefined;
  }

  /** Begins attempts on every route that can. */
  resume(deployed?: DeployedParts): void {
    this.paused = false;
    if (deployed) this.deployment.use(deployed);
    this.composer.parts = deployed?.isWhole ? [...deployed.parts] : undefined;
    // Wires may have changed where no node has.
    this.composer.routeAdded();
    this.composer.serving = [...this.routes.values()].filter((route) => !route.startProblem()).map(({ id }) => id);
    this.commits.poll();
  }

  /** Begins no more attempts. Those of the given routes get `grace` milliseconds, and are then interrupted. */
  async pause(routes: ReadonlySet<string>, grace: number): Promise<void> {
    this.stopServing();
    this.targets.evictWaiting();
    const deadline = performance.now() + grace;
    // A commit that is under way may still bring attempts.
    await Promise.race([this.flush(), sleep(grace, undefined, { ref: false })]);
    while (this.paused && this.attempts.of(routes).length > 0 && performance.now() < deadline) await sleep(10);
    if (!this.paused) return;
    for (const attempt of this.attempts.of(routes)) {
      if (!attempt.ended) attempt.end({ outcome: 'unknown', problem: problem('system', 'interrupted') });
    }
    // The process may end now. Whoever then copies or replaces the SQLite file should not need its write-ahead log.
    const checkpointed = this.flush().then(() => this.writer.perform({ checkpoint: true }));
    await Promise.race([checkpointed.catch(() => undefined), sleep(HEARTBEAT, undefined, { ref: false })]);
  }

  /** Resolves once everything submitted so far has been committed or refused. */
  flush(): Promise<void> {
    return this.commit('nothing', undefined).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.stopServing();
    this.targets.close();
    clearInterval(this.poll);
    clearTimeout(this.wake?.timer);
    await this.flush();
    this.commits.close();
    await this.reader.close();
    await this.writer.close();
  }

  private stopServing(): void {
    this.paused = true;
    this.composer.serving = [];
    this.composer.parts = undefined;
    this.deployment.suspend();
    this.attempts.recall();
  }

  private committed(result: CommitResult, { commands, deployed }: Commit): void {
    const { wakeIn, routes, events } = result;
    this.hasRoom = result.hasRoom;
    if (this.composer.committed(result)) this.commits.request();
    if (this.storeHealth.noteSuccess()) this.emit('health', undefined);
    this.attempts.adopt(result, acceptedArrivals(commands, result.results));
    this.wakeIn(wakeIn);
    this.files.finishAbandoned(result.files);
    this.indexer.committed(result);
    for (const id of result.heldBack.keys()) this.noteOverfull(id);
    for (const route of routes) {
      this.attempts.noteBacklog(route);
      this.targets.noteRoute(route);
      this.reorderer.check(route);
      if (route.parked && this.routes.has(route.id)) this.deployment.checkParked(route);
      if (deployed?.parts && this.routes.has(route.id)) this.deployment.checkWaits(route);
      this.emit(`route:${route.id}`, route);
      if (route.waitingAt) this.emit('waits', route);
    }
    for (const event of events) this.emit('event', event);
    for (const id of result.alerting) this.emit(`alerts:${id}`);
    if (result.hasErasedKeys) this.emit('erasedKeys');
  }

  /** Such a batch ends at its attempts' timeout, whose cause does not tell why no more records came. */
  private noteOverfull(id: string): void {
    const route = this.routes.get(id);
    if (!route || this.overfull.has(route)) return;
    const { limit, routes } = this.attempts.memory();
    if ((routes.get(id)?.idle ?? 0) < limit) return;
    this.overfull.add(route);
    this.emit('notice', problem('flow', 'batch-too-large', { name: route.name, limit: Math.round(limit / MIB) }));
  }

  private async failed({ problem: cause }: ProblemError): Promise<void> {
    this.composer.failed();
    if (!this.storeHealth.noteFailure(cause)) return;
    this.emit('health', cause);
    // The writer may open another file next, and the reader must not stay with the old one.
    if (!this.settings.shared) await this.reader.disconnect();
  }

  /** The regular poll finds whatever is due later than its interval. */
  private wakeIn(delay: number): void {
    const at = performance.now() + delay;
    if (delay > HEARTBEAT || (this.wake && this.wake.at <= at)) return;
    clearTimeout(this.wake?.timer);
    const wake = (): void => {
      this.wake = undefined;
      this.commits.poll();
    };
    this.wake = { at, timer: setTimeout(wake, Math.max(delay, 0)).unref() };
  }
}
