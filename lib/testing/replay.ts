// Runs a draft on stored records, through the whole flow, and groups what would differ.
import type { Engine } from '../engine/engine';
import { inSlices } from '../intake/file-rows';
import type { FlowReplayView } from '../model/api/views/snapshots';
import { describe, problem, type Language, type Problem } from '../model/problems/problem';
import type { Difference } from '../model/work/recording';
import type { ArrivalFilter } from '../store/queries/history/families';
import { needsBaseline, type IsTimed } from './baseline';
import { generalField } from './comparing/fields';
import type { Trial, Verdict } from './protocol';
import { readFamilies, recorderOf, recordingOrProblem } from './recording/stored';
import { RunSecrets } from './run-secrets';
import type { SandboxProcess } from './sandbox-process';

const PAGE = 100;
const MOST_GROUPS = 200;

type Findings = Pick<FlowReplayView, 'checked' | 'changed' | 'differences' | 'left' | 'varying'>;

class Tally {
  checked = 0;
  changed = 0;
  readonly varying = new Set<string>();
  private readonly differences = new Map<string, Findings['differences'][number]>();
  private readonly left = new Map<string, Findings['left'][number]>();

  constructor(private readonly language: Language) {}

  leave(operation: number, cause: Problem): void {
    const text = describe(cause, this.language);
    const group = this.left.get(text) ?? { cause: text, operations: [] };
    this.left.set(text, group).get(text)?.operations.push(operation);
  }

  /** The newest record of each group is its example. */
  add(operation: number, differences: Difference[], hints: Problem[]): void {
    this.checked += 1;
    if (differences.length > 0) this.changed += 1;
    for (const { field: exact, ...difference } of differences) {
      const field = exact && generalField(exact);
      const id = JSON.stringify([difference.kind, difference.node, field]);
      const group = this.differences.get(id) ?? {
        ...difference,
        ...(['field', 'setting'].includes(difference.kind) && { field }),
        ...(hints.length > 0 && { hint: hints.map((hint) => describe(hint, this.language)).join(' ') }),
        operations: [],
      };
      if (group.operations.at(-1) !== operation) group.operations.push(operation);
      this.differences.set(id, group);
    }
  }

  findings(secrets: RunSecrets): Findings {
    const largestFirst = <Group extends { operations: number[] }>(groups: Map<string, Group>): Group[] =>
      [...groups.values()].sort((a, b) => b.operations.length - a.operations.length).slice(0, MOST_GROUPS);
    const { checked, changed } = this;
    const varying = [...this.varying].slice(0, MOST_GROUPS);
    const differences = largestFirst(this.differences).map((group) => secrets.difference(group));
    const left = largestFirst(this.left).map((group) => ({ ...group, cause: secrets.text(group.cause) }));
    return { checked, changed, differences, left, varying };
  }
}

export interface Sandboxes {
  draft: SandboxProcess;
  /** Has the active flows. It is asked for only once a record differs or needs a baseline, and gives nothing if they do not start. */
  active(): Promise<SandboxProcess | undefined>;
  /** In the active flows. */
  isTimed: IsTimed;
  /** Those of the running Node-RED. */
  secrets: string[];
}

const placeOf = ({ kind, node, field }: Difference): string => JSON.stringify([kind, node, field]);
const idOf = ({ kind, node, field, expected, actual }: Difference): string =>
  JSON.stringify([kind, node, field, expected, actual]);

/** Leaves out the differences that the active flows show too. A record that has no others could not be compared. */
function ownPartOf(draft: Verdict, active: Verdict | undefined): Verdict {
  if (draft.problem || draft.differences.length === 0 || !active || active.problem) return draft;
  const shared = active.differences.map(idOf);
  const differences = draft.differences.filter((difference) => {
    const index = shared.indexOf(idOf(difference));
    return index < 0 || !shared.splice(index, 1);
  });
  const places = new Set(active.differences.map(placeOf));
  const isDoubtful = differences.some((difference) => places.has(placeOf(difference)));
  const hints = [...(isDoubtful ? [problem('flow', 'test-hint-active')] : []), ...draft.hints];
  if (differences.length > 0) return { ...draft, differences, hints };
  return { problem: problem('flow', 'test-differs-anyway', undefined, draft.hints) };
}

/** Only one page of records is in memory at a time. */
export async function replayFlow(
  engine: Engine,
  sandboxes: Sandboxes,
  { limit, ...filter }: ArrivalFilter,
  language: Language,
): Promise<Findings> {
  const tally = new Tally(language);
  const recorder = await recorderOf(engine, language);
  let active: SandboxProcess | undefined;
  for (let left = limit, before: number | undefined; left > 0;) {
    const ids = await engine.read('arrivedIds', { ...filter, before, limit: Math.min(left, PAGE) });
    if (ids.length === 0) break;
    [left, before] = [left - ids.length, ids.at(-1)];
    const families = await readFamilies(engine, ids);
    const trials = new Map<number, Trial>();
    await inSlices(ids.entries(), ([index, id]) => {
      const recording = recordingOrProblem(families[index], recorder);
      if ('code' in recording) tally.leave(id, recording);
      else trials.set(id, { recording, ignore: [] });
    });
    const listed = [...trials.values()];
    const usual = new Map<Trial, Verdict | undefined>();
    async function runActive(some: Trial[], wantsObserved: boolean): Promise<void> {
      if (some.length === 0) return;
      active = await sandboxes.active();
      const found = await active?.perform(
        'run',
        some.map((trial) => ({ ...trial, wantsObserved })),
      );
      for (const [index, trial] of some.entries()) usual.set(trial, found?.[index]);
    }
    await runActive(
      listed.filter(({ recording }) => needsBaseline(recording, sandboxes.isTimed)),
      true,
    );
    for (const trial of listed) {
      const verdict = usual.get(trial);
      trial.recording.observed = !usual.has(trial) ? [] : verdict?.problem ? undefined : verdict?.observed;
    }
    const verdicts = await sandboxes.draft.perform('run', listed);
    const differing = listed.filter((trial, index) => {
      const verdict = verdicts[index];
      return !usual.has(trial) && verdict && !verdict.problem && verdict.differences.length > 0;
    });
    await runActive(differing, false);
    for (const [index, [id, trial]] of [...trials].entries()) {
      const verdict = ownPartOf(verdicts[index] as Verdict, usual.get(trial));
      if (verdict.problem) {
        tally.leave(id, verdict.problem);
        continue;
      }
      tally.add(id, verdict.differences, verdict.hints);
      for (const field of verdict.varying) tally.varying.add(generalField(field));
    }
  }
  const found = await Promise.all(
    [sandboxes.draft, active].map(async (each) => each?.perform('secrets', undefined) ?? []),
  );
  return tally.findings(new RunSecrets([...sandboxes.secrets, ...found.flat()]));
}
