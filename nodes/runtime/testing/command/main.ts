#!/usr/bin/env node
// node-red-dispatch-test --user-dir DIR [--node-red DIR] [--flows FILE] [--junit FILE] [--update] [--allow-modules] FILE…
import '../../node-version';
import { globSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { describe, messageOf, problem, ProblemError } from '../../../../lib/model/problems/problem';
import { chunksOf } from '../../../../lib/model/protocol/chunks';
import type { TestFile } from '../../../../lib/model/work/recording';
import type { Verdict } from '../../../../lib/testing/protocol';
import { Report, type TestResult } from '../../../../lib/testing/report';
import { RunSecrets } from '../../../../lib/testing/run-secrets';
import { SandboxProcess } from '../../../../lib/testing/sandbox-process';
import { SealKey } from '../../../../lib/testing/seal';
import { readTestFile, updateTestFile } from '../../../../lib/testing/test-file';
import { installationOf, SANDBOX_SCRIPT } from '../installation';
import { findNodeRed, readFlows, readSettings } from './user-dir';

const AT_ONCE = 250;
const [TEXT, FLAG] = [{ type: 'string' }, { type: 'boolean' }] as const;
const OPTIONS = {
  'user-dir': TEXT,
  'node-red': TEXT,
  flows: TEXT,
  junit: TEXT,
  update: FLAG,
  'allow-modules': FLAG,
  help: { ...FLAG, short: 'h' },
} as const;

type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

const language = Intl.DateTimeFormat().resolvedOptions().locale.startsWith('de') ? 'de' : 'en-US';
const report = new Report(language);
const causeOf = (error: unknown): string => describe(ProblemError.from(error).problem, language);
const notRun = (source: string, cause: string, name = ''): TestResult => ({
  source,
  name,
  status: 'not-run',
  lines: [cause],
});

/** A folder stands for its JSON files. Not every shell expands a pattern. */
function filesAt(given: string): string[] {
  const found = statSync(given, { throwIfNoEntry: false });
  if (found?.isFile()) return [given];
  const files = found ? globSync('**/*.json', { cwd: given }).map((file) => join(given, file)) : globSync(given);
  if (files.length === 0) report.results.push(notRun(given, report.say('test-no-file')));
  return files.sort();
}

function readTest(path: string): [string, TestFile][] {
  try {
    return [[path, readTestFile(path)]];
  } catch (error) {
    report.results.push(notRun(path, causeOf(error)));
    return [];
  }
}

function resultOf(source: string, test: TestFile, verdict: Verdict, secrets: RunSecrets, key: SealKey): TestResult {
  const { name } = test;
  if (verdict.problem) return notRun(source, secrets.text(describe(verdict.problem, language)), name);
  const { hints, varying, actual } = verdict;
  const differences = verdict.differences.map((difference) => secrets.difference(difference));
  const lines = [...report.inWords(differences), ...hints.map((hint) => secrets.text(describe(hint, language)))];
  if (varying.length > 0) lines.push(report.say('test-varying', { fields: [...new Set(varying)].join(', ') }));
  if (verdict.lacksObserved && !actual) lines.push(report.say('test-lacks-observed'));
  if (differences.length === 0 && !actual) return { source, name, status: 'passed', lines };
  const lacksContext = hints.some(({ code }) => code === 'test-hint-context');
  const advice = [...(lacksContext ? [report.say('test-may-give-context')] : []), ...report.offerToIgnore(differences)];
  if (!actual) return { source, name, status: 'failed', lines: [...lines, ...advice] };
  key.keepFor(actual);
  if (updateTestFile(source, test, secrets.recording(actual))) return { source, name, status: 'updated', lines };
  return { source, name, status: 'failed', lines: [...lines, report.say('test-needs-reply')] };
}

async function run(userDir: string, options: Options, paths: string[]): Promise<void> {
  const { update: wantsActual, 'allow-modules': allowModules = false } = options;
  const settings = readSettings(userDir);
  const flows = readFlows(options.flows, settings);
  const installation = installationOf(findNodeRed(options['node-red'], userDir), settings);
  const key = new SealKey(installation.userDir);
  const sandbox = new SandboxProcess(SANDBOX_SCRIPT);
  try {
    const starting = sandbox.start({
      installation,
      flows,
      language,
      allowModules,
      sealKey: key.value,
      isInBackground: false,
    });
    const tests = [...new Set(paths.flatMap(filesAt))].flatMap(readTest);
    report.noteStart(await starting, allowModules);
    for (const { node: source, name, failure } of await sandbox.perform('testMessages', undefined))
      report.results.push({ source, name, status: failure ? 'failed' : 'passed', lines: failure ? [failure] : [] });
    const verdicts: Verdict[] = [];
    for (const some of chunksOf(tests, () => 1, AT_ONCE)) {
      const trials = some.map(([, recording]) => ({
        recording,
        ignore: recording.ignore,
        context: recording.context,
        wantsActual,
      }));
      verdicts.push(...(await sandbox.perform('run', trials)));
    }
    const secrets = new RunSecrets(await sandbox.perform('secrets', undefined));
    for (const [index, [path, test]] of tests.entries())
      report.results.push(resultOf(path, test, verdicts[index] as Verdict, secrets, key));
    if (report.results.length === 0) throw new ProblemError(problem('data', 'test-nothing-tested'));
  } finally {
    await sandbox.close();
  }
}

/** Returns what to print, and the exit code. */
async function main(): Promise<[text: string, code: number]> {
  const usage = `${report.say('test-usage')}\n`;
  let given: { values: Options; positionals: string[] };
  try {
    given = parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return [`${messageOf(error)}\n\n${usage}`, 2];
  }
  const { help, junit, 'user-dir': userDir } = given.values;
  if (help || !userDir) return [usage, help ? 0 : 2];
  await run(userDir, given.values, given.positionals).catch((error) =>
    report.results.push(notRun('node-red-dispatch-test', causeOf(error))),
  );
  try {
    if (junit) mkdirSync(dirname(junit), { recursive: true });
    if (junit) writeFileSync(junit, report.junit);
  } catch (error) {
    report.results.push(notRun(junit ?? '', messageOf(error)));
  }
  return [report.text, report.exitCode];
}

// `settings.js` may have left a timer running.
void main().then(([text, code]) => process.stdout.write(text, () => process.exit(code)));
