// Runs trials through the sandbox's flows and store, and compares what comes of each with its recording.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../../../../lib/engine/engine';
import type { LiveRoute } from '../../../../lib/engine/live-route';
import { problem, ProblemError, type Language, type Problem } from '../../../../lib/model/problems/problem';
import type { StoredRecord } from '../../../../lib/model/records/record';
import { awaitsAttempt, detailOf, waitsAtStep, type Operation } from '../../../../lib/model/work/operations';
import type { Recording } from '../../../../lib/model/work/recording';
import { decode } from '../../../../lib/store/encoding';
import { compare, type Comparison } from '../../../../lib/testing/comparing/compare';
import { lastingOf } from '../../../../lib/testing/comparing/observations';
import { atPresentUrls, withConnections } from '../../../../lib/testing/connections';
import type { Trial, Verdict } from '../../../../lib/testing/protocol';
import { recordingOrProblem } from '../../../../lib/testing/recording/stored';
import { haveOtherKeys } from '../../../../lib/testing/seal';
import type { Red } from '../../node-red';
import type { Runtime } from '../../runtime';
import { traitsOf } from '../../tracking/watchers/node-traits';
import type { Observer } from './observer';
import { Playback } from './playback';
import type { Stage } from './stage';

/** A second run's clock is ahead by this many milliseconds, so that whatever shows the time differs from the first's. */
const AHEAD = 90_500;
/** Milliseconds in which no record has come to its end, after which the others are given up. */
const LONGEST_WAIT = 60_000;

const MOST_NAMED = 5;

function hintsFor({ differences, replacedBefore }: Comparison, { context }: Playback): Problem[] {
  const hint = (code: Problem['code'], names: string[]): Problem[] =>
    differences.length > 0 && names.length > 0
      ? [problem('flow', code, { names: names.slice(0, MOST_NAMED).join(', ') })]
      : [];
  return [...hint('test-hint-context', [...context.lacking]), ...hint('test-hint-replaced', replacedBefore)];
}

function verdictOf(trial: Trial, actual: Recording, found: Comparison, playback: Playback): Verdict {
  const { wantsActual, wantsObserved, recording } = trial;
  const differences = found.differences.filter((each) => wantsActual || !haveOtherKeys(each.expected, each.actual));
  if (differences.length === 0 && found.differences.length > 0) return { problem: problem('flow', 'test-other-key') };
  const hints = hintsFor(found, playback);
  const lacksObserved = !recording.observed && !wantsObserved && Boolean(actual.observed?.length);
  return {
    differences,
    hints,
    varying: found.varying,
    lacksObserved,
    ...(wantsObserved && { observed: actual.observed }),
    ...(wantsActual && (differences.length > 0 || lacksObserved) && { actual }),
  };
}

export class Runner {
  /** Of all records so far. */
  readonly secrets = new Set<string>();
  private readonly engine: Engine;

  constructor(
    private readonly RED: Red,
    private readonly runtime: Runtime,
    private readonly stage: Stage,
    private readonly observer: Observer,
    private readonly language: Language,
  ) {
    this.engine = runtime.engine;
  }

  async run(given: Trial[]): Promise<Verdict[]> {
    const { language } = this;
    const connections = this.runtime.fixedConnections();
    const trials = given.map((trial) => ({ ...trial, recording: atPresentUrls(trial.recording, connections) }));
    const playbacks = trials.map((trial) => new Playback(trial, 0, this.observer));
    const first = await this.play(playbacks);
    const runs = trials.map((trial, index) => {
      const actual = first[index] as Recording | Problem;
      if ('code' in actual) return { problem: actual };
      return { trial, actual, found: compare(trial.recording, { actual, ignore: trial.ignore, language }) };
    });
    const keepsObserved = ({ wantsActual, wantsObserved }: Trial, { observed }: Recording): boolean =>
      Boolean((wantsActual || wantsObserved) && observed?.length);
    const doubtful = runs.flatMap((run) =>
      run.found && (run.found.mayVary || keepsObserved(run.trial, run.actual)) ? run : [],
    );
    const second = await this.play(doubtful.map(({ trial }) => new Playback(trial, AHEAD, this.observer)));
    for (const [index, run] of doubtful.entries()) {
      const { trial, actual } = run;
      const again = second[index] as Recording | Problem;
      if ('code' in again) continue;
      run.found = compare(trial.recording, { actual, again, ignore: trial.ignore, language });
      actual.observed = lastingOf(actual.observed ?? [], again.observed ?? []);
    }
    return runs.map(({ problem: cause, found, trial, actual }, index) =>
      cause ? { problem: cause } : verdictOf(trial, actual, found, playbacks[index] as Playback),
    );
  }

  /** A Join or Batch node would put records together that have not met. */
  private get batches(): boolean {
    const behind = [...this.engine.routes.keys()].flatMap((route) => this.runtime.wiring.behind(route));
    return behind.some(({ id, saved }) => {
      const node = saved.type === 'join' || saved.type === 'batch' ? this.RED.nodes.getNode(id) : undefined;
      return node && traitsOf(node as never, saved).batches;
    });
  }

  private async play(playbacks: Playback[]): Promise<(Recording | Problem)[]> {
    const results: (Recording | Problem)[] = [];
    const size = this.batches ? 1 : playbacks.length;
    for (let from = 0; from < playbacks.length; from += size)
      results.push(...(await this.playTogether(playbacks.slice(from, from + size))));
    return results;
  }

