// Asks a node that chooses outputs by rules what it would do with a failed message, had its call gone otherwise. The
// node's own code decides, so every operator and expression counts as it does for real messages.
import type { Message } from '../../../node-red';
import { NO_FAILURE_STATUS, withoutFailure, type Trial } from '../../failures/branches';
import { isTemporary } from '../../failures/failure';
import { unmark, type CarriedFailure } from '../../message-state';
import type { Invocation } from '../invocation';
import type { WatchedNode } from '../watched-node';

export interface Probe {
  msg: Message;
  /** Is told the ports that the node has chosen. */
  answer(ports: number[]): void;
}

/** A `default` port takes whatever its rule does not name. A `pattern` names failures, whatever else it matches. */
export function beginTrial(
  watched: WatchedNode,
  { msg }: Invocation,
  carried: CarriedFailure,
  kindOfPort: (port: number) => 'default' | 'pattern' | undefined,
): { trial: Trial; probes: Probe[] } {
  const { id, wires } = watched.node;
  const ports = [...wires.keys()];
  const trial: Trial = {
    success: ports,
    unspecific: ports.filter((port) => kindOfPort(port) === 'default'),
    readsStatus: false,
  };

  function probe(status: number, answer: Probe['answer']): Probe {
    const made = withoutFailure(msg, carried, status);
    unmark(made);
    // Without an id it belongs to no sequence, and the node does not put it aside.
    if (made.parts) made.parts = Object.fromEntries(Object.entries(made.parts).filter(([name]) => name !== 'id'));
    const { statusCode, payload } = made;
    Object.defineProperty(made, 'payload', { get: () => ((trial.readsPayload = true), payload) });
    Object.defineProperty(made, 'statusCode', { get: () => ((trial.readsStatus = true), statusCode) });
    return { msg: made, answer };
  }

  const [failedAt = ''] = (carried.failure.call?.site ?? '').split(' ');
  const success = probe(200, (taken) => {
    trial.success = taken;
    trial.successReturns = taken.some((port) => watched.wiring().leadsFromPortTo(id, port, failedAt));
    trial.successCalls = taken.flatMap((port) => watched.wiring().callsOnAllWays(id, port));
  });
  if (!isTemporary(carried.failure)) return { trial, probes: [success] };
  const other = probe(NO_FAILURE_STATUS, (taken) =>
    trial.unspecific.push(...taken.filter((port) => !kindOfPort(port))),
  );
  return { trial, probes: [success, other] };
}
