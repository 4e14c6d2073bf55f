// The secrets that a step's message or a child takes over from the records of its attempts.
import { Inheritance } from '../../../lib/masking/inheritance';
import { attemptsOf, type MessageState } from './message-state';

/** All parts of one message share its list of traces. */
const known = new WeakMap<MessageState['traces'], Inheritance>();

export function inheritanceOf(state: MessageState): Inheritance {
  let inheritance = known.get(state.traces);
  if (inheritance) return inheritance;
  const secrets = attemptsOf(state).flatMap(({ attempt }) => attempt.secrets());
  // A part of a batch has no business with the secrets of the others.
  inheritance = state.traces.length > 1 ? new Inheritance([], secrets) : new Inheritance(secrets);
  known.set(state.traces, inheritance);
  return inheritance;
}
