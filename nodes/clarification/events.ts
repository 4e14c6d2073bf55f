// The messages of the first output.
import type { Context } from '../../lib/api/context';
import { caseDetailView } from '../../lib/api/views/cases';
import { errorView, timeText, wordingOf } from '../../lib/api/views/wording';
import { routeOf, type Announcement } from '../../lib/model/cases/alerts';
import type { Message } from '../runtime/node-red';

export async function eventOf(announcement: Announcement, context: Context): Promise<Message> {
  if (announcement.kind === 'case') {
    const { item } = announcement;
    return { topic: item.detail.trail.at(-1)?.action, payload: await caseDetailView(item.id, context, item) };
  }
  const route = routeOf(announcement);
  const place = { route, routeName: (await wordingOf(context)).nameOf(route) };
  if (announcement.kind === 'silence') {
    const { since, expectEvery, endedAt } = announcement;
    const payload = {
      ...place,
      since: timeText(since),
      expectEvery: expectEvery / 1000,
      ...(endedAt && { endedAt: timeText(endedAt) }),
    };
    return { topic: endedAt ? 'silence-ended' : 'silence-started', payload };
  }
  const { outage, ended } = announcement as Extract<Announcement, { kind: 'outage' }>;
  const payload = {
    ...place,
    since: timeText(outage.since),
    cause: outage.problem ? errorView(outage.problem, context.language).message : null,
    ...(ended && { ended }),
  };
  return { topic: ended ? 'outage-ended' : 'outage-started', payload };
}
