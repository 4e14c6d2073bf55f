// What a call that reads a run's source makes of its reply: the page, and the way to the next.
import { signOfNextPage } from '../../lib/calls/next-page';
import type { Call } from '../../lib/calls/request';
import { excerpt, problem } from '../../lib/model/problems/problem';
import type { Message } from '../runtime/node-red';
import { replyIn } from '../runtime/replies/reply-rules';
import type { PageTrace } from '../runtime/tracking/traces/page-trace';

/** Call it before the reply is put into the message. Throws if the reply does not fit the call's `nextPage`. */
export function takePage(
  { nextPage, name, into }: Call,
  trace: PageTrace,
  msg: Message,
  reply: Message,
  isPart: boolean,
): void {
  const { page } = trace;
  if (isPart && !nextPage) return;
  const subject = { ...replyIn(reply), headers: reply.headers as Message };
  const next = nextPage?.after(subject, page.token, name);
  const sign = next || nextPage?.first !== undefined ? undefined : signOfNextPage(subject);
  if (next) page.next = msg.nextPage = next;
  // Under a wrong name no cursor is ever set, so a run that has one may well end on its first page.
  const readsAll = page.run.type !== 'keys' && !page.run.since;
  const rivals = nextPage && readsAll && !page.token ? nextPage.rivalsIn(subject) : [];
  if (nextPage && rivals.length > 0) {
    const fields = excerpt(rivals.join(', '));
    page.doubt = problem('flow', 'page-field-unseen', { node: name, field: nextPage.text, fields });
  }
  const isPage = nextPage !== undefined || msg.payload === undefined || msg.payload === msg.reply;
  if (!isPage || into !== 'reply') return;
  msg.payload = reply.payload;
  page.unfollowed = sign === undefined ? undefined : problem('flow', 'page-not-followed', { node: name, field: sign });
  trace.replied(reply.payload, false);
}
