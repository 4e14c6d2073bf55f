// The hot path. It finds the deciding rules through the index and builds nothing on the way.
import type { Subject } from '../document/field';
import type { CompiledRule } from './compile';
import type { Readings } from './reading';
import { buildIndex, type Branch, type Candidate, type IndexNode } from './rule-index';

/**
 * A rule that matches ranks at twice its position, and one that is unreadable at one more. The lowest rank decides, so
 * a group that holds outweighs an unreadable group of the same rule.
 */
export const NO_RANK = 0x3fffffff;

export class Matcher {
  private readonly index: IndexNode;
  private visit = 0;
  /** Ranks from here on cannot change the answer. */
  private limit = NO_RANK;
  /** Only while every output is sought: the lowest rank of each port. */
  private byPort: Map<number, number> | undefined = undefined;

  constructor(
    rules: CompiledRule[],
    private readonly readings: Readings,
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

  private descend({ reading, ignoreCase, byKey, decided }: Branch, subject: Subject): void {
    if (this.readings.read(reading, subject).problem) {
      for (const below of byKey.values()) this.search(below, subject);
      return;
    }
    for (const key of reading.keys(ignoreCase)) {
      const position = this.byPort ? undefined : decided.get(key);
      if (position === undefined) this.search(byKey.get(key), subject);
      else this.limit = Math.min(this.limit, position * 2);
    }
  }

  private rank({ position, conditions }: Candidate, subject: Subject): number {
    let rank = position * 2;
    for (const { reading, test } of conditions) {
      const outcome = this.readings.read(reading, subject).problem ?? test(reading);
      if (outcome === false) return NO_RANK;
      if (outcome !== true) rank |= 1;
    }
    return rank;
  }
}
