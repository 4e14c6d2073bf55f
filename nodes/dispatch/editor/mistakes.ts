// Mistakes in a rule list: those that the browser can see at once, and those that the server finds.
import type { Finding, Rule } from '../../../lib/model/rules';
import { callApi } from '../../flow/editor/api';
import { fieldMistake, isBlank, isFromEnvironment } from '../../flow/editor/validators';
import { rulesOf, text, type Options } from './node';

export type Mistake = Omit<Finding, 'problem'> & { message: string };

const known = new WeakMap<Rule, Mistake[]>();

function findFieldMistakes(rule: Rule): Mistake[] {
  const error = (message: string | undefined, place: Partial<Mistake>): Mistake[] =>
    message ? [{ rule: rule.id, level: 'error', message, ...place }] : [];
  return [
    ...rule.when.flatMap((conditions, group) =>
      conditions.flatMap(({ field }, condition) =>
        error(isBlank(field) ? text('rules.noField') : fieldMistake(field), { group, condition }),
      ),
    ),
    ...(rule.transforms ?? []).flatMap(({ source }, transform) => error(fieldMistake(source), { transform })),
  ];
}

export function fieldMistakes(rule: Rule): Mistake[] {
  const mistakes = known.get(rule) ?? findFieldMistakes(rule);
  known.set(rule, mistakes);
  return mistakes;
}

const placeOf = ({ group, condition, transform }: Mistake): string => [group, condition, transform].join();

/** A rule's field mistakes, and those of `found` that do not say the same again. */
export function mistakesIn(rule: Rule, found: Mistake[] = []): Mistake[] {
  const own = fieldMistakes(rule);
  return [...own, ...found.filter((mistake) => !own.some((other) => placeOf(other) === placeOf(mistake)))];
}

const hasEnvironmentValue = (part: object): boolean => Object.values(part).flat().some(isFromEnvironment);

export const usesEnvironment = (rules: Rule[]): boolean =>
  rules.some(({ when, transforms = [] }) => [...when.flat(), ...transforms].some(hasEnvironmentValue));

/** The server sees `${NAME}` as it is written, not the value that it will have at deploy. */
function restsOnEnvironment(rule: Rule | undefined, { group = -1, condition = -1, transform = -1 }: Mistake): boolean {
  const part = rule?.when[group]?.[condition] ?? rule?.transforms?.[transform] ?? {};
  return hasEnvironmentValue(part);
}

export const matchOf = ({ match }: Options): string => (match === 'all' ? 'all' : 'first');

/** Takes the rules as they are saved, since that is how Deploy will see them. */
export async function checkRules(rules: unknown, options: Options): Promise<Mistake[]> {
  if (!Array.isArray(rules) || !rules.length) return [];
  const { findings } = await callApi<{ findings: Mistake[] }>('rules/check', { rules, match: matchOf(options) });
  const byId = new Map(rulesOf({ rules }).map((rule) => [rule.id, rule]));
  return findings.filter((finding) => !restsOnEnvironment(byId.get(finding.rule), finding));
}