  private async playTogether(playbacks: Playback[]): Promise<(Recording | Problem)[]> {
    const { engine, language } = this;
    const starts = await Promise.all(playbacks.map((playback) => this.accept(playback)));
    const open = new Map(starts.flatMap((ids, index) => ids.map((id) => [id, playbacks[index] as Playback] as const)));
    const ids = [...open.keys()];
    await this.untilAtRest(open);
    const families = new Map((await engine.read('familiesOf', ids)).map((family, index) => [ids[index], family]));
    this.stage.clear();
    for (const playback of playbacks) for (const secret of playback.secrets) this.secrets.add(secret);
    const connections = this.runtime.fixedConnections();
    const nameOf = (id: string): string => engine.routes.get(id)?.name ?? id;
    const recorder = { nameOf, language, visibleTeams: undefined, allowsUnanswered: true };
    return playbacks.map((playback, index) => {
      const { module: name } = playback.context;
      if (name) return problem('flow', 'test-needs-module', { name });
      if (playback.problem) return playback.problem;
      // A changed “Each of” may make several of it.
      const parts = (starts[index] ?? []).map((id) => recordingOrProblem(families.get(id), recorder));
      const cause = parts.find((part) => 'code' in part);
      if (cause) return problem('flow', 'test-incomparable', undefined, [cause]);
      const all = parts as Recording[];
      return {
        ...playback.recording,
        observed: playback.observed,
        calls: all.flatMap(({ calls }) =>
          withConnections(calls, connections).filter(({ node }) => this.isCall(node.id)),
        ),
        waits: all.flatMap(({ waits }) => waits),
        clock: all.flatMap(({ clock }) => clock),
        endings: all.flatMap(({ endings }) => endings),
      };
    });
  }

  /** Every stand-in is a call to the tracker, but not every node that it stands for. */
  private isCall(id: string): boolean {
    return (this.RED.nodes.getNode(id) as { isCall?: boolean } | null)?.isCall !== false;
  }

  /** Flows that were imported anew have other ids. */
  private routeFor({ id, name }: Recording['route']): LiveRoute {
    const { routes } = this.engine;
    const [namesake, other] = [...routes.values()].filter((route) => route.name === name);
    const route = routes.get(id) ?? (other ? undefined : namesake);
    if (!route) throw new ProblemError(problem('flow', 'test-route-gone', { name }));
    return route;
  }

  /** Returns the ids of its operations. */
  private async accept(playback: Playback): Promise<number[]> {
    try {
      const { recording } = playback;
      const route = this.routeFor(recording.route);
      const given = decode<Partial<StoredRecord>>(JSON.stringify(recording.record));
      const splitBy = given.splitBy === recording.route.id ? route.id : given.splitBy;
      const record = {
        payload: undefined,
        headers: {},
        properties: {},
        ...given,
        splitBy,
        position: this.stage.add(playback),
      };
      const receipts = await this.engine.commit('accept', { arrivals: route.planner.plan({ record }) });
      return receipts.map(({ operation }) => operation);
    } catch (error) {
      playback.problem = ProblemError.from(error).problem;
      return [];
    }
  }

  private async untilAtRest(open: Map<number, Playback>): Promise<void> {
    let lastEnd = performance.now();
    while (open.size > 0) {
      await this.untilIdle();
      const families = await this.engine.read('relativesOf', [...open.keys()]);
      const isLate = performance.now() - lastEnd > LONGEST_WAIT;
      await Promise.all(
        [...open].map(async ([id, playback]) => {
          const going = await Promise.all((families.get(id) ?? []).map((each) => this.goesOn(each, playback)));
          if (going.includes(true) && isLate) playback.problem ??= problem('flow', 'test-endless');
          if (going.includes(true) && !playback.problem) return;
          open.delete(id);
          lastEnd = performance.now();
        }),
      );
    }
  }

  /** It spares most readings of the store, which alone tell for certain. */
  private async untilIdle(): Promise<void> {
    const { engine } = this;
    const routes = new Set(engine.routes.keys());
    const until = performance.now() + 250;
    do await sleep(2);
    while (engine.attempts.of(routes).length > 0 && performance.now() < until);
  }

  /** Ends its wait, if the recording does. */
  private async goesOn(operation: Operation, playback: Playback): Promise<boolean> {
    const { engine } = this;
    const { id, status, route, caseId, attempts } = operation;
    if (status === 'running' || awaitsAttempt(status)) {
      const cause = engine.routes.get(route)?.startProblem();
      if (cause)
        playback.problem ??= problem('flow', 'test-route-stalls', { name: engine.routes.get(route)?.name ?? '' }, [
          cause,
        ]);
      return true;
    }
    const { checkpoint, lacking } = detailOf(operation);
    const ended = waitsAtStep(operation) && checkpoint && !lacking ? playback.endOf(checkpoint) : undefined;
    if (!ended) return false;
    if (ended.approval) this.stage.approvals.set(id, ended.approval);
    const signal = JSON.stringify(ended.signal?.payload) as string | undefined;
    const ending =
      ended.kind === 'approval'
        ? engine.commit('approve', { id: caseId ?? 0, actor: {} })
        : engine.commit('release', { id, attempts, signal, actor: {} });
    // A short wait may have ended by itself meanwhile.
    await ending.catch((error) => {
      if (ended.kind !== 'time') playback.problem ??= ProblemError.from(error).problem;
    });
    return true;
  }
}
