// The Function node puts each message that its code returns into a list, after which a list of one looks like no list.
import type { Script } from 'node:vm';
import { running } from '../running';

const watched = new WeakSet<Script>();

/** Notes on each message's invocation the lists that the code returns for it, before the node gets them. */
export function watchReturns(script: Script): void {
  if (watched.has(script)) return;
  watched.add(script);
  const run = script.runInContext.bind(script);
  script.runInContext = (context, options): unknown => {
    const value: unknown = run(context, options);
    const invocation = running.getStore();
    if (!invocation?.state.key) return value;
    (context.results as Promise<unknown> | undefined)?.then(
      (ports) => (invocation.listedPorts = Array.isArray(ports) ? ports.map(Array.isArray) : undefined),
      () => {},
    );
    return value;
  };
}
