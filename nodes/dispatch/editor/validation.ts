// What marks a dispatch node on the canvas. Validators are synchronous, so the server's findings follow later.
import type { Rule } from '../../../lib/model/config/rules';
import { draftFlows } from '../../editor/canvas/flows';
import { nodesOfType } from '../../editor/canvas/wiring';
import { RED } from '../../editor/red';
import { refreshMarkers } from '../../editor/validation/markers';
import { ServerChecks } from '../../editor/validation/server-checks';
import { isGiven } from '../../editor/validation/validators';
import { setWarnings } from '../../editor/validation/warnings';
import { ruleLabel, rulesOf, testsOf, text, type DispatchNode } from './node';
import { checkRules, fieldProblems, type RuleProblem } from './rules/problems';
import { runTests } from './testing/lookup';
import { namesIn, variesByInstance } from './testing/trial';
import { outputWiringOf } from './wiring/canvas-wiring';

const MOST_SHOWN = 10;

interface Check {
  messages: string[];
  warnings: string[];
}

const checks = new ServerChecks<Check>({ messages: [], warnings: [] });

function inWords(rules: Rule[], problems: RuleProblem[]): string[] {
  return problems.slice(0, MOST_SHOWN).map(({ rule: id, message }) => {
    const index = rules.findIndex((rule) => rule.id === id);
    return rules[index] ? `${ruleLabel(rules[index], index)}: ${message}` : message;
  });
}

async function askServer(node: DispatchNode, rules: Rule[]): Promise<Check> {
  const { findings, unset } = await checkRules(node, node.rules, node);
  const warnings = inWords(
    rules,
    findings.filter(({ level }) => level === 'warning'),
  );
  const errors = findings.filter(({ level }) => level === 'error');
  if (errors.length) return { messages: inWords(rules, errors), warnings };
  const tests = unset.length || variesByInstance(node, node.rules) ? [] : testsOf(node);
  const failures = await runTests(draftFlows, node, tests);
  const messages = failures.flatMap((cause, index) =>
    cause ? [text('saved.failing', { name: tests[index]?.name ?? '', cause })] : [],
  );
  return { messages, warnings };
}

export function validateRules(node: DispatchNode): string[] {
  if (isGiven(node.rules) && !Array.isArray(node.rules)) return [text('rules.notList')];
  const rules = rulesOf(node);
  const malformed = rules.flatMap(fieldProblems);
  if (malformed.length) return inWords(rules, malformed);
  const { deadEnds, fingerprint } = outputWiringOf(node);
  if (deadEnds.length) return deadEnds.slice(0, MOST_SHOWN);
  if (!RED.user.hasPermission('flows.write')) return [];

  const subject = JSON.stringify([
    fingerprint,
    node.schema,
    node.rules,
    node.tests,
    node.mode,
    node.match,
    node.format,
    node.columns,
    node.skipRows,
    node.each,
    node.z,
    node.g,
  ]);
  const { messages, warnings = [] } = checks.answerFor(node.id, subject, () => askServer(node, rules)) ?? {};
  setWarnings(node, 'rules', warnings);
  // A quick Deploy must not overtake the tests of an edit.
  return messages?.slice(0, MOST_SHOWN) ?? (node.changed && testsOf(node).length ? [text('saved.running')] : []);
}

/** A deploy may have changed the environment, and with it the verdict on rules that use it. */
export function validateAfterDeploys(): void {
  RED.events.on<{ state?: string }>('runtime-state', ({ state }) => {
    if (state !== 'start') return;
    const nodes = nodesOfType<DispatchNode>('dispatch').filter(
      ({ rules, match, each }) => namesIn([rules, match, each]).length > 0,
    );
    for (const { id } of nodes) checks.forget(id);
    refreshMarkers(nodes);
  });
}
