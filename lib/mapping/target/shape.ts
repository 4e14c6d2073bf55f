// The target's structure, as the fields' paths describe it.
import type { MapFormat } from '../../model/config/map-fields';
import { problem, ProblemError } from '../../model/problems/problem';
import { EACH, type TargetStep } from './target-path';

export class Shape {
  readonly children = new Map<TargetStep, Shape>();
  /** The index of the field whose path ends here. */
  field: number | undefined;

  /** It is the item of a list whose source a field names, as `lines[*]` does beside `lines[*].article`. */
  namesList = false;

  get each(): Shape | undefined {
    return this.children.get(EACH);
  }
}

/** The value of a field that is left out even where the source's fields are kept. */
export const LEFT_OUT = Symbol('left out');

/** What the fields have given for the record, or for one item of a list. */
export interface Filled {
  /** By the field's index. One that is left out has none. */
  values: unknown[];
  /** By the shape of their items. One that is left out has none. */
  lists: Map<Shape, Filled[]> | undefined;
  /** The source's item, after all that is around it there. */
  trail: unknown[];
}

const isAttribute = (step: TargetStep): boolean => typeof step === 'string' && step.startsWith('@');

/** Whether both can be below one parent. */
function goTogether(one: TargetStep, other: TargetStep, format: MapFormat, depth: number): boolean {
  if (format === 'csv' || one === other) return true;
  if (format === 'json') return typeof one === typeof other;
  return depth > 0 && typeof one === typeof other;
}

/** Throws if the field cannot be beside those that the shape has. */
export function addField(root: Shape, steps: TargetStep[], field: number, format: MapFormat, to: string): void {
  const clash = (): ProblemError => new ProblemError(problem('flow', 'map-target-clash', { to }));
  const way = [root];
  for (const [depth, step] of steps.entries()) {
    const parent = way[depth] as Shape;
    const [sibling = step] = parent.children.keys();
    if (!goTogether(step, sibling, format, depth))
      throw format === 'xml' && depth === 0 ? new ProblemError(problem('flow', 'map-two-roots', { to })) : clash();
    if (!parent.children.has(step)) parent.children.set(step, new Shape());
    way.push(parent.children.get(step) as Shape);
  }
  const end = way.at(-1) as Shape;
  if (end.field !== undefined) throw new ProblemError(problem('flow', 'map-target-twice', { to }));
  end.field = field;
  for (const [depth, shape] of way.entries()) {
    const holdsMore = [...shape.children.keys()].some((step) => format !== 'xml' || !isAttribute(step));
    if (shape.field === undefined || !(holdsMore || (format === 'csv' && steps[depth - 1] === EACH))) continue;
    if (steps[depth - 1] !== EACH) throw clash();
    shape.namesList = true;
  }
}

/** The value of the field that ends at the shape. */
export const valueAt = ({ field, namesList }: Shape, { values }: Filled): unknown =>
  field === undefined || namesList || values[field] === LEFT_OUT ? undefined : values[field];

export const isLeftOut = ({ field }: Shape, { values }: Filled): boolean =>
  field !== undefined && values[field] === LEFT_OUT;
