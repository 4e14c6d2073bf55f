// Validates and compiles rules as flows save them. Deploy and the editor's checks share this, so they agree.
import type { EqualityKey } from '../document/values/equality';
import { textOf } from '../document/values/text';
import { OPERATORS, type Condition, type Finding, type Rule, type Transform } from '../model/config/rules';
import { isJsonObject } from '../model/objects';
import { excerpt, problem, ProblemError, type Problem, type ProblemCode } from '../model/problems/problem';
import { FieldCache, type FieldValues } from './field-values';
import { COMPARISONS, type Comparison } from './operators';
import { combineTransforms, compileTransform, type Transformer } from './transforms/transforms';

export interface CompiledCondition {
  condition: Condition;
  values: FieldValues;
  ignoreCase: boolean;
  test: Comparison['test'];
  keys: ReadonlySet<EqualityKey> | undefined;
  whyFalse: Comparison['whyFalse'];
}

export interface CompiledRule {
  rule: Rule;
  /** Its place in the list, from 1. It names a rule that has no name. */
  position: number;
  port: number;
  /** Throws where a source finds nothing. */
  transform?: Transformer;
  /** An OR of AND groups. A catch-all has one group, which is empty. */
  groups: CompiledCondition[][];
}

export interface Compilation {
  /** The rules that have no errors. */
  rules: CompiledRule[];
  fieldCache: FieldCache;
  errors: { label: string; finding: Finding }[];
}

type FindingLocation = Pick<Finding, 'group' | 'condition' | 'transform'>;

/** What follows the word "rule" in a sentence. */
export function ruleLabelOf({ rule: { name }, position }: Pick<CompiledRule, 'rule' | 'position'>): string {
  return name ? `"${excerpt(name, 80)}"` : String(position);
}

function refuse(code: ProblemCode, params?: Problem['params']): never {
  throw new ProblemError(problem('routing', code, params));
}

function compileCondition(saved: unknown, fieldCache: FieldCache): CompiledCondition {
  if (!isJsonObject(saved)) refuse('conditions-malformed');
  const field = textOf(saved.field)?.trim() ?? '';
  const values = fieldCache.of(field);
  const op = OPERATORS.find((known) => known === saved.op);
  if (!op) refuse('unknown-operator', { op: excerpt(textOf(saved.op) ?? '', 40), known: OPERATORS.join(', ') });
  const ignoreCase = saved.ignoreCase === true || saved.ignoreCase === 'true';
  const condition: Condition = { field, op };
  if (saved.value !== undefined) condition.value = saved.value;
  if (ignoreCase) condition.ignoreCase = true;
  const { test, keys, whyFalse } = COMPARISONS[op](condition);
  return { condition, values, ignoreCase, test, keys, whyFalse };
}

function groupsOf(when: unknown): unknown[][] {
  if (when === undefined || when === null) return [[]];
  if (!Array.isArray(when) || !when.every(Array.isArray)) refuse('conditions-malformed');
  return when.length > 0 ? when : [[]];
}

function compileRule(saved: unknown, position: number, into: Compilation, ports: Map<string, number>): void {
  const given = isJsonObject(saved) ? saved : {};
  const name = textOf(given.name);
  const rule: Rule = { id: textOf(given.id) || `rule-${position}`, to: textOf(given.to) ?? '', when: [] };
  if (name) rule.name = name;
  const errorsBefore = into.errors.length;

  /** Returns `[result]`, or records the error and returns `[]`, so that one pass finds every error. */
  const tryCompile = <T>(location: FindingLocation, compile: () => T): T[] => {
    try {
      return [compile()];
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      const finding: Finding = { rule: rule.id, level: 'error', ...location, problem: error.problem };
      into.errors.push({ label: ruleLabelOf({ rule, position }), finding });
      return [];
    }
  };

  tryCompile({}, () => rule.to.trim() || refuse(isJsonObject(saved) ? 'output-missing' : 'rules-malformed'));
  const [savedGroups = []] = tryCompile({}, () => groupsOf(given.when));
  const groups = savedGroups.map((conditions, group) => {
    // Beside other groups, an empty one would quietly make the rule a catch-all.
    if (conditions.length === 0 && savedGroups.length > 1) tryCompile({ group }, () => refuse('group-empty'));
    return conditions.flatMap((each, condition) =>
      tryCompile({ group, condition }, () => compileCondition(each, into.fieldCache)),
    );
  });

  const listed = given.transforms ?? [];
  const [transforms = []] = tryCompile({}, (): unknown[] =>
    Array.isArray(listed) ? listed : refuse('transform-malformed'),
  );
  const firstRoot = transforms.findIndex((each) => isJsonObject(each) && each.target === 'root');
  const steps = transforms.flatMap((each, transform) =>
    tryCompile({ transform }, () => {
      if (!isJsonObject(each)) refuse('transform-malformed');
      return each.target === 'root' && transform > firstRoot ? refuse('two-roots') : compileTransform(each);
    }),
  );

  if (into.errors.length > errorsBefore) return;
  rule.when = groups.filter((group) => group.length > 0).map((group) => group.map(({ condition }) => condition));
  if (steps.length > 0) rule.transforms = transforms as Transform[];
  if (!ports.has(rule.to)) ports.set(rule.to, ports.size);
  const transform = steps.length > 0 ? combineTransforms(steps, ruleLabelOf({ rule, position })) : undefined;
  into.rules.push({ rule, position, port: ports.get(rule.to) as number, transform, groups });
}

export function compileList(rules: unknown): Compilation {
  const compilation: Compilation = { rules: [], fieldCache: new FieldCache(), errors: [] };
  const ports = new Map<string, number>();
  const list = rules ?? [];
  if (Array.isArray(list)) list.forEach((saved, at) => compileRule(saved, at + 1, compilation, ports));
  else {
    const finding: Finding = { rule: '', level: 'error', problem: problem('routing', 'rules-malformed') };
    compilation.errors.push({ label: '', finding });
  }
  return compilation;
}
