// Mistakes in a rule list: those that the browser can see at once, and those that the server finds.
import { isBlank } from '../../../lib/model/node-settings';
import type { Finding, Rule } from '../../../lib/model/rules';
import { callApi } from '../../editor/api';
import { fieldMistake, isFromEnvironment } from '../../editor/validators';
import { rulesOf, text, type DispatchNode, type Options } from './node';
import { namesIn, trialOf } from './trial';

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

/** The server sees a `${NAME}` that has no value yet as it is written. The next deploy may give it one. */
function restsOn(
  unset: string[],
  rule: Rule | undefined,
  { group = -1, condition = -1, transform = -1 }: Mistake,
): boolean {
  const part = rule?.when[group]?.[condition] ?? rule?.transforms?.[transform] ?? {};
  return namesIn(part).some((name) => unset.includes(name));
}

export interface RuleCheck {
  findings: Mistake[];
  /** Names that the rules use and the deployed environment has no value for. */
  unset: string[];
}

/** Takes the rules as they are saved, since that is how Deploy will see them. */
export async function checkRules(node: DispatchNode, rules: unknown, options: Options): Promise<RuleCheck> {
  if (!isFromEnvironment(rules) && !(Array.isArray(rules) && rules.length)) return { findings: [], unset: [] };
  const { findings, unset } = await callApi('rules/check', trialOf(node, rules, options));
  if (isFromEnvironment(rules) && unset.length) return { findings: [], unset };
  const byId = new Map(rulesOf({ rules }).map((rule) => [rule.id, rule]));
  return { findings: findings.filter((finding) => !restsOn(unset, byId.get(finding.rule), finding)), unset };
}
