// The secrets that a step's message or a child takes over from its attempts.
import { Inheritance } from '../../../../lib/masking/inheritance';
import { attemptsOf, type MessageState } from '../message-state';

/** All parts of one message share its list of traces, and its last call. */
const known = new WeakMap<MessageState['traces'], { after: MessageState['lastCall']; inheritance: Inheritance }>();

export function inheritanceOf(state: MessageState): Inheritance {
  const { traces, lastCall } = state;
  const attempts = attemptsOf(state);
  const [only, other] = attempts;
  const last = known.get(traces);
  if (last && (other || last.after === lastCall)) return last.inheritance;
  const secrets = attempts.flatMap(({ attempt }) => attempt.secrets());
  // A part of a batch has no business with the secrets of the others.
  const inheritance = other ? new Inheritance([], secrets) : new Inheritance(secrets, only?.activity.secrets());
  known.set(traces, { after: lastCall, inheritance });
  return inheritance;
}
