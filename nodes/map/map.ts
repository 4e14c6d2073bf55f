import '../runtime/node-version';
import type { Node } from 'node-red';
import { noteCsv } from '../../lib/calls/mapped-csv';
import { Mapping, type Mapped } from '../../lib/mapping/mapping';
import { readProperty } from '../../lib/model/config/call-settings';
import { isBlank, readDuration, SETTINGS } from '../../lib/model/config/node-settings';
import { problem, ProblemError, type Problem } from '../../lib/model/problems/problem';
import { isStoreProblem } from '../../lib/model/problems/traits';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { headersOf } from '../runtime/ingress/message';
import { expressionsOf } from '../runtime/jsonata';
import { registerType, type Config, type Done, type FlowNode, type Message, type Red } from '../runtime/node-red';
import { runtimeOf } from '../runtime/runtime';
import { problemStatus, showStatus } from '../runtime/status';
import { lookUpFor } from '../runtime/tables/look-up';
import { missingEntries } from '../runtime/tables/missing';
import { failureAt, labelOf, type Failure } from '../runtime/tracking/failures/failure';
import { carrierOf, isEndOfCsv } from '../runtime/tracking/message-state';
import { Invocation } from '../runtime/tracking/watchers/invocation';

const DEFAULTS = SETTINGS['dispatch-map'];

interface MapSettings {
  mapping: Mapping;
  into: string;
  /** In milliseconds. */
  waitLimit: number;
}

function readSettings(RED: Red, node: FlowNode, config: Config): MapSettings {
  return {
    mapping: new Mapping(config, expressionsOf(RED, node as Node)),
    into: readProperty('into', isBlank(config.into) ? DEFAULTS.into : config.into),
    waitLimit: readDuration('waitLimit', config.waitLimit, DEFAULTS.waitLimit),
  };
}

/** A record waits only if the entries are all that it lacks, and each of them may be waited for. */
function failureOf(node: FlowNode, { lacks, missing }: Mapped, waitLimit: number): Failure | undefined {
  const others = lacks.map((lack) => lack.problem);
  if (missing.length > 0) {
    const waits = others.length === 0 && missing.every((entry) => entry.waits);
    const entries = missing.map(({ table, key }) => ({ table, key }));
    return missingEntries(node, entries, { others, ...(waits && { waitLimit }) });
  }
  if (others.length === 0) return undefined;
  return failureAt(node, 'clarify', problem('data', 'map-incomplete', { node: labelOf(node) }, others));
}

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(RED, 'dispatch-map', (node, config) => {
    let settings: MapSettings | Problem;
    try {
      settings = readSettings(RED, node, config);
    } catch (error) {
      const cause = (settings = reportMisconfiguration(node, error));
      showStatus(node, () => problemStatus(runtime.language, cause));
    }

    /** Changes the message only if the record is complete. */
    async function map(msg: Message): Promise<Failure | undefined> {
      try {
        if (!('mapping' in settings)) throw new ProblemError(settings);
        const { mapping, into, waitLimit } = settings;
        const mapped = await mapping.apply(msg, headersOf(msg), (wanted) => lookUpFor(runtime.engine, msg, wanted));
        const failure = failureOf(node, mapped, waitLimit);
        if (failure) return failure;
        if (!RED.util.setMessageProperty(msg, into, mapped.result, true))
          throw new ProblemError(problem('flow', 'map-cannot-put', { node: labelOf(node), into }));
        if (mapping.format === 'csv') noteCsv(msg, mapped.result as string);
        return undefined;
      } catch (error) {
        const cause = ProblemError.from(error).problem;
        return failureAt(node, isStoreProblem(cause) ? 'retry' : 'clarify', cause);
      }
    }

    async function handle(msg: Message, send: (msg: Message) => void): Promise<void> {
      const carrier = carrierOf(msg);
      const failure = isEndOfCsv(msg) ? undefined : await map(msg);
      if (!failure) return send(msg);
      if (!(carrier instanceof Invocation) || carrier.state.traces[0]?.passive !== false)
        throw new ProblemError(failure.result.problem ?? problem('flow', 'flow-chose-clarify'));
      // After a failed call, the record lacks its reply. That failure decides, and may need only a retry.
      if (!runtime.tracker.stopBefore(node, carrier.state, msg)) carrier.fail(failure);
      carrier.state.caller?.cancel();
    }

    node.on('input', (msg, send, done: Done) => {
      handle(msg as Message, send as (msg: Message) => void).then(() => done(), done);
    });
  });
};
