import type { Page } from '../model/views';
import { about, ID, listOf, orNull, shape, type Schema } from './schema';

export const LARGEST_PAGE = 500;

export interface Paging {
  limit?: number;
  before?: number;
}

export const PAGING = {
  limit: about(`Items on a page: 50 unless given, and never more than ${LARGEST_PAGE}`, ID),
  before: about('The `next` of the page before', ID),
};

export const pageSchema = (item: Schema): Schema => shape({ items: listOf(item), next: orNull(ID) });

/** Asks `find` for one item more than fits, to learn whether there is another page. */
export async function readPage<Item extends { id: number }>(
  { limit = 50, before }: Paging,
  find: (range: { limit: number; before?: number }) => Promise<Item[]>,
): Promise<Page<Item>> {
  const size = Math.min(limit, LARGEST_PAGE);
  const found = await find({ limit: size + 1, before });
  const items = found.slice(0, size);
  return { items, next: found.length > size ? (items.at(-1)?.id ?? null) : null };
}
