// Seals tell whether a value has changed. Without their key, which no test file holds, a guess cannot be checked.
import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, problem, ProblemError } from '../model/problems/problem';
import type { Recording } from '../model/work/recording';

const FILE = 'dispatch-test.key';
const SEAL = /^sealed:(\w+):/;

const macOf = (key: string, text: string): string => createHmac('sha256', key).update(text).digest('hex');

export const newSealKey = (): string => randomBytes(32).toString('hex');

/** Equal values of two fields do not show as such. */
export const sealOf = (key: string, field: string, value: string): string =>
  `sealed:${macOf(key, '').slice(0, 4)}:${macOf(key, JSON.stringify([field, value])).slice(0, 12)}`;

export function haveOtherKeys(one = '', other = ''): boolean {
  const [first, second] = [one, other].map((value) => SEAL.exec(value)?.[1]);
  return first !== undefined && second !== undefined && first !== second;
}

/** The key of a user directory's tests. A new one is written only once a test needs it. */
export class SealKey {
  readonly value: string;
  private readonly path: string;
  private isKept: boolean;

  constructor(userDir: string) {
    this.path = join(userDir, FILE);
    const given = process.env.DISPATCH_TEST_KEY || (existsSync(this.path) ? readFileSync(this.path, 'utf8') : '');
    this.isKept = given.trim() !== '';
    this.value = given.trim() || newSealKey();
  }

  keepFor({ observed = [] }: Pick<Recording, 'observed'>): void {
    if (this.isKept || !observed.some(({ values }) => Object.values(values).some((each) => SEAL.test(each)))) return;
    try {
      writeFileSync(this.path, `${this.value}\n`, { mode: 0o600, flag: 'wx' });
      this.isKept = true;
    } catch (error) {
      throw new ProblemError(problem('flow', 'test-key-unwritable', { detail: messageOf(error) }));
    }
  }
}
