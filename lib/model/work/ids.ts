// Text that is stored as an id or a name.

/** The id of a `KeyQueue` or `Delivery`. Their names are unique only within a route. */
export const scopedId = (route: string, name: string): string => `${route}\n${name}`;

/** The name in such an id, or the value in a signal's subject. */
export const nameIn = (id: string): string => id.slice(id.indexOf('\n') + 1);

/** Text as both databases keep it unchanged: PostgreSQL refuses NUL, and neither keeps half a surrogate pair. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\u2400');

export const draftId = (user: string | null): string => storable(user ?? '');

export const keyQueueId = ({ route, key }: { route: string; key?: string | null }): string | null =>
  key === null || key === undefined ? null : scopedId(route, key);
