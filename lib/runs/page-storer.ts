// Plans and commits the records of a run's pages.
import { setTimeout as sleep } from 'node:timers/promises';
import { bytesOf } from '../engine/commit/command-queue';
import type { Engine } from '../engine/engine';
import type { LiveRoute } from '../engine/live-route';
import { inSlices, isSlowToRead, PART, readInSlices } from '../intake/file-rows';
import type { Incoming } from '../intake/incoming';
import { problem, ProblemError, type Problem } from '../model/problems/problem';
import type { Arrival } from '../model/protocol/arrivals';
import type { PagePart } from '../model/protocol/commands';
import { MIB } from '../model/protocol/memory';
import { foldKey } from '../model/records/keys';
import type { Run } from '../model/work/runs';
import type { LiveTrigger } from './live-trigger';
import { MarkerSpan } from './marker-span';
import { damageIn, recordsOfPage } from './page-records';
import { Paging } from './paging';

/** As for a file, so that no commit holds up other routes for long. */
const RECORDS_AT_ONCE = PART;
/** A source may give its times in whole seconds. */
const MARKER_PRECISION = 1000;
export const WAIT_FOR_ROOM = 250;

type Request = Pick<PagePart, 'page' | 'request' | 'firstRequest'>;

export class PageStorer {
  readonly paging = new Paging();
  readonly markers: MarkerSpan | undefined;
  /** Of a run by keys: those that have not come yet, as they were asked for. */
  readonly missingKeys: Map<string, string> | undefined;
  private readonly wanted: Set<string> | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly run: Run,
    private readonly trigger: LiveTrigger,
    private readonly stopped: AbortSignal,
  ) {
    this.markers = trigger.changeFilter && new MarkerSpan(trigger.changeFilter);
    this.wanted = run.keys && new Set(run.keys.map(foldKey));
    this.missingKeys = run.keys && new Map(run.keys.map((key) => [foldKey(key), key]));
  }

  get markerProblem(): Problem | undefined {
    const { markers } = this;
    const blind = markers && this.run.type !== 'keys' && this.paging.records > 0 && !markers.range;
    return blind ? problem('data', 'no-change-marker', { field: markers.field.text }) : undefined;
  }

  async store(incoming: Incoming, alone: boolean, request: Request, onError: (error: Problem) => void): Promise<void> {
    const route = this.engine.routes.get(this.run.route);
    if (!route) throw new ProblemError(this.engine.whyAbsent(this.run.route));
    const isOneByKey = this.wanted !== undefined && !route.planner.intake.each;
    const { intake } = route.planner;
    const note = this.paging.noter(route.kind === 'route' && route.planner.keyed);
    const isSlow = isSlowToRead(incoming.record.payload, intake.format);
    const read: Incoming = isSlow
      ? { ...incoming, read: { kind: 'json', value: await readInSlices(incoming.record, intake) } }
      : incoming;
    const payloads = recordsOfPage(intake, read, alone || isOneByKey, onError);
    const unstored: unknown[] = [];
    const keep = (payload: unknown): unknown => note(payload) && unstored.push(payload);
    if (payloads.length > RECORDS_AT_ONCE) await inSlices(payloads, keep);
    else payloads.forEach(keep);
    if (payloads.length > 0 && !alone && this.paging.repeatsPage) return;
    let start = 0;
    // An empty page commits too, which is how the reader learns that another instance has cancelled the run.
    do {
      const arrivals: Arrival[] = [];
      const end = Math.min(start + RECORDS_AT_ONCE, unstored.length);
      for (let bytes = 0; start < end && bytes < MIB; start++) {
        const planned = this.plan(route, incoming, unstored[start]);
        arrivals.push(...planned);
        bytes += bytesOf(planned);
      }
      await this.commit({ ...request, run: this.run.id, arrivals, routes: this.trigger.routesBehind(route.id) });
    } while (start < unstored.length);
  }

  private async commit(part: PagePart): Promise<void> {
    for (;;) {
      const repeats = await this.engine.commit('storeRecords', part);
      if (repeats !== null) return this.paging.noteRepeats(repeats);
      this.stopped.throwIfAborted();
      await sleep(WAIT_FOR_ROOM);
    }
  }

  private plan(route: LiveRoute, { record: { contentType: _ofPage, ...page } }: Incoming, payload: unknown): Arrival[] {
    const record = { ...page, payload, splitBy: route.id };
    const planned = route.planner.plan({ record, damage: damageIn(payload) });
    const arrivals = planned.filter(({ key }) => !this.wanted || this.wanted.has(key ?? ''));
    const [from, to] = [this.run.startedAt - MARKER_PRECISION, Date.now() + this.trigger.overlap];
    const isRecent = this.markers
      ?.note(record)
      .some(({ form, order }) => form !== 'number' && order >= from && order <= to);
    for (const arrival of arrivals) {
      if (arrival.key !== undefined) this.missingKeys?.delete(arrival.key);
      if (isRecent) for (const each of [arrival, ...(arrival.children ?? [])]) each.changedDuringRun = true;
    }
    return arrivals;
  }
}
