// The hot path: finds the deciding rules through the index, without allocating.
import type { Subject } from '../document/fields/field';
import type { CompiledRule } from './compile';
import type { FieldCache } from './field-values';
import { buildIndex, type Branch, type Candidate, type IndexNode } from './rule-index';

/**
 * A rank is one integer for a rule and its result: twice its position if it matches, and one more if it depends on an
 * unreadable value. The lowest rank wins, so a group that holds outweighs an unreadable group of the same rule.
 */
export const NO_RANK = 0x3fffffff;

export class Matcher {
  private readonly index: IndexNode;
  private visit = 0;
  /** The lowest rank so far. Rules that rank at or above it are skipped. */
  private limit = NO_RANK;
  /** Set only during `all`: the lowest rank of each port. */
  private byPort: Map<number, number> | undefined = undefined;

  constructor(
    rules: CompiledRule[],
    private readonly fieldCache: FieldCache,
  ) {
    this.index = buildIndex(rules);
  }

  first(subject: Subject): number {
    this.run(subject, undefined);
    return this.limit;
  }

  /** The lowest rank of each output, in rule order. */
  all(subject: Subject): number[] {
    const byPort = new Map<number, number>();
    this.run(subject, byPort);
    return [...byPort.values()].sort((a, b) => a - b);
  }

  private run(subject: Subject, byPort: Map<number, number> | undefined): void {
    this.visit++;
    this.limit = NO_RANK;
    this.byPort = byPort;
    this.search(this.index, subject);
  }

  private search(node: IndexNode | undefined, subject: Subject): void {
    if (node === undefined || node.visit === this.visit) return;
    node.visit = this.visit;
    for (const branch of node.branches) {
      if (branch.first * 2 >= this.limit) break;
      this.descend(branch, subject);
    }
    for (const candidate of node.candidates) {
      if (candidate.position * 2 >= this.limit) break;
      const rank = this.rank(candidate, subject);
      if (rank >= this.limit) continue;
      if (!this.byPort) this.limit = rank;
      else if (rank < (this.byPort.get(candidate.port) ?? NO_RANK)) this.byPort.set(candidate.port, rank);
    }
  }

  private descend({ values, ignoreCase, byKey, decided }: Branch, subject: Subject): void {
    if (this.fieldCache.read(values, subject).problem) {
      for (const below of byKey.values()) this.search(below, subject);
      return;
    }
    for (const key of values.keys(ignoreCase)) {
      const position = this.byPort ? undefined : decided.get(key);
      if (position === undefined) this.search(byKey.get(key), subject);
      else this.limit = Math.min(this.limit, position * 2);
    }
  }

  private rank({ position, conditions }: Candidate, subject: Subject): number {
    let rank = position * 2;
    for (const { values, test } of conditions) {
      const outcome = this.fieldCache.read(values, subject).problem ?? test(values);
      if (outcome === false) return NO_RANK;
      if (outcome !== true) rank |= 1;
    }
    return rank;
  }
}
