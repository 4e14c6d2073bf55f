// Reads and writes the files that Save as test makes, and that people then edit.
import { readFileSync, writeFileSync } from 'node:fs';
import { readDocument } from '../document/document';
import { LongNumber } from '../document/values/long-number';
import { isJsonObject } from '../model/objects';
import { problem, ProblemError } from '../model/problems/problem';
import { TEST_FILE, type Recording, type TestFile } from '../model/work/recording';
import { compileSchema } from '../rules/schema/schema';
import { encode } from '../store/encoding';
import { isAnswered, pairWaits } from './comparing/pairing';

const testFileText = (test: TestFile): string => `${JSON.stringify(test, null, 2)}\n`;

/** A long number that someone has typed stays exact, in the form in which the store keeps one. */
function withExactNumbers(value: unknown): unknown {
  if (typeof value === 'bigint' || value instanceof LongNumber) return JSON.parse(encode(value));
  if (Array.isArray(value)) return value.map(withExactNumbers);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withExactNumbers(field)]));
}

/** Throws a ProblemError. */
export function readTestFile(path: string): TestFile {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw ProblemError.from(error, 'test-file-unreadable');
  }
  const document = readDocument(bytes, 'application/json');
  const given = document.kind === 'json' ? withExactNumbers(document.value) : undefined;
  if (!isJsonObject(given) || !('dispatchTest' in given)) throw new ProblemError(problem('data', 'test-file-other'));
  const test = { ...given, ignore: given.ignore ?? [] };
  const invalid = compileSchema(TEST_FILE)(test);
  if (invalid) throw new ProblemError(problem('data', 'test-file-invalid', undefined, invalid.because ?? [invalid]));
  return test as TestFile;
}

/** Returns whether the file now passes. A request without a reply is only added, for someone to give it one. */
export function updateTestFile(
  path: string,
  test: TestFile,
  { calls, waits: now, endings, observed }: Recording,
): boolean {
  const recorded = new Map([...pairWaits(test.waits, now)].map(([before, wait]) => [wait, before]));
  // What has ended a wait is the recording's, and not the sandbox's.
  const waits = now.map((wait) => {
    const { kind, signal, approval } = recorded.get(wait) ?? wait;
    return wait.isOpen || kind !== wait.kind ? wait : { ...wait, signal, approval };
  });
  const unanswered = calls.filter((call) => !isAnswered(call));
  const changes =
    unanswered.length > 0
      ? { calls: [...test.calls.filter(isAnswered), ...unanswered] }
      : { calls, waits, endings, observed };
  writeFileSync(path, testFileText({ ...test, ...changes }));
  return unanswered.length === 0;
}
