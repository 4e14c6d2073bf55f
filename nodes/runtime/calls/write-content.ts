// What is stored of a write's request and reply.
import { Censor } from '../../../lib/masking/censor';
import { mayHoldSecrets } from '../../../lib/masking/collect';
import { Inheritance } from '../../../lib/masking/inheritance';
import { unlessProblem } from '../../../lib/model/problems/problem';
import type { RecordedReply, ShownRequest } from '../../../lib/model/work/writes';
import { decode, encode } from '../../../lib/store/encoding';
import { CallInProgress } from '../tracking/calls';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import { shownRequest } from './shown-request';
import type { PlannedWrite } from './write-rows';

const LONGEST_BODY = 64 * 1024;

/** Masked with all that its attempts know to be secret, since nothing is ever sent from it. */
export function maskedRequest(
  plan: PlannedWrite,
  attempts: AttemptTrace[],
  call: CallInProgress | undefined,
): ShownRequest {
  const request = shownRequest(plan, LONGEST_BODY);
  const known = attempts.flatMap(({ attempt, activity }) => [...attempt.secrets(), ...activity.earlierSecrets()]);
  if (known.length === 0 && !mayHoldSecrets(request.url + request.body)) return request;
  return new Censor(() => [...known, ...(call?.sentSecrets() ?? [])]).request(request);
}

/** It lists the secrets that it repeats, so that views can mask them. Null if it cannot be stored. */
export function encodeReply(
  reply: RecordedReply,
  attempts: AttemptTrace[],
  call: CallInProgress | undefined,
  limit: number,
): string | null {
  const known = [
    ...(call?.sentSecrets() ?? []),
    ...attempts.flatMap(({ attempt, activity }) => [...attempt.secrets(), ...activity.earlierSecrets()]),
  ];
  const record = { payload: reply.payload, headers: {}, properties: {} };
  const secrets = known.length > 0 ? new Inheritance([], known).passTo(record).secrets : undefined;
  const encoded = unlessProblem(() => encode({ ...reply, secrets }));
  // Bytes take a third more as text.
  return encoded === undefined || encoded.length > 2 * limit ? null : encoded;
}

export const decodeReply = (encoded: string | null): RecordedReply | undefined =>
  encoded === null ? undefined : decode<RecordedReply>(encoded);
