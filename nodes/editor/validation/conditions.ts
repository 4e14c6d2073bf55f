// Asks the server's checker about conditions, for an open form and for the canvas.
import type { Finding as RuleFinding, Rule } from '../../../lib/model/config/rules';
import { callApi } from '../api';
import { RED, type CanvasNode } from '../red';
import { ServerChecks } from './server-checks';

export type RuleProblem = Omit<RuleFinding, 'problem'> & { message: string };

/** A dispatch's rules, a node's reply rules, or conditions as the only rule of a list. */
export type Checked = { rules: Pick<Rule, 'when'>[] } | { replyRules: Pick<Rule, 'when'>[] };

const CHECK_DELAY = 400;

/** The server sees a `${NAME}` that has no value yet as it is written. The next deploy may give it one. */
export function restsOn(unset: string[], rule: Partial<Rule> | undefined, found: RuleProblem): boolean {
  const { group = -1, condition = -1, transform = -1 } = found;
  const part = rule?.when?.[group]?.[condition] ?? rule?.transforms?.[transform];
  const written = JSON.stringify(part ?? { ...rule, when: undefined, transforms: undefined });
  return unset.some((name) => written.includes(`\${${name}}`) || written.includes(`$(${name})`));
}

/** For each rule, its problems. Never rejects: the rules are not to blame for a server that is away. */
async function problemsIn({ id, z, g }: CanvasNode, checked: Checked): Promise<RuleProblem[][]> {
  const given = 'rules' in checked ? checked.rules : checked.replyRules;
  if (given.length === 0 || !RED.user.hasPermission('flows.write')) return [];
  const rules = given.map((rule, index) => ({ ...rule, id: `${index + 1}`, to: `${index + 1}` }));
  const body = { ['rules' in checked ? 'rules' : 'replyRules']: rules, node: id, flow: z, group: g };
  const { findings = [], unset = [] } = (await callApi('rules/check', body).catch(() => undefined)) ?? {};
  return rules.map((rule) => {
    const own = findings.filter((found) => found.rule === rule.id && !restsOn(unset, rule, found));
    return [...new Map(own.map((found) => [found.message, found])).values()];
  });
}

const checks = new ServerChecks<RuleProblem[][]>([], (problems) => problems.flat().length > 0);

/** For a validator. */
export function knownProblems(node: CanvasNode, checked: Checked): RuleProblem[][] {
  const key = `${node.id} ${Object.keys(checked).join()}`;
  return checks.answerFor(node.id, JSON.stringify(checked), () => problemsIn(node, checked), key) ?? [];
}

/** For an open form. Checks at once, and returns the function that checks again when the typing pauses. */
export function checkWhileTyping(
  node: CanvasNode,
  typed: () => Checked,
  show: (problems: RuleProblem[][]) => void,
): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function check(): Promise<void> {
    const subject = JSON.stringify(typed());
    const problems = await problemsIn(node, typed());
    if (subject === JSON.stringify(typed())) show(problems);
  }
  void check();
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => void check(), CHECK_DELAY);
  };
}
