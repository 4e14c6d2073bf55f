// Recorded writes, masked like their record.
import { mayHoldSecrets } from '../../masking/collect';
import { secretsToHide } from '../../masking/inheritance';
import { recordView } from '../../masking/record';
import type { AttemptView } from '../../model/api/views/history';
import type { WriteView } from '../../model/api/views/writes';
import { excerpt } from '../../model/problems/problem';
import type { StoredRecord } from '../../model/records/record';
import { isForeign } from '../../model/records/teams';
import type { NodeCall } from '../../model/work/attempts';
import { mayBeAtTarget, type RecordedReply, type ShownRequest, type WriteHead } from '../../model/work/writes';
import { decode } from '../../store/encoding';
import type { Context } from '../context';
import { timeText } from './wording';

const MOST_SHOWN = 100;
const LONGEST_REPLY = 4000;

function replyView(encoded: string, secrets: string[]): WriteView['reply'] {
  const reply = decode<RecordedReply>(encoded);
  const { payload } = recordView({
    ...reply,
    headers: {},
    properties: {},
    secrets: [...secrets, ...(reply.secrets ?? [])],
  });
  const text = typeof payload === 'string' ? payload : JSON.stringify(payload ?? undefined);
  return { status: reply.status, text: excerpt(text ?? '', LONGEST_REPLY) };
}

function statusOf(head: WriteHead): WriteView['status'] {
  if (head.status === 'sent') return 'unknown';
  if (!mayBeAtTarget(head)) return 'failed';
  return head.state.isDoubtful ? 'unclear' : 'succeeded';
}

/** The first of an operation's writes, and those that are `wanted` by name. `record` is the operation's, encoded. */
export async function writeViews(
  operation: number,
  record: string,
  { services: { engine } }: Context,
  wanted: unknown[] = [],
): Promise<WriteView[]> {
  const heads = await engine.read('writeHeads', operation);
  const secrets = heads.length > 0 && mayHoldSecrets(record) ? secretsToHide(decode<StoredRecord>(record)) : [];
  const views: WriteView[] = [];
  for (const head of heads.filter(({ name }, index) => index < MOST_SHOWN || wanted.includes(name))) {
    const { node, sentAt, idempotencyKey, confirmedBy = null, teams } = head.state;
    const isWithheld = isForeign(teams, engine.visibleTeams);
    const { request, reply } = (isWithheld ? undefined : await engine.read('writeContent', head)) ?? {};
    views.push({
      id: head.name,
      node: node.id,
      name: node.name,
      status: statusOf(head),
      sentAt: timeText(sentAt),
      idempotencyKey,
      confirmedBy,
      request: request ? (JSON.parse(request) as ShownRequest) : null,
      reply: reply ? replyView(reply, secrets) : null,
      wanted: (!isWithheld && head.state.wanted) || null,
    });
  }
  return views;
}

/** An attempt keeps only the name of a write that has succeeded. */
export function withContent(attempt: AttemptView, calls: NodeCall[] = [], writes: WriteView[]): AttemptView {
  const filled = attempt.calls.map((call, index) => {
    const write = writes.find(({ id }) => id === calls[index]?.write);
    return write
      ? {
          ...call,
          request: call.request ?? write.request,
          reply: call.reply ?? (call.outcome === 'succeeded' ? write.reply?.text || null : null),
        }
      : call;
  });
  return { ...attempt, calls: filled };
}
