// One run on one recording: what it has yet to be told, and what it has been told already.
import { bodyOf, type EncodedBody } from '../../../../lib/calls/body';
import { entryName } from '../../../../lib/document/values/entry-key';
import type { SandboxAnswer, SandboxRequest } from '../../../../lib/engine/sandbox';
import { problem, type Problem } from '../../../../lib/model/problems/problem';
import type { Claim } from '../../../../lib/model/protocol/commit';
import type { NodeName } from '../../../../lib/model/work/attempts';
import { asksForToken } from '../../../../lib/model/work/exchanges';
import type {
  Observation,
  RecordedAnswer,
  RecordedCall,
  RecordedWait,
  Recording,
} from '../../../../lib/model/work/recording';
import type { Checkpoint } from '../../../../lib/model/work/steps';
import { idOfEntry, type EntryName } from '../../../../lib/model/work/tables';
import { LONGEST_BODY } from '../../../../lib/model/work/writes';
import { decode } from '../../../../lib/store/encoding';
import { takeClosest } from '../../../../lib/testing/comparing/pairing';
import { isSame } from '../../../../lib/testing/comparing/values';
import { recordedRequest } from '../../../../lib/testing/recording/calls';
import type { Trial } from '../../../../lib/testing/protocol';
import type { LookUp } from '../../../../lib/testing/sandbox-process';
import { shownRequest } from '../../calls/shown-request';
import type { ActivityLog } from '../../tracking/calls';
import { OwnContext } from './context';
import { withMasksOfReply, type Observer } from './observer';
import { secretsInHeader } from './secrets';

export const NO_REPLY: SandboxAnswer = { hasLeft: false, cause: problem('target', 'test-no-reply') };
const TOKEN = { status: 200, json: { access_token: 'made-up-for-a-test', token_type: 'Bearer', expires_in: 3600 } };
/** A loop through a step that only waits for a time would never end. */
const MOST_TIMED_WAITS = 1000;

function answerOf({ status, headers: given = {}, json, text, base64 }: RecordedAnswer): SandboxAnswer {
  const headers = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name.toLowerCase(), value as string]),
  );
  if (base64 !== undefined) return { status, headers, bytes: Buffer.from(base64, 'base64') };
  if (json === undefined) {
    // The text has been decoded once.
    headers['content-type'] &&= headers['content-type'].replace(/(?:;\s*charset=[^;]*)?$/i, '; charset=utf-8');
    if (!headers['content-type']) delete headers['content-type'];
    return { status, headers, bytes: Buffer.from(text ?? '') };
  }
  const value = decode(JSON.stringify(json));
  const content =
    typeof value === 'string' ? JSON.stringify(value) : (bodyOf(value, undefined, '') as EncodedBody).content;
  const isJson = /json(?:;\s*charset=utf-8)?$/i.test(headers['content-type'] ?? '');
  return {
    status,
    headers: isJson ? headers : { ...headers, 'content-type': 'application/json' },
    bytes: Buffer.from(content),
  };
}

export class Playback {
  /** Why its result counts for nothing. */
  problem: Problem | undefined;
  readonly recording: Recording;
  readonly context: OwnContext;
  /** Of its attempts. */
  readonly logs = new Set<ActivityLog>();
  readonly observed: Observation[] = [];
  private readonly replies: RecordedCall[];
  private readonly waits: RecordedWait[];
  private readonly entries = new Map<string, string | null>();
  private time: number;
  private timedWaits = 0;

  /** Its clock is `ahead` of the recording's by that many milliseconds. */
  constructor(
    { recording, context }: Trial,
    private readonly ahead: number,
    private readonly observer: Observer,
  ) {
    this.recording = recording;
    this.context = new OwnContext(context && decode(JSON.stringify(context)));
    this.replies = recording.calls.filter(({ reply }) => reply);
    this.waits = recording.waits.filter(({ isOpen }) => !isOpen);
    this.time = Date.parse(recording.clock[0]?.at ?? '') || Date.now();
    for (const entry of recording.entries.toReversed()) this.entries.set(idOfEntry(entryName(entry)), entry.value);
  }

  /** What its flows have handled as secret, unless the record shows it anyway. */
  get secrets(): string[] {
    const found = [...this.logs].flatMap((log) => [
      ...log.secrets(),
      ...[...(log.headerSecrets ?? [])].flatMap(secretsInHeader),
    ]);
    const record = found.length > 0 ? JSON.stringify(this.recording.record) : '';
    return found.filter((secret) => !record.includes(secret));
  }

  get origins(): Set<string> {
    return new Set(this.recording.calls.flatMap(({ request }) => URL.parse(request?.url ?? '')?.origin ?? []));
  }

  /** When the attempt is to think that it begins. One at a new step goes on where the last has. */
  timeOf({ route, step }: Claim): number {
    const times = this.recording.clock.filter(({ node }) => node === (step?.id ?? route));
    const { at } = times[(step?.visit ?? 1) - 1] ?? times.at(-1) ?? {};
    if (at) this.time = Date.parse(at);
    return this.time + this.ahead;
  }

  answer({ id, name, type }: NodeName, sent: SandboxRequest): SandboxAnswer {
    if (asksForToken(sent.url, sent.body)) return answerOf(TOKEN);
    const call = { node: { id, name: name || type }, request: recordedRequest(shownRequest(sent, LONGEST_BODY)) };
    const { request, reply } = takeClosest(call, this.replies) ?? {};
    if (!reply) return NO_REPLY;
    if (request) this.observed.push(...this.observer.ofRequest(call.node, call.request, request, this.recording));
    return answerOf(JSON.parse(withMasksOfReply(JSON.stringify(reply))) as RecordedAnswer);
  }

  async lookUp(wanted: EntryName[], elsewhere: LookUp): Promise<(string | undefined)[]> {
    const unknown = wanted.filter((name) => !this.entries.has(idOfEntry(name)));
    const found = unknown.length > 0 ? await elsewhere(unknown) : [];
    for (const [index, name] of unknown.entries()) this.entries.set(idOfEntry(name), found[index] ?? null);
    return wanted.map((name) => this.entries.get(idOfEntry(name)) ?? undefined);
  }

  remember(entries: (EntryName & { value: string })[]): void {
    for (const entry of entries) this.entries.set(idOfEntry(entryName(entry)), entry.value);
  }

  /** What ends the wait. Nothing does if no such signal or approval came, or if the recording ends while it waits there. */
  endOf({ id, name, wait }: Checkpoint): RecordedWait | undefined {
    const isThere = ({ step }: RecordedWait): boolean => step.id === id || step.name === name;
    const fitting = this.waits.filter(
      ({ kind, signal }) =>
        kind === wait?.kind &&
        (wait.kind !== 'signal' || (signal?.name === wait.signal && isSame(signal.value, wait.value))),
    );
    const ended = fitting.find(isThere) ?? (wait?.kind === 'signal' ? fitting[0] : undefined);
    if (ended) return this.waits.splice(this.waits.indexOf(ended), 1)[0];
    const endsHere = this.recording.endings.some(({ outcome, reason }) => outcome === 'waiting' && reason === name);
    const passes = wait?.kind === 'time' && !endsHere && this.timedWaits++ < MOST_TIMED_WAITS;
    return passes ? { step: { id, name }, kind: 'time' } : undefined;
  }
}
