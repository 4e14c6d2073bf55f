import { watch } from 'vue';
import type { Page } from '../../model/api/views';
import type { Query } from './api';
import { useLive, type Live } from './live';

interface Row {
  id: number;
  status: string;
  updatedAt: string;
}

/** A detail carries a record of any size, so it is fetched again only when its row in the list has changed. */
export function useLiveDetail<Detail extends Row>(
  id: number,
  fetchDetail: () => Promise<Detail>,
  fetchPage: (query: Query) => Promise<Page<Row>>,
  repeat: (detail: Detail) => boolean = () => false,
): Live<Detail> {
  const detail = useLive(fetchDetail, { repeat });
  const row = useLive(() => fetchPage({ before: id + 1, limit: 1 }));

  watch([row.data, detail.data], ([page, shown], [earlierPage]) => {
    const current = page?.items[0];
    if (page === earlierPage || current?.id !== id || !shown) return;
    // A row also tells what others do to it, such as the records that wait behind a case.
    const rowChanged = earlierPage && JSON.stringify(earlierPage.items[0]) !== JSON.stringify(current);
    if (rowChanged || current.status !== shown.status || current.updatedAt !== shown.updatedAt) detail.refresh();
  });
  return detail;
}
