// Decides which list of the source a list of the target follows, from the fields that fill its items.
import { problem, ProblemError } from '../../model/problems/problem';
import { BoundField, type SourceList } from './items';
import { SourceField, type Step } from './source-field';

type Outer = (SourceList | undefined)[];

/** The list that a field of its own names, as `line_items`, `line_items[?(@.quantity > 0)]` or `/Invoice/InvoiceLine`. */
export function namedList(given: SourceField): SourceList {
  const isWhole = given.form === 'search' || (given.steps.at(-1)?.selects ?? 'one') !== 'one';
  const field = isWhole ? given : new SourceField(`${given.text}[*]`);
  return { field, length: field.steps.length };
}

function listsIn(fields: SourceField[], outer: Outer, selects: Step['selects'], isDirect: boolean): SourceList[] {
  return fields.flatMap((field) => {
    const { taken } = new BoundField(field, outer);
    const isOpen = (step: Step, index: number): boolean => index >= taken && step.selects === selects;
    const last = isDirect ? field.steps.findLastIndex(isOpen) : field.steps.findIndex(isOpen);
    return last < 0 ? [] : { field, length: last + 1 };
  });
}

/** The outermost, so that no item is lost for want of a list within it. Throws if the fields run through different lists. */
function markedList(fields: SourceField[], outer: Outer, isDirect: boolean, to: string): SourceList | undefined {
  const [whole, filtered] = [listsIn(fields, outer, 'all', isDirect), listsIn(fields, outer, 'some', isDirect)];
  const lists = whole.length > 0 ? whole : filtered;
  const [list] = lists.toSorted((a, b) => a.length - b.length);
  if (!list) return undefined;
  const shared = ({ field }: SourceList): number => field.sharedWith(list.field, list.length);
  const other =
    lists.find((each) => shared(each) < list.length) ??
    filtered.find((each) => each.length === list.length && shared(each) === list.length - 1);
  if (!other) return list;
  throw new ProblemError(problem('flow', 'map-two-lists', { to, first: list.field.text, second: other.field.text }));
}

/** The way that most of the fields go. The others, such as the order's number on each line, are read from above. */
function commonWay(all: SourceField[], outer: Outer): SourceList | undefined {
  let fields = all.filter(({ form }) => form === 'search');
  let list: SourceList | undefined;
  for (let index = 0; fields.length > 0; index++) {
    const going = fields.filter(({ steps }) => index < steps.length);
    const reach = (group: SourceField[]): number => Math.max(...group.map(({ steps }) => steps.length));
    const [most = []] = [...Map.groupBy(going, ({ steps }) => steps[index]?.key).values()].sort(
      (a, b) => b.length - a.length || reach(b) - reach(a),
    );
    const [field] = most;
    if (!field) break;
    // Neither the root nor an outer list's item can be what repeats.
    const isRoot = index === 1 && !field.text.startsWith('//');
    const mustGoOn = index === 0 || isRoot || index < new BoundField(field, outer).taken;
    if (most.length * 2 <= fields.length && !mustGoOn) break;
    const partsAt = list?.partsAt ?? (most.length < fields.length && !mustGoOn ? index : undefined);
    fields = most;
    list = { field, length: index + 1, isInferred: true, partsAt };
  }
  return list;
}

/** `direct` fill the items themselves, and `nested` fill lists within them. Undefined if none runs through a list. */
export function chooseList(
  to: string,
  direct: SourceField[],
  nested: SourceField[],
  outer: Outer,
): SourceList | undefined {
  return (
    markedList(direct, outer, true, to) ??
    markedList(nested, outer, false, to) ??
    commonWay(direct.length > 0 ? direct : nested, outer)
  );
}
