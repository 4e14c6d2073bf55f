#!/usr/bin/env node
// node-red-dispatch-move <file> [url]
// node-red-dispatch-move --take-back <file>
import { resolve } from 'node:path';
import { describe, problem, ProblemError } from '../../model/problems/problem';
import { isPostgresUrl } from './connection/address';
import { moveStore, takeBack } from './move';

const language = Intl.DateTimeFormat().resolvedOptions().locale.startsWith('de') ? 'de' : 'en-US';
const usage = problem('system', 'move-usage');

async function runTakeBack([file, ...surplus]: string[]): Promise<string> {
  if (!file || file.includes('://') || surplus.length > 0) throw new ProblemError(usage);
  await takeBack(resolve(file));
  return describe(problem('system', 'move-taken-back'), language);
}

async function runMove([file, given = process.env.DISPATCH_DATABASE, ...surplus]: string[]): Promise<string> {
  if (file === '--help' || file === '-h') return describe(usage, language);
  const url = given?.trim();
  // A URL in the file's place must not be quoted back, since it may hold a password.
  if (!file || file.includes('://') || !url || !isPostgresUrl(url) || surplus.length > 0) throw new ProblemError(usage);
  const { operations = 0, cases = 0, runs = 0 } = await moveStore(resolve(file), url);
  return describe(problem('system', 'move-done', { operations, cases, runs }), language);
}

const args = process.argv.slice(2);
(args[0] === '--take-back' ? runTakeBack(args.slice(1)) : runMove(args)).then(
  (report) => process.stdout.write(`${report}\n`),
  (error: unknown) => {
    process.stderr.write(`${describe(ProblemError.from(error, 'store-fault').problem, language)}\n`);
    process.exitCode = 1;
  },
);
