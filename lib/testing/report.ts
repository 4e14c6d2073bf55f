// The results of the test command, for people and as JUnit XML.
import { escapeUTF8 } from 'entities';
import { describe, problem, type Language, type ProblemCode } from '../model/problems/problem';
import type { Difference } from '../model/work/recording';
import { FROM_RECORD, generalField } from './comparing/fields';
import type { SetAside, Started } from './protocol';

export interface TestResult {
  /** The file, or the dispatch whose test message it is. */
  source: string;
  name: string;
  status: 'passed' | 'updated' | 'failed' | 'not-run';
  lines: string[];
}

const MOST_LINES = 50;
/** More nodes of one type are only counted. */
const MOST_NAMED = 3;
const MARKS = { passed: '✓', updated: '↻', failed: '✗', 'not-run': '!' };

/** A record's text must not steer a terminal, and XML cannot hold these either. */
const printable = (text: string): string => text.toWellFormed().replace(/(?!\n)[\p{Cc}\ufffe\uffff]/gu, '\ufffd');

export class Report {
  readonly results: TestResult[] = [];
  readonly notes: string[] = [];

  constructor(private readonly language: Language) {}

  say(code: ProblemCode, params?: Record<string, string | number>): string {
    return describe(problem('flow', code, params), this.language);
  }

  inWords(differences: Difference[]): string[] {
    const nothing = this.say('test-nothing');
    const lines = differences.map(({ kind, node, field = '', expected = nothing, actual = nothing }) =>
      this.say(field === FROM_RECORD ? 'test-differs-masked' : `test-differs-${kind}`, {
        node,
        field,
        expected,
        actual,
      }),
    );
    const more = lines.length - MOST_LINES;
    return more > 0 ? [...lines.slice(0, MOST_LINES), this.say('test-more', { count: more })] : lines;
  }

  /** Says how to leave out the fields that differ. */
  offerToIgnore(differences: Difference[]): string[] {
    const fields = new Set(
      differences.flatMap(({ kind, field }) =>
        ['field', 'setting'].includes(kind) && field ? generalField(field) : [],
      ),
    );
    return fields.size > 0 ? [this.say('test-may-ignore', { fields: JSON.stringify([...fields].slice(0, 10)) })] : [];
  }

  noteStart({ replaced, withModules, errors }: Started, allowModules: boolean): void {
    if (replaced.length > 0)
      this.notes.push(this.say('test-replaced', { nodes: namesOfReplaced(replaced).join(', ') }));
    if (withModules.length > 0)
      this.notes.push(
        this.say(allowModules ? 'test-modules-run' : 'test-modules-left', { nodes: namesOf(withModules).join(', ') }),
      );
    for (const error of new Set(errors)) this.notes.push(this.say('test-start-error', { error }));
  }

  count(status: TestResult['status']): number {
    return this.results.filter((result) => result.status === status).length;
  }

  /** 0 only if something was tested, and all of it has passed. */
  get exitCode(): number {
    if (this.count('failed') > 0) return 1;
    return this.count('not-run') > 0 || this.results.length === 0 ? 2 : 0;
  }

  get text(): string {
    const results = this.results.flatMap(({ source, name, status, lines }) => [
      `${MARKS[status]} ${source}${name && `: ${name}`}`,
      ...lines.map((line) => `    ${line.replaceAll('\n', '\n    ')}`),
    ]);
    const [passed, failed, notRun, updated] = (['passed', 'failed', 'not-run', 'updated'] as const).map((status) =>
      this.count(status),
    );
    const summary = this.say(updated ? 'test-summary-updated' : 'test-summary', {
      passed,
      failed,
      notRun,
      updated,
    } as Record<string, number>);
    return printable([...results, '', ...this.notes, summary, ''].join('\n'));
  }

  get junit(): string {
    const xml = (text: string): string => escapeUTF8(printable(text));
    const cases = this.results.map(({ source, name, status, lines }) => {
      const element = { failed: 'failure', 'not-run': 'error' }[status as string];
      const inner = element ? `<${element} message="${xml(lines[0] ?? '')}">${xml(lines.join('\n'))}</${element}>` : '';
      return `    <testcase classname="${xml(source)}" name="${xml(name || source)}">${inner}</testcase>\n`;
    });
    const counts = `tests="${this.results.length}" failures="${this.count('failed')}" errors="${this.count('not-run')}"`;
    return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite name="node-red-dispatch-test" ${counts}>
${cases.join('')}    <system-out>${xml(this.notes.join('\n'))}</system-out>
  </testsuite>
</testsuites>
`;
  }
}

export function namesOfReplaced(nodes: SetAside[]): string[] {
  const ofType = Map.groupBy(nodes, ({ type }) => type);
  return namesOf(
    nodes.map((node) => ((ofType.get(node.type)?.length ?? 0) > MOST_NAMED ? { ...node, name: '' } : node)),
  );
}

/** Such as `Stock (mqtt out)` and `http in ×3`. */
export function namesOf(nodes: SetAside[]): string[] {
  const alike = Map.groupBy(nodes, ({ name, type }) => (name ? `${name} (${type})` : type));
  return [...alike].map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name));
}
