// The message on which a node's code is working, also in its timers and callbacks.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Invocation } from './invocation';

/** How many milliseconds a node gets to give a sign that it may never give. */
export const GRACE = 2000;

/** Null for a message of other flows. */
export const running = new AsyncLocalStorage<Invocation | null | undefined>();

/** For a send, whose delivery would otherwise take the sender's message for its own, and keep it alive. */
export const detached = (work: () => void): void => (running.getStore() ? running.run(undefined, work) : work());
