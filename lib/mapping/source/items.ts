// The items of a list in the source, and how a field is read from within one.
import type { Subject } from '../../document/fields/field';
import { XmlElement } from '../../document/formats/xml-tree';
import { ofOwnItem } from './own-item';
import { repeats } from './repeats';
import type { SourceField } from './source-field';

/** The list of the source that a list of the target follows: the first `length` steps of a field. */
export interface SourceList {
  field: SourceField;
  length: number;
  /** Nothing has said which XML element repeats, so the items are the first along these steps that do. */
  isInferred?: boolean;
  /** After so many steps, some of the fields go another way. What is there is an item, even if these steps lead no further. */
  partsAt?: number;
}

/** For an item: the top of the source, and the value after each step on the way to the item. */
export type Trail = unknown[];

/** A field within lists of the target. It is read from the item that it has the most steps in common with. */
export class BoundField {
  private readonly shared: number[];
  /** Searching the head of a document again for each of its lines would take quadratic time. XML elements never change. */
  private readonly fromAbove = new WeakMap<object, unknown[]>();
  private readonly descents = new WeakMap<Subject, Map<unknown, unknown[]>>();

  /** `lists` are those around it, from the outermost. */
  constructor(
    readonly field: SourceField,
    lists: (SourceList | undefined)[],
  ) {
    this.shared = lists.map((list) => (list ? field.sharedWith(list.field, list.length) : 0));
  }

  /** The steps that the lists around it take for it. */
  get taken(): number {
    return Math.max(0, ...this.shared);
  }

  /** `trails` has one for each list around it. */
  read(subject: Subject, trails: Trail[]): unknown[] {
    const [trail, taken] = this.nearest(trails);
    const start = trail ? trail[taken] : this.field.top(subject);
    const isAbove = trails.length > 0 && start !== trails.at(-1)?.at(-1);
    if (isAbove && !trail && this.field.descends) return this.descend(subject, trails);
    if (!(start instanceof XmlElement && isAbove)) return this.field.rest(taken, start);
    const found = this.fromAbove.get(start) ?? this.field.rest(taken, start);
    this.fromAbove.set(start, found);
    return trails.reduce((hits, each) => ofOwnItem(hits, each.at(-1)), found);
  }

  /** The part of the way to it that the items have gone already. */
  start(subject: Subject, trails: Trail[]): Trail {
    const [trail, taken] = this.nearest(trails);
    return trail?.slice(0, taken + 1) ?? [this.field.top(subject)];
  }

  /** A name that the items of a list have is read from the item alone. */
  private descend(subject: Subject, trails: Trail[]): unknown[] {
    const known = this.descents.get(subject) ?? new Map<unknown, unknown[]>();
    this.descents.set(subject, known);
    const below = (start: unknown): unknown[] => {
      if (!known.has(start)) known.set(start, this.field.rest(0, start));
      return known.get(start) ?? [];
    };
    const trail = trails.findLast((each) => each.length > 1 && below(each.at(-2)).length > 0);
    return below(trail ? trail.at(-1) : this.field.top(subject));
  }

  private nearest(trails: Trail[]): [Trail | undefined, number] {
    let nearest: Trail | undefined;
    let most = 0;
    for (let depth = this.shared.length - 1; depth >= 0; depth--) {
      const trail = trails[depth] as Trail;
      const taken = Math.min(this.shared[depth] as number, trail.length - 1);
      if (taken <= most) continue;
      nearest = trail;
      most = taken;
    }
    return [nearest, most];
  }
}

/** Undefined if the source lacks the list, as opposed to having an empty one. */
export function itemsOf(
  { field, length, isInferred, partsAt = Infinity }: SourceList,
  start: Trail,
): Trail[] | undefined {
  let trails = [start];
  for (let index = start.length - 1; index < length; index++) {
    const next = trails.flatMap((trail) => field.step(index, trail[index]).map((value) => [...trail, value]));
    if (next.length === 0 && index >= Math.max(partsAt, start.length)) break;
    if (next.length === 0) return trails.some((trail) => Array.isArray(trail[index])) ? [] : undefined;
    trails = next;
    if (isInferred && (trails.length > 1 || repeats(trails[0]?.at(-1) as XmlElement))) break;
  }
  return trails;
}
