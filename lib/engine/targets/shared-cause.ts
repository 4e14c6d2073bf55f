import { problem, type Problem } from '../../model/problems/problem';

/** These name the system and a status or a network error, and nothing of a record. */
const OF_SYSTEM = new Set<Problem['code']>([
  'unreachable',
  'timeout',
  'target-failed',
  'target-refused',
  'sign-in-refused',
  'token-server-down',
]);

/** A failure's cause as a target keeps it, where several teams see it and no erasure reaches it. */
export function sharedCause({ because, ...cause }: Problem): Problem {
  if (!OF_SYSTEM.has(cause.code)) return problem('target', 'call-failed');
  return { ...cause, because: because?.filter(({ code }) => code !== 'target-said' && code !== 'not-run') };
}
