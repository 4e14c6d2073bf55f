// Reads a source page by page. The next page is asked for only when the last is on disk, so memory stays level.
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { areComparable, parseMarker, writeMarker, type ParsedMarker } from '../document/change-marker';
import { payloadOf, readDocument, type Document } from '../document/document';
import { hitsOf } from '../document/field';
import { splitRecords } from '../document/records';
import { bytesOf } from '../engine/command-queue';
import type { Engine } from '../engine/engine';
import type { LiveRoute } from '../engine/live-route';
import { problemOrThrow, subjectOf, type Incoming } from '../intake/intake';
import type { Arrival } from '../model/arrivals';
import { MIB } from '../model/memory';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { CursorRules, Run } from '../model/routes';
import type { Result } from '../model/work';
import { encode } from '../store/encoding';
import type { LiveTrigger } from './live-trigger';
import { PageRequest } from './page-request';

const RECORDS_AT_ONCE = 500;
const BYTES_AT_ONCE = MIB;
const WAIT_FOR_ROOM = 250;

export const cursorRulesOf = ({ changeFilter, overlap, timezone }: LiveTrigger): CursorRules => ({
  field: changeFilter?.text,
  overlap,
  timezone,
});

function pageProblem(
  page: number,
  { outcome, problem: cause = problem('flow', 'source-ended-at-result') }: Result,
): Problem {
  return outcome === 'unknown' ? cause : problem(cause.class, 'page-failed', { page }, [cause]);
}

export class SourceReader {
  private page: PageRequest | undefined;
  private pages = 0;
  private records = 0;
  private span: { lowest: ParsedMarker; highest: ParsedMarker } | undefined;
  /** A digest of the present page's last record, to notice a source that returns the same page again. */
  private digest = '';
  private readonly wanted: Set<string> | undefined;
  private readonly found = new Set<string>();
  private stopped: Problem | undefined;

  constructor(
    private readonly engine: Engine,
    readonly run: Run,
    readonly trigger: LiveTrigger,
  ) {
    this.wanted = run.keys && new Set(run.keys);
  }

  /** Reads to the end, and records how that went. Resolves with the run as it then stands. */
  async read(): Promise<Run> {
    const cause = await this.readPages().then(
      () => this.markerProblem(),
      (error: unknown) => ProblemError.from(error).problem,
    );
    const { span, run } = this;
    return this.engine.commit('endReading', {
      run: run.id,
      pages: this.pages,
      problem: cause,
      span: span && { lowest: writeMarker(span.lowest), highest: writeMarker(span.highest) },
      missingKeys: cause ? undefined : run.keys?.filter((key) => !this.found.has(key)),
      cursorRules: cursorRulesOf(this.trigger),
    });
  }

  stop(cause: Problem): void {
    this.stopped ??= cause;
    this.page?.end({ outcome: 'unknown', problem: cause });
  }

  /** The run may have ended by now, and have moved the cursor past records that it never read. */
  private failLate(cause: Problem): void {
    this.stopped ??= cause;
    void this.engine.commits.submitPatiently('failRun', { run: this.run.id, problem: cause });
  }

  private async readPages(): Promise<void> {
    let token: unknown = null;
    let last = '';
    do {
      if (this.stopped) throw new ProblemError(this.stopped);
      this.digest = '';
      const number = this.pages + 1;
      const page: PageRequest = new PageRequest(
        this.run,
        token,
        this.trigger.timeout,
        (incoming, alone) => this.store(incoming, alone),
        (result) => this.failLate(pageProblem(number, result)),
      );
      this.page = page;
      this.trigger.ask(page);
      const result = await page.result();
      if (result.outcome !== 'completed') throw new ProblemError(pageProblem(number, result));
      this.pages += 1;
      token = page.next;
      const state = this.digest + encode(token);
      if (token && state === last) throw new ProblemError(problem('flow', 'page-repeats', { page: this.pages }));
      last = state;
    } while (token);
  }

  private markerProblem(): Problem | undefined {
    const field = this.trigger.changeFilter?.text;
    const blind = field !== undefined && this.run.type !== 'keys' && this.records > 0 && !this.span;
    return blind ? problem('data', 'no-change-marker', { field }) : undefined;
  }

  private async store(incoming: Incoming, alone: boolean): Promise<void> {
    const route = this.engine.routes.get(this.run.route);
    if (!route) throw new ProblemError(this.engine.whyAbsent(this.run.route));
    const payloads = this.recordsOf(route, incoming, alone);
    let start = 0;
    // An empty page commits too, which is how the reader learns that another instance has cancelled the run.
    do {
      const arrivals: Arrival[] = [];
      const end = Math.min(start + RECORDS_AT_ONCE, payloads.length);
      for (let bytes = 0; start < end && bytes < BYTES_AT_ONCE; start++) {
        const planned = this.plan(route, incoming, payloads[start]);
        arrivals.push(...planned);
        bytes += bytesOf(planned);
      }
      while (!(await this.engine.commit('storeRecords', { run: this.run.id, page: this.pages, arrivals }))) {
        if (this.stopped) throw new ProblemError(this.stopped);
        await sleep(WAIT_FOR_ROOM);
      }
    } while (start < payloads.length);
  }

  private recordsOf({ planner }: LiveRoute, incoming: Incoming, alone: boolean): unknown[] {
    const { each, format } = planner.intake;
    const document = readDocument(incoming.record.payload, undefined, format);
    const payload = payloadOf(document);
    if (Array.isArray(payload)) return payload;
    const subject = subjectOf({ ...incoming, document });
    if (each?.locate(subject).length) return splitRecords(each, subject).map(payloadOf);
    if (alone || (this.wanted && document.kind !== 'other')) return [payload];
    throw new ProblemError(problem('flow', 'page-not-a-list'));
  }

  private plan(route: LiveRoute, { record: page }: Incoming, payload: unknown): Arrival[] {
    const record = { ...page, payload, splitBy: route.id };
    const arrivals = route.planner.plan({ record }).filter(({ key }) => !this.wanted || this.wanted.has(key ?? ''));
    const digest = hash('sha256', encode(payload), 'base64url').slice(0, 22);
    this.digest = digest;
    for (const arrival of arrivals) {
      // A record from a source is known by its key and content. A delivery id would hide its later changes.
      Object.assign(arrival, { digest, delivery: undefined });
      if (this.wanted && arrival.key !== undefined) this.found.add(arrival.key);
    }
    this.records += arrivals.length;
    this.noteMarker({ record });
    return arrivals;
  }

  private noteMarker({ record }: Incoming): void {
    const { changeFilter } = this.trigger;
    if (!changeFilter) return;
    let document: Document;
    try {
      document = readDocument(record.payload);
    } catch (error) {
      // The record is a case already.
      return void problemOrThrow(error);
    }
    for (const value of hitsOf(changeFilter.locate(subjectOf({ record, document })))) {
      const marker = parseMarker(value);
      if (!marker) continue;
      const span = (this.span ??= { lowest: marker, highest: marker });
      if (!areComparable(marker, span.highest))
        throw new ProblemError(problem('data', 'mixed-change-markers', { field: changeFilter.text }));
      if (marker.order > span.highest.order) span.highest = marker;
      if (marker.order < span.lowest.order) span.lowest = marker;
    }
  }
}
