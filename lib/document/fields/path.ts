// Evaluates a parsed JSONPath, one step at a time over all values that the previous step selected.
import { ProblemError } from '../../model/problems/problem';
import { member } from './accessor';
import { compileFilter } from './filter';
import { filterSelector, selectChildren, sliceSelector, withDescendants, type Selector } from './jsonpath';
import type { PathStep } from './path-syntax';

function selectorOf(step: Exclude<PathStep, { kind: 'descend' }>): Selector {
  switch (step.kind) {
    case 'keys':
      return (value, selected) => {
        for (const key of step.keys) selected.push(member(value, key));
      };
    case 'all':
      return selectChildren;
    case 'slice':
      return sliceSelector(step.start, step.end, step.stride);
    case 'filter': {
      const predicate = compileFilter(step.filter);
      return filterSelector((item) => {
        const result = predicate(item);
        if (typeof result === 'boolean') return result;
        throw new ProblemError(result);
      });
    }
  }
}

function compileStep(step: PathStep): (values: unknown[]) => unknown[] {
  if (step.kind === 'descend') return withDescendants;
  const select = selectorOf(step);
  return (values) => {
    const selected: unknown[] = [];
    for (const value of values) select(value, selected);
    return selected.filter((value) => value !== undefined);
  };
}

/** The returned function throws if a filter meets a value that it cannot compare, or a descent goes too deep. */
export function compilePath(steps: PathStep[]): (start: unknown) => unknown[] {
  const compiled = steps.map(compileStep);
  return (start) => compiled.reduce((values, step) => step(values), [start]);
}
