// Reads a source page by page. The next page is asked for only when the last is on disk, so memory stays level.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../engine/engine';
import { DEFAULT_POLICY } from '../model/config/node-settings';
import { problem, ProblemError, type Problem } from '../model/problems/problem';
import { problemTraits } from '../model/problems/traits';
import type { Result } from '../model/work/attempts';
import { retryDelay } from '../model/work/backoff';
import type { Policy } from '../model/work/routes';
import type { CursorRules, Run } from '../model/work/runs';
import type { LiveTrigger } from './live-trigger';
import { pageProblem } from './page-problem';
import { PageRequest } from './page-request';
import { PageStorer, WAIT_FOR_ROOM } from './page-storer';

export const cursorRulesOf = ({ changeFilter, overlap, timezone }: LiveTrigger): CursorRules => ({
  field: changeFilter?.text,
  overlap,
  timezone,
});

export class SourceReader {
  private readonly stopper = new AbortController();
  private readonly storer: PageStorer;
  private page: PageRequest | undefined;
  private requests = 0;
  /** The source has not sent some page, since that has not changed. */
  private isPartial = false;
  /** Why records may be missing, such as an error that the source has reported beside them. */
  private doubt: Problem | undefined;

  /** `otherTriggers` gives the ids of the other triggers that feed one of some routes. */
  constructor(
    private readonly engine: Engine,
    readonly run: Run,
    readonly trigger: LiveTrigger,
    private readonly otherTriggers: (routes: string[]) => string[],
    private readonly given: PageRequest['given'] = {},
  ) {
    this.storer = new PageStorer(engine, run, trigger, this.stopper.signal);
  }

  /** Reads to the end, and records how that went. Resolves with the run as it then stands. */
  async read(): Promise<Run> {
    const { storer, run } = this;
    const { signal } = this.stopper;
    const cause = await this.readAll().catch((error: unknown) => ProblemError.from(signal.reason ?? error).problem);
    return this.engine.commit('endReading', {
      run: run.id,
      pages: storer.paging.pages,
      problem: cause,
      doubt: this.doubt,
      span: storer.markers?.range,
      missingKeys: cause ? undefined : storer.missingKeys && [...storer.missingKeys.values()],
      cursorRules: cursorRulesOf(this.trigger),
    });
  }

  stop(cause: Problem): void {
    this.stopper.abort(new ProblemError(cause));
    this.page?.end({ outcome: 'unknown', problem: cause });
  }

  private async readAll(): Promise<Problem | undefined> {
    while (this.storer.paging.endPage(await this.readPage()));
    const shrinking = this.run.type === 'full' && !this.isPartial && !this.doubt ? await this.compare() : undefined;
    return shrinking ?? this.storer.markerProblem;
  }

  /** The run may have ended by now, and have moved the cursor past records that it never read. */
  private failLate(cause: Problem): void {
    this.stopper.abort(new ProblemError(cause));
    void this.engine.commits.submitPatiently('failRun', { run: this.run.id, problem: cause });
  }

  /** A dispatch has no retries of its own, and goes by its first route. */
  private get policy(): Policy {
    const [id = this.run.route] = this.trigger.routesBehind(this.run.route);
    return this.engine.routes.get(id)?.policy ?? DEFAULT_POLICY;
  }

  /** Returns the token of the next page. */
  private async readPage(): Promise<unknown> {
    const { engine, storer, run, trigger } = this;
    const { signal } = this.stopper;
    const { pages, token } = storer.paging;
    const firstRequest = this.requests + 1;
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      storer.paging.beginTry();
      const request = { page: pages, request: ++this.requests, firstRequest };
      const page: PageRequest = (this.page = new PageRequest(
        run,
        token,
        this.policy,
        trigger.timeout,
        (incoming, alone) => storer.store(incoming, alone, request, (error) => (page.sourceError ??= error)),
        (result) => this.failLate(pageProblem(pages + 1, result)),
      ));
      page.given = this.given;
      trigger.ask(page);
      const ended = await page.result();
      const { sourceError } = page;
      // An error without any record is no empty page, whatever the flow has made of it.
      const isError = ended.outcome === 'completed' && sourceError && storer.paging.isPageEmpty;
      const result: Result = isError ? { outcome: 'retry', problem: sourceError } : ended;
      if (result.outcome === 'completed') {
        this.isPartial ||= page.notModified;
        this.doubt ??= sourceError && problem('target', 'page-has-errors', { page: pages + 1 }, [sourceError]);
        if (!page.next && page.unfollowed) throw new ProblemError(page.unfollowed);
        if (!page.next) this.doubt ??= page.doubt;
        return page.next;
      }
      const { policy } = this;
      const cause = pageProblem(pages + 1, result, tries);
      const hasWaited = problemTraits(result.problem).usesNoAttempt;
      if (result.outcome !== 'retry' || (tries >= policy.attempts && !hasWaited)) throw new ProblemError(cause);
      const delay = Math.max(retryDelay(policy, hasWaited ? 1 : tries), result.retryAfter ?? 0);
      if (hasWaited) tries -= 1;
      await engine.commit('notePageRetry', { run: run.id, retry: { at: Date.now() + delay, problem: cause } });
      await sleep(delay, undefined, { signal, ref: false });
      await engine.commit('notePageRetry', { run: run.id, retry: undefined });
    }
  }

  /** Holds a full run against the keys that its routes know. Returns the problem if it has missed too many. */
  private async compare(): Promise<Problem | undefined> {
    const { engine, run, trigger } = this;
    const { signal } = this.stopper;
    const pause = (): Promise<void> => sleep(WAIT_FOR_ROOM, undefined, { signal });
    // A key has been seen only when its record has reached its route.
    while ((await engine.read('runById', run.id))?.handOvers?.open) await pause();
    const routes = [run.route, ...trigger.routesBehind(run.route)];
    const comparison = { run: run.id, routes, otherTriggers: this.otherTriggers(routes), vanished: trigger.vanished };
    const { records } = this.storer.paging;
    const { problem: shrinking, sound } = await engine.commit('checkShrinking', {
      ...comparison,
      records,
      shrinkLimit: trigger.shrinkLimit,
    });
    for (let left = sound.length > 0 ? 'more' : 'done'; left !== 'done';) {
      signal.throwIfAborted();
      left = await engine.commit('noteVanished', { ...comparison, sound });
      if (left === 'wait') await pause();
    }
    return shrinking;
  }
}
