// Makes room in a form for the fields that a record lacks.
import type { FieldGuide } from '../../model/records/field-guide';
import { isWithin, type Branch, type Part, type Path } from './parts';
import { guideAt } from './typed-value';

/** A lacking group has the fields that the schema gives it. A list cannot be begun in the form. */
function vacancy(path: Path, guide: FieldGuide | undefined): Part[] {
  if (guide?.item) return [];
  if (!guide?.fields) return [{ kind: 'value', path, value: undefined }];
  return [{ kind: 'group', path, parts: guide.fields.flatMap((field) => vacancy([...path, field.name], field)) }];
}

function widened(part: Part, wanted: Path[], guide: FieldGuide | undefined): Part {
  const depth = part.path.length;
  const below = wanted.filter((path) => path.length > depth && isWithin(path, part.path));
  const isInList = part.path.some((key) => typeof key === 'number');
  if (below.length === 0 && (part.kind === 'value' || isInList)) return part;
  const own = guideAt(guide, part.path);
  const parts = part.kind === 'value' ? [] : [...part.parts];
  const named = new Set(below.map((path) => path[depth] as string));
  const optional = part.kind === 'group' && !isInList ? (own?.fields ?? []).filter(({ fields }) => !fields) : [];
  for (const name of new Set([...named, ...optional.map((field) => field.name)])) {
    if (part.kind === 'list' || parts.some(({ path }) => path[depth] === name)) continue;
    parts.push(...vacancy([...part.path, name], guideAt(own, [name])));
  }
  const kind = part.kind === 'list' ? 'list' : 'group';
  return { kind, path: part.path, parts: parts.map((each) => widened(each, below, guide)) };
}

/** Adds empty fields: those at `wanted`, and outside lists those that the schema knows. */
export const withVacancies = (root: Branch, wanted: Path[], guide: FieldGuide | undefined): Branch =>
  widened(root, wanted, guide) as Branch;
