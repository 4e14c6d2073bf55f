/** Cuts a list into runs of at most `bytes`. An item that is larger by itself makes a run of its own. */
export function* chunksOf<Item>(
  items: Iterable<Item>,
  sizeOf: (item: Item) => number,
  bytes: number,
): Generator<Item[]> {
  let chunk: Item[] = [];
  let total = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (chunk.length > 0 && total + size > bytes) {
      yield chunk;
      [chunk, total] = [[], 0];
    }
    chunk.push(item);
    total += size;
  }
  if (chunk.length > 0) yield chunk;
}
