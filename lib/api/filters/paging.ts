import { Type, type Static } from '@sinclair/typebox';
import { about, ID, shape } from '../../model/api/json-schema';
import type { Page } from '../../model/api/views';

export const LARGEST_PAGE = 500;

export type Paging = Static<typeof PAGING>;
export const PAGING = shape({
  limit: Type.Optional(about(`Items on a page: 50 unless given, and never more than ${LARGEST_PAGE}`, ID)),
  before: Type.Optional(about('The `next` of the page before', ID)),
});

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
