import { watch } from 'vue';
import type { Page } from '../../model/views';
import { useContext } from '../app/context';
import { useLive, type Live } from './live';

/** A detail carries a record of any size, so it is read again only when its row in the list has changed. */
export function useLiveDetail<Detail>(
  list: string,
  id: number,
  repeat: (detail: Detail) => boolean = () => false,
): Live<Detail> {
  const { api } = useContext();
  const detail = useLive(() => api.get<Detail>(`${list}/${id}`), { repeat });
  const row = useLive(() => api.get<Page<object>>(list, { before: id + 1, limit: 1 }));

  watch([row.data, detail.data], ([page, shown], [earlierPage]) => {
    const current = page?.items[0] as Record<string, unknown> | undefined;
    const known = shown as Record<string, unknown> | undefined;
    if (page === earlierPage || current?.id !== id || !known) return;
    if (current.status !== known.status || current.updatedAt !== known.updatedAt) detail.refresh();
  });
  return detail;
}
