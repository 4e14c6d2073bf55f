import '../runtime/node-version';
import type { NodeStatus } from 'node-red';
import { payloadOf, readDocument } from '../../lib/document/document';
import { BusinessKey } from '../../lib/intake/business-key';
import { Budget } from '../../lib/intake/limits';
import { Censor } from '../../lib/masking/censor';
import { secretsOfRecord } from '../../lib/masking/collect';
import type { Answer } from '../../lib/model/answer';
import { readFormat, type Format } from '../../lib/model/node-settings';
import { describe, problem, ProblemError, type Problem } from '../../lib/model/problem';
import { problemTraits } from '../../lib/model/problem-traits';
import type { TopicMessage } from '../../lib/model/topics';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { promiseAnswer, refusal, rejection, responseOf } from '../runtime/ingress/answer';
import { bodyOf, withUpload } from '../runtime/ingress/body';
import { headersOf } from '../runtime/ingress/message';
import { SENDER_CREDENTIALS, SenderCheck } from '../runtime/ingress/sender-check';
import { storerFor } from '../runtime/ingress/store-queue';
import { onInput, registerType, type Config, type Message, type Red } from '../runtime/node-red';
import { runtimeOf, type Runtime } from '../runtime/runtime';
import { problemStatus, showStatus, statusText } from '../runtime/status';
import { readSignalName, readSignalValue } from '../runtime/steps/signal-name';

interface SignalSettings {
  signal: string;
  field: BusinessKey;
  format: Format;
}

function readSettings(config: Config): SignalSettings {
  const settings = { signal: readSignalName(config), field: new BusinessKey({ key: config.value }) };
  if (!settings.field.isSet) throw new ProblemError(problem('flow', 'signal-needs-value'));
  return { ...settings, format: readFormat(config.format) };
}

function readSignal(
  msg: Message,
  { field, format }: SignalSettings,
  limit: number,
): { value: string; payload: string } {
  const body = bodyOf(msg, limit, format);
  const { payload: given, contentType, readProblem } = body;
  const budget = new Budget(limit);
  try {
    budget.checkPayload(given);
    if (readProblem) throw new ProblemError(readProblem);
    if (body.upload && body.upload.files.length > 1) throw new ProblemError(problem('data', 'signal-takes-one-file'));
    const document = readDocument(given, contentType, format);
    const value = readSignalValue(field, { document, headers: headersOf(msg), msg: withUpload(msg, body) });
    return { value, payload: budget.encode(payloadOf(document)) };
  } catch (error) {
    const censor = new Censor(() => secretsOfRecord({ payload: given, headers: {}, properties: {} }));
    throw error instanceof ProblemError ? new ProblemError(censor.problem(error.problem)) : error;
  }
}

async function store(
  runtime: Runtime,
  msg: Message,
  settings: SignalSettings,
  delivery: string | undefined,
  published: TopicMessage | undefined,
): Promise<Answer | undefined> {
  if (!runtime.running) await runtime.untilRunning();
  const { signal } = settings;
  const { value, payload } = readSignal(msg, settings, runtime.maxMessageBytes);
  const released = await runtime.engine.commit('signal', { signal, value, payload, delivery, published });
  return released === null ? undefined : { statusCode: 202, body: { signal, value, released } };
}

/** A sender's mistake gets 400, since sending the same again cannot help. */
const answerTo = (cause: Problem): Answer =>
  cause.class === 'data' && !problemTraits(cause).pastLimit && !problemTraits(cause).unsupportedBody
    ? { statusCode: 400, body: { code: cause.code, message: describe(cause) } }
    : refusal(cause);

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);
  const { language } = runtime;

  registerType(
    RED,
    'dispatch-signal',
    (node, config) => {
      let settings: SignalSettings | Problem;
      try {
        settings = readSettings(config);
      } catch (error) {
        settings = reportMisconfiguration(node, error);
      }
      const check = new SenderCheck(node, config, runtime.maxMessageBytes);
      const counts = { count: 0, refused: 0 };
      const refresh = showStatus(node, (): NodeStatus => {
        if ('code' in settings) return problemStatus(language, settings);
        if (check.problem) return problemStatus(language, check.problem);
        const name = counts.refused > 0 ? 'signals-refused' : counts.count > 0 ? 'signals' : 'ready';
        return {
          fill: counts.refused > 0 ? 'yellow' : 'green',
          shape: 'dot',
          text: statusText(language, name, counts),
        };
      });

      onInput(node, async (msg) => {
        const response = responseOf(msg);
        const admission = check.admit(msg);
        const { refused, handshake } = admission;
        const answerWith = response && promiseAnswer(response);
        const tell = (answer: Answer): void => answerWith?.(check.phrase(answer, admission));
        if (handshake) return answerWith?.(handshake);
        if (refused) {
          tell(rejection(refused));
          counts.refused += 1;
          refresh();
          // Anyone can call, so a request that has had its answer does not also fill the log.
          if (response) return;
          throw new ProblemError(refused);
        }
        try {
          if ('code' in settings) throw new ProblemError(settings);
          const commit = store.bind(null, runtime, msg, settings, check.deliveryIdOf(admission));
          const answer = await storerFor(node, msg)((_, published) => commit(published));
          // A retained value that the node has had before.
          if (!answer) return;
          tell(answer);
          counts.count += 1;
        } catch (thrown) {
          const error = ProblemError.from(thrown);
          tell(answerTo(error.problem));
          counts.refused += 1;
          throw error;
        } finally {
          // The caller has had its answer.
          delete msg.res;
          refresh();
        }
        node.send(msg);
      });
    },
    SENDER_CREDENTIALS,
  );
};
