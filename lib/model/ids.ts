// Text that is stored as an id or a name.

/** The id of a `KeyQueue` or `Delivery`. Their names are unique only within a route. */
export const scopedId = (route: string, name: string): string => `${route}\n${name}`;

/** Text as both databases keep it unchanged: PostgreSQL refuses NUL, and neither keeps half a surrogate pair. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\u2400');

export const draftId = (user: string | null): string => storable(user ?? '');
