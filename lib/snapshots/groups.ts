import type { StoredMessage } from './past';

/** Operations, grouped by what they have in common. */
export class Groups<Common> {
  private readonly groups = new Map<string, Common & { operations: number[] }>();

  add(key: unknown[], common: Common, { operation }: StoredMessage): void {
    const name = JSON.stringify(key);
    const group = this.groups.get(name) ?? { ...common, operations: [] as number[] };
    group.operations.push(operation.id);
    this.groups.set(name, group);
  }

  largestFirst(): (Common & { operations: number[] })[] {
    return [...this.groups.values()].sort((a, b) => b.operations.length - a.operations.length);
  }
}
