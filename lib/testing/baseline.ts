// History keeps no masked value, no setting and nothing that a replaced node is given. A run of the active flows does.
import { MASK } from '../masking/masks';
import type { Recording, TestFile } from '../model/work/recording';
import type { Setup } from './protocol';
import { RunSecrets } from './run-secrets';
import { SandboxProcess } from './sandbox-process';
import { SealKey } from './seal';

/** Whether a Delay or Trigger may get a message of this route or step. */
export type IsTimed = (id: string) => boolean;

export const needsBaseline = ({ calls, clock }: Recording, isTimed: IsTimed): boolean =>
  clock.some(({ node }) => isTimed(node)) ||
  calls.some(({ request }) => !request || JSON.stringify(request).includes(MASK));

type Source = { script: string; isTimed: IsTimed } & Pick<Setup, 'installation' | 'flows' | 'language'>;

/** Each sandbox is a process, so one runs at a time. */
let turn: Promise<unknown> = Promise.resolve();

/** The test with what a sandbox observes of it. If the flows cannot run it there, it stays as it is. */
export async function withBaseline(test: TestFile, { isTimed, ...source }: Source): Promise<TestFile> {
  if (!needsBaseline(test, isTimed)) return { ...test, observed: [] };
  const result = turn.then(() => observe(test, source));
  turn = result.catch(() => undefined);
  return result;
}

async function observe(test: TestFile, { script, ...source }: Omit<Source, 'isTimed'>): Promise<TestFile> {
  const key = new SealKey(source.installation.userDir);
  const sandbox = new SandboxProcess(script);
  try {
    await sandbox.start({ ...source, sealKey: key.value, allowModules: false, isInBackground: true });
    const [verdict] = await sandbox.perform('run', [{ recording: test, ignore: [], wantsObserved: true }]);
    if (!verdict || verdict.problem) return test;
    const observed = new RunSecrets(await sandbox.perform('secrets', undefined)).observed(verdict.observed);
    key.keepFor({ observed });
    return { ...test, observed };
  } finally {
    await sandbox.close();
  }
}
