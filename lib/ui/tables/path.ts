export const pathOf = (table: string): `tables/${string}` => `tables/${encodeURIComponent(table)}`;
