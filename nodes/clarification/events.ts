// The messages of the first output.
import type { Context } from '../../lib/api/context';
import { caseDetailView } from '../../lib/api/views/cases';
import { errorView, timeText, wordingOf } from '../../lib/api/views/wording';
import type { Announcement } from '../../lib/model/batch';
import type { Message } from '../runtime/node-red';

export async function eventOf(
  announcement: Exclude<Announcement, { kind: 'run' }>,
  context: Context,
): Promise<Message> {
  if (announcement.kind === 'case') {
    const { item } = announcement;
    return { topic: item.detail.trail.at(-1)?.action, payload: await caseDetailView(item.id, context, item) };
  }
  const { route, outage, ended } = announcement;
  const payload = {
    route,
    routeName: (await wordingOf(context)).nameOf(route),
    since: timeText(outage.since),
    cause: outage.problem ? errorView(outage.problem, context.language).message : null,
    ...(ended && { ended }),
  };
  return { topic: ended ? 'outage-ended' : 'outage-started', payload };
}
