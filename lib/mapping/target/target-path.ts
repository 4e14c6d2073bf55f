// Reads a field's `to`.
import { parseField } from '../../document/fields/field-syntax';
import type { MapFormat } from '../../model/config/map-fields';
import { excerpt, problem, ProblemError, unlessProblem } from '../../model/problems/problem';
import { isXmlName } from '../../rules/transforms/xml';

/** Stands for `[*]`. */
export const EACH = Symbol('each');

/** A name, a position in a list, or each item of one. An XML attribute's name begins with `@`. */
export type TargetStep = string | number | typeof EACH;

const MOST_STEPS = 60;
const XML_STEP = /^(@?)([^[\]]+)(?:\[(\*|\d{1,4})\])?$/;

function dottedSteps(to: string): TargetStep[] | undefined {
  const syntax = unlessProblem(() => parseField(to.replaceAll('[]', '[*]')));
  if (syntax?.form !== 'path') return undefined;
  const steps = syntax.steps.map((step) =>
    step.kind === 'all' ? EACH : step.kind === 'keys' && step.keys.length === 1 ? step.keys[0] : undefined,
  );
  return steps.every((step) => step !== undefined && !(typeof step === 'number' && step < 0))
    ? (steps as TargetStep[])
    : undefined;
}

function slashedSteps(to: string): TargetStep[] | undefined {
  const steps: TargetStep[] = [];
  for (const written of to
    .replace(/^\//, '')
    .replaceAll('[]', '[*]')
    .replace(/(?<!\/)@/, '/@')
    .split('/')) {
    const [, mark, name, index] = XML_STEP.exec(written.trim()) ?? [];
    if (!name) return undefined;
    steps.push(mark + name);
    if (index) steps.push(index === '*' ? EACH : Number(index));
  }
  return steps;
}

/** One root, which does not repeat, and an attribute only at the end. */
const isXmlPath = (steps: TargetStep[]): boolean =>
  typeof steps[0] === 'string' &&
  steps.every((step, index) => {
    if (typeof step !== 'string') return index > 1 && typeof steps[index - 1] === 'string';
    return isXmlName(index > 0 && index === steps.length - 1 ? step.replace(/^@/, '') : step);
  });

/** A column's name is taken as it is, with its dots and brackets. All that comes before `[*]` only says that there are rows. */
function columnSteps(to: string): TargetStep[] | undefined {
  const [, rows, written = ''] = /^(?:([^*]*\[\*\])\.?)?(.*)$/s.exec(to) ?? [];
  if (written.includes('[*]')) return undefined;
  const [quoted, ...more] = (/^\$?\[['"]/.test(written) && dottedSteps(written)) || [];
  const column = typeof quoted === 'string' && more.length === 0 ? quoted : written;
  if (!rows) return [column];
  return column ? [EACH, column] : [EACH];
}

/** Throws if it is malformed. */
export function readTarget(to: string, format: MapFormat): TargetStep[] {
  if (to === '') throw new ProblemError(problem('flow', 'map-target-missing'));
  const isSlashed = to.startsWith('/') || (format === 'xml' && to.includes('/'));
  const steps = format === 'csv' ? columnSteps(to) : isSlashed ? slashedSteps(to) : dottedSteps(to);
  if (steps && steps.length <= MOST_STEPS && (format !== 'xml' || isXmlPath(steps))) return steps;
  throw new ProblemError(problem('flow', `map-bad-${format}-target`, { to: excerpt(to, 80) }));
}
