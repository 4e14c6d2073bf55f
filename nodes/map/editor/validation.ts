// What the node's marker says. The open form asks the server, which finds more.
import { splitPlaceholders } from '../../../lib/document/fields/placeholders';
import { readProperty } from '../../../lib/model/config/call-settings';
import { isFieldList, originsOf, type MapField } from '../../../lib/model/config/map-fields';
import { isBlank } from '../../../lib/model/config/node-settings';
import { describe, problem, ProblemError } from '../../../lib/model/problems/problem';
import { language, problemInWords } from '../../editor/texts';
import {
  fieldProblem,
  isFromEnvironment,
  isReadable,
  validator,
  validNumber,
} from '../../editor/validation/validators';
import { text } from './node';

const sourceProblem = (field: string): string | undefined =>
  fieldProblem(field.trim().startsWith('/') ? field.replaceAll('[*]', '') : field);

function problemIn(field: MapField, earlier: MapField[]): string | undefined {
  const { to = '', from, value } = field;
  const [origin, other] = originsOf(field);
  if (isBlank(to)) return problemInWords('map-target-missing');
  if (!origin || other) return problemInWords(origin ? 'map-several-origins' : 'map-origin-missing');
  if (earlier.some((each) => each.to === to)) return describe(problem('flow', 'map-target-twice', { to }), language());
  if (origin === 'from') return sourceProblem(String(from));
  try {
    return typeof value === 'string' ? splitPlaceholders(value).fields.map(sourceProblem).find(Boolean) : undefined;
  } catch (error) {
    return describe(ProblemError.from(error).problem, language());
  }
}

export function fieldProblems(given: unknown, keeps: boolean): string[] {
  const fields = given ?? [];
  if (isFromEnvironment(fields)) return [];
  if (!isFieldList(fields)) return [problemInWords('map-fields-malformed')];
  if (fields.length === 0 && !keeps) return [problemInWords('map-without-fields')];
  return fields.flatMap((field, index) => {
    const found = problemIn(field, fields.slice(0, index));
    const place = problem('flow', 'map-field-mistake', { number: index + 1, to: field.to ?? '' });
    return found ? `${describe(place, language())} ${found}` : [];
  });
}

export const validInto = validator((into) =>
  isReadable(() => readProperty('into', into)) ? undefined : text('into.invalid'),
);

export const validWaitLimit = validNumber('notZeroOrMore', () => text('waitLimit.label'));
