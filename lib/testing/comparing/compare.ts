// What differs between a recording and a run of today's flows on it.
import { describe, problem, type Language } from '../../model/problems/problem';
import type { Difference, Ending, RecordedCall, Recording } from '../../model/work/recording';
import { isSameConnection } from '../connections';
import { differingPlaces, differingWait } from './course';
import { fieldsOf, ignoring } from './fields';
import { differingObservations } from './observations';
import { differingFields, isAnswered, pairCalls, pairWaits } from './pairing';
import { isSame, onlyVaries, type Leeway } from './values';

/** Milliseconds. A time may be cut to whole seconds. */
const ROUNDING = 2000;
const CONNECTION = 'request:connection';

export interface Comparison {
  /** Their values are whole, and may hold a secret that only another record's run knows of. */
  differences: Difference[];
  /** The replaced nodes that lie before a difference. */
  replacedBefore: string[];
  /** Some of them may be values that differ in every run, which a second run would show. */
  mayVary: boolean;
  /** The fields that the second run has shown to be such. */
  varying: string[];
}

export interface Runs {
  actual: Recording;
  again?: Recording;
  ignore: string[];
  language: Language;
}

const lineOf = ({ request }: RecordedCall): string | undefined => request && `${request.method} ${request.url}`;

const valueIn = (call: RecordedCall | undefined, field: string): string | undefined =>
  call?.request && fieldsOf(call.request).get(field);

function endingInWords({ key, outcome, reason = '', explanation }: Ending, language: Language): string {
  const words = describe(problem('flow', `test-ends-${outcome}`), language);
  return `${key === undefined ? '' : `${key}: `}${words}${reason && ` (${explanation ?? reason})`}`;
}

/** By recorded ending. Those that agree in most are paired first. */
function pairEndings(expected: Ending[], actual: Ending[]): Map<Ending, Ending> {
  const pairs = new Map<Ending, Ending>();
  const open = new Set(actual);
  for (const parts of [['key', 'outcome', 'reason'], ['key'], []] as const) {
    for (const ending of expected.filter((each) => !pairs.has(each))) {
      const found = [...open].find(
        (each) =>
          (each.route.id === ending.route.id || each.route.name === ending.route.name) &&
          parts.every((part) => isSame(ending[part], each[part])),
      );
      if (found && open.delete(found)) pairs.set(ending, found);
    }
  }
  return pairs;
}

class Comparer implements Comparison {
  readonly differences: Difference[] = [];
  readonly varying: string[] = [];
  mayVary = false;
  private readonly pairs: Map<RecordedCall, RecordedCall>;
  /** How far along its way the last difference lies. */
  private reach = 0;
  private knownLeeway: Leeway | undefined;

  constructor(
    private readonly expected: Recording,
    private readonly runs: Runs,
  ) {
    this.pairs = pairCalls(expected.calls, runs.actual.calls);
  }

  get replacedBefore(): string[] {
    const replaced = [...this.pairs.values()].filter(({ request, depth = 0 }) => !request && depth < this.reach);
    return [...new Set(replaced.map(({ node }) => node.name))];
  }

  compareCalls(isComplete: boolean): void {
    const { expected, runs, differences, pairs } = this;
    const isIgnored = ignoring(runs.ignore);
    const again = runs.again && pairCalls(expected.calls, runs.again.calls);
    for (const recorded of expected.calls) {
      const call = pairs.get(recorded);
      if (!call && isComplete) {
        const kind = recorded.request ? 'missing' : 'unreached';
        differences.push({ kind, node: recorded.node.name, expected: lineOf(recorded) });
        this.reaches(recorded);
      }
      if (call && !isIgnored(CONNECTION)) this.compareConnections(recorded, call);
      for (const field of call ? differingFields(recorded, call) : []) {
        const [before, now] = [valueIn(recorded, field), valueIn(call, field)];
        if (!call || isIgnored(field)) continue;
        if (this.varies(before, now, valueIn(again?.get(recorded), field))) this.varying.push(field);
        else {
          differences.push({ kind: 'field', node: call.node.name, field, expected: before, actual: now });
          this.reaches(call);
        }
      }
    }
    const paired = new Set(pairs.values());
    for (const call of runs.actual.calls.filter((each) => !paired.has(each))) {
      const isRepeat = [...paired].some((made) => made.request && differingFields(made, call).length === 0);
      const kind = call.request ? (isRepeat ? 'repeated' : 'unanswered') : 'reached';
      differences.push({ kind, node: call.node.name, actual: lineOf(call) });
      this.reaches(call);
    }
  }

