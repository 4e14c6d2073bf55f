// The list of routes is polled, and few of them change between two calls. Every call reads the store and builds each
// view anew. Only parsing and serialising are saved, where their input is the same as before, so nothing can be stale.
import type { Engine } from '../../engine/engine';
import type { Page, RouteView } from '../../model/api/views';
import { withPrefetchedAsQueued } from '../../model/protocol/prefetch';
import type { RouteState } from '../../model/work/routes';
import * as mappings from '../../store/unit-of-work/mappings';

export const MOST_CACHED_ROUTES = 5000;

type Fields = Record<string, unknown>;

/** Whether two plain values have the same JSON text. It takes a fraction of the time of `isDeepStrictEqual`. */
function isSameJson(one: unknown, other: unknown): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return one === other;
  if (Array.isArray(one) !== Array.isArray(other)) return false;
  const names = Object.keys(other);
  let index = 0;
  for (const name in one) {
    const value = (one as Fields)[name];
    const otherValue = (other as Fields)[name];
    if (name !== names[index++] || (value !== otherValue && !isSameJson(value, otherValue))) return false;
  }
  return index === names.length;
}

/** Remembers the last input and result of `convert` for each route. Neither may be changed afterwards. */
function memoised<Input, Result>(convert: (input: Input) => Result): (id: string, input: Input) => Result {
  const cached = new Map<string, { input: Input; result: Result }>();
  return (id, input) => {
    const last = cached.get(id);
    if (last && isSameJson(last.input, input)) return last.result;
    const result = convert(input);
    if (!last && cached.size >= MOST_CACHED_ROUTES) cached.clear();
    cached.set(id, { input, result });
    return result;
  };
}

export class RouteCache {
  private readonly parse = memoised((state: string) => withPrefetchedAsQueued(mappings.routes.fromRow({ state })));
  private readonly serialise = memoised((view: RouteView) => Buffer.from(`,${JSON.stringify(view)}`));

  /** The stored routes that this engine sees. Callers share them, and must not change them. */
  async read(engine: Engine): Promise<RouteState[]> {
    return Array.from(await engine.read('routeTexts'), ([id, state]) => this.parse(id, state));
  }

  /** The bytes that `JSON.stringify` would give. */
  toJson({ items, next }: Page<RouteView>): Buffer {
    const parts = items.map((view) => this.serialise(view.id, view));
    if (parts[0]) parts[0] = parts[0].subarray(','.length);
    return Buffer.concat([Buffer.from('{"items":['), ...parts, Buffer.from(`],"next":${JSON.stringify(next)}}`)]);
  }
}
