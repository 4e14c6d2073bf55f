import { attemptsOf, type MessageState } from '../message-state';

/** A batch keeps its list of traces from node to node. */
const shared = new WeakSet<MessageState['traces']>();

/** Each attempt of a batch stores the one reply, which may repeat a secret of any of their records. */
export function shareSecrets(state: MessageState): void {
  if (shared.has(state.traces)) return;
  shared.add(state.traces);
  const traces = attemptsOf(state);
  let found: string[] | undefined;
  const source = (): string[] => (found ??= traces.flatMap(({ attempt }) => attempt.secrets()));
  for (const { activity } of traces) activity.noteSecrets(source);
}
