// Groups a map's fields by the list that they fill, and ties each list to the source's.
import { problem, ProblemError } from '../model/problems/problem';
import type { CompiledField } from './compile-field';
import { FieldMistake } from './mistake';
import { chooseList, namedList } from './source/choose-list';
import { BoundField, type SourceList } from './source/items';
import { SourceField } from './source/source-field';
import type { Shape } from './target/shape';
import { EACH } from './target/target-path';

export interface ScopedField {
  field: CompiledField;
  sources: BoundField[];
}

/** The record, or the item of a list. */
export interface Scope {
  fields: ScopedField[];
  lists: ListScope[];
}

export interface ListScope extends Scope {
  item: Shape;
  /** The field that a missing list is reported for. */
  first: CompiledField;
  /** Without one, it has as many items as an expression gives, or else one. */
  source: (SourceList & { bound: BoundField }) | undefined;
  /** The only field of a list of plain values. It has an item for each value, wherever that is. */
  plain: BoundField | undefined;
  optional: boolean;
}

type Outer = (SourceList | undefined)[];

export class ScopeBuilder {
  /** `keeps`: the target begins as a copy of the source. */
  constructor(
    private readonly fields: CompiledField[],
    private readonly keeps: boolean,
  ) {}

  /** Throws if it cannot be told which list of the source a list follows. */
  scopeOf(shape: Shape, outer: Outer = []): Scope {
    const { fields, items } = this.contentOf(shape);
    return {
      fields: fields.map((field) => ({ field, sources: field.sources.map((each) => new BoundField(each, outer)) })),
      lists: items.map((item) => this.listOf(item, outer)),
    };
  }

  private fieldAt({ field }: Shape): CompiledField | undefined {
    return this.fields.find(({ index }) => index === field);
  }

  /** The fields below a shape, and the lists, without what is inside those. */
  private contentOf(shape: Shape): { fields: CompiledField[]; items: Shape[] } {
    const own = shape.namesList ? undefined : this.fieldAt(shape);
    const below = [...shape.children].map(([step, child]) =>
      step === EACH ? { fields: [], items: [child] } : this.contentOf(child),
    );
    return {
      fields: [own ?? [], ...below.map(({ fields }) => fields)].flat().sort((a, b) => a.index - b.index),
      items: below.flatMap(({ items }) => items),
    };
  }

  private allIn(shape: Shape): CompiledField[] {
    return [this.fieldAt(shape) ?? [], ...[...shape.children.values()].map((child) => this.allIn(child))].flat();
  }

  private sourceOf(item: Shape, first: CompiledField, outer: Outer): SourceList | undefined {
    if (item.namesList) {
      const [named] = first.sources;
      if (named && first.origin.kind === 'field') return namedList(named);
      throw new ProblemError(problem('flow', 'map-list-needs-field', { to: first.to }));
    }
    const { fields, items } = this.contentOf(item);
    const sourcesOf = (some: CompiledField[]): SourceField[] => some.flatMap(({ sources }) => sources);
    const to = first.to.split('[*]', outer.length + 1).join('[*]') + '[*]';
    const chosen = chooseList(to, sourcesOf(fields), sourcesOf(items.flatMap((each) => this.allIn(each))), outer);
    if (chosen) return chosen;
    if (this.keeps) return namedList(new SourceField(to));
    if (!fields.some(({ origin }) => origin.kind === 'expression' && origin.isPerItem)) return undefined;
    throw new ProblemError(problem('flow', 'map-list-unknown', { to }));
  }

  private listOf(item: Shape, outer: Outer): ListScope {
    const all = this.allIn(item);
    const first = all[0] as CompiledField;
    const optional = item.namesList
      ? first.optional
      : all.every((field) => field.optional || field.origin.kind === 'constant');
    const [only] = first.sources;
    if (item.children.size === 0 && !item.namesList && first.origin.kind === 'field' && only) {
      const fields = [{ field: first, sources: [] }];
      return { fields, lists: [], item, first, optional, source: undefined, plain: new BoundField(only, outer) };
    }
    const list = FieldMistake.at(first.index, first.to, () => this.sourceOf(item, first, outer));
    const source = list && { ...list, bound: new BoundField(list.field, outer) };
    return { ...this.scopeOf(item, [...outer, list]), item, first, optional, source, plain: undefined };
  }
}
