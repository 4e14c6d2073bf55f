import type { Engine } from '../engine/engine';
import type { SnapshotView } from '../model/api/views/snapshots';
import type { Language } from '../model/problems/problem';
import { compare } from './compare';
import { nodesOf } from './stored';

const FIRST_CHANGES = 3;
const MAX_CACHED = 1000;

type Summary = Pick<SnapshotView, 'changes' | 'changeCount'>;

/** How each snapshot differs from the one before. It is cached: the list is polled, and a snapshot never changes. */
export class SnapshotSummaries {
  private readonly cached = new Map<string, Summary>();

  constructor(private readonly engine: Engine) {}

  async get(id: number, language: Language): Promise<Summary> {
    const key = `${id} ${language}`;
    const known = this.cached.get(key);
    if (known) return known;
    const changes = compare(await nodesOf(this.engine, id - 1), await nodesOf(this.engine, id), language);
    const summary = { changes: changes.slice(0, FIRST_CHANGES), changeCount: changes.length };
    if (this.cached.size > MAX_CACHED) this.cached.clear();
    this.cached.set(key, summary);
    return summary;
  }
}