  /** A call or wait that has come or gone moves all behind it, so their places are compared only if none has. */
  compareCourse(): void {
    const { expected, differences, pairs } = this;
    const { actual, language } = this.runs;
    const waits = pairWaits(expected.waits, actual.waits);
    const paired = new Set(waits.values());
    for (const wait of expected.waits) differences.push(...differingWait(wait, waits.get(wait), language));
    for (const wait of actual.waits)
      if (!paired.has(wait)) differences.push(...differingWait(undefined, wait, language));
    const hasAll = ({ calls, waits: own }: Recording): boolean =>
      calls.filter(isAnswered).length === pairs.size && own.length === waits.size;
    if (hasAll(expected) && hasAll(actual)) differences.push(...differingPlaces([...pairs, ...waits], language));
  }

  compareObserved(): void {
    const { expected, runs, differences } = this;
    if (!expected.observed) return;
    const isIgnored = ignoring(runs.ignore);
    const isNamed = (field: string): boolean => differences.some((each) => each.field === field);
    for (const found of differingObservations(expected.observed, runs.actual.observed ?? [])) {
      const field = found.field ?? '';
      const inRequest = field.replace(/^masked:/, '');
      if (!isIgnored(field) && !isIgnored(inRequest) && (field === inRequest || !isNamed(inRequest)))
        differences.push(found);
    }
  }

  compareEndings(): void {
    const { expected, runs } = this;
    const pairs = pairEndings(expected.endings, runs.actual.endings);
    const again = runs.again && pairEndings(expected.endings, runs.again.endings);
    for (const before of expected.endings) {
      const now = pairs.get(before);
      const agrees = (part: 'key' | 'reason'): boolean =>
        isSame(before[part], now?.[part]) || this.varies(before[part], now?.[part], again?.get(before)?.[part]);
      if (before.outcome !== now?.outcome || !agrees('key') || !agrees('reason')) this.addEnding(before, now);
    }
    const paired = new Set(pairs.values());
    for (const now of runs.actual.endings) if (!paired.has(now)) this.addEnding(undefined, now);
  }

  /** Two connections may have one URL here, and not in production. */
  private compareConnections({ connection: before }: RecordedCall, { connection: now, node }: RecordedCall): void {
    if (!before || !now || isSameConnection(before, now)) return;
    const [expected, actual] = [before, now].map(({ name }) => JSON.stringify(name));
    this.differences.push({ kind: 'field', node: node.name, field: CONNECTION, expected, actual });
  }

  private reaches({ depth = 0 }: RecordedCall): void {
    this.reach = Math.max(this.reach, depth);
  }

  private addEnding(before: Ending | undefined, now: Ending | undefined): void {
    this.reach = Infinity;
    const [expected, actual] = [before, now].map((ending) => ending && endingInWords(ending, this.runs.language));
    const field = now && `${now.outcome} ${now.explanation ? now.reason : ''}`;
    this.differences.push({ kind: 'ending', node: (now ?? before)?.route.name ?? '', field, expected, actual });
  }

  private varies(before: string | undefined, now: string | undefined, again: string | undefined): boolean {
    if (before === undefined || now === undefined || !onlyVaries(before, now, again, this.leeway)) return false;
    this.mayVary = true;
    return again !== undefined;
  }

  private get leeway(): Leeway {
    const longest = ({ clock }: Recording): number => Math.max(0, ...clock.map(({ took }) => took));
    return (this.knownLeeway ??= {
      record: JSON.stringify(this.expected.record),
      time: longest(this.expected) + longest(this.runs.actual) + ROUNDING,
    });
  }
}

/** A request without a reply has stopped the flow, so what would have followed it is not known, and is not compared. */
export function compare(expected: Recording, runs: Runs): Comparison {
  const comparer = new Comparer(expected, runs);
  const isComplete = runs.actual.calls.every(isAnswered);
  comparer.compareCalls(isComplete);
  if (!isComplete) return comparer;
  comparer.compareCourse();
  comparer.compareObserved();
  comparer.compareEndings();
  return comparer;
}
