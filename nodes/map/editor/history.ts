// The records in History that have passed, or could pass, through the map.
import type { RecordView } from '../../../lib/model/api/views';
import { excerpt } from '../../../lib/model/problems/problem';
import { surroundingsOf } from '../../call/editor/surroundings';
import { callApi } from '../../editor/api';
import type { CanvasNode } from '../../editor/red';
import { mayReadHistory } from '../../editor/samples';
import { language } from '../../editor/texts';

export interface StoredChoice {
  id: number;
  label: string;
}

const MOST_OFFERED = 25;
const MOST_ROUTES = 5;

/** Newest first. They are a convenience, so a route that cannot be read offers none. */
export async function recentRecords(node: CanvasNode): Promise<StoredChoice[]> {
  if (!mayReadHistory()) return [];
  const pages = await Promise.all(
    surroundingsOf(node)
      .routes.slice(0, MOST_ROUTES)
      .map(({ id }) =>
        callApi(`operations?route=${encodeURIComponent(id)}&limit=${MOST_OFFERED}`).catch(() => undefined),
      ),
  );
  return pages
    .flatMap((page) => page?.items ?? [])
    .sort((a, b) => b.id - a.id)
    .slice(0, MOST_OFFERED)
    .map(({ id, key, createdAt }) => {
      const time = new Date(createdAt).toLocaleString(language(), { dateStyle: 'short', timeStyle: 'short' });
      return { id, label: `${excerpt(key ?? `#${id}`, 30)} · ${time}` };
    });
}

/** With its secrets masked. */
export const storedRecord = async (id: number): Promise<RecordView | undefined> =>
  (await callApi(`operations/${id}`)).record;
