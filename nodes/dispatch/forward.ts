// The modes that store nothing of a message that matches.
import { payloadOf, readDocument } from '../../lib/document/document';
import type { Subject } from '../../lib/document/field';
import { ProblemError } from '../../lib/model/problem';
import { lookUp } from '../../lib/rules/lookup';
import type { CompiledRule, RuleSet } from '../../lib/rules/rule-set';
import { bodyOf, headersOf } from '../runtime/ingress/message';
import { onPort, type FlowNode, type Message } from '../runtime/node-red';

function subjectOf(msg: Message, limit: number): Subject {
  const { payload, contentType, readProblem } = bodyOf(msg, limit);
  if (readProblem) throw new ProblemError(readProblem);
  return { document: readDocument(payload, contentType), headers: headersOf(msg), msg };
}

function shaped(msg: Message, subject: Subject, { transform }: CompiledRule): Message {
  if (!transform) return msg;
  const { document, properties } = transform(subject);
  return { ...msg, ...properties, payload: payloadOf(document) };
}

/** Sends the message to its outputs. Returns false where it has none or cannot be read, so that it must be stored. */
export function forward(node: FlowNode, rules: RuleSet, all: boolean, msg: Message, limit: number): boolean {
  let ports: (Message | undefined)[] | undefined;
  try {
    const subject = subjectOf(msg, limit);
    for (const rule of rules.match(subject, all).selected) {
      const sent = shaped(msg, subject, rule);
      if (ports) ports[rule.port] = sent;
      else ports = onPort(rule.port, sent);
    }
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
  if (!ports) return false;
  // Node-RED has a shorter way for a message that comes without a list.
  node.send(ports.length === 1 ? (ports[0] as Message) : ports);
  return true;
}

/** Throws where `execute` would open a case, so that an unreadable value does not pass for no match. */
export function withVerdict(rules: RuleSet, all: boolean, msg: Message, limit: number): Message {
  const { rule, to, payload, properties, selected, verdicts, problem } = lookUp(rules, subjectOf(msg, limit), all);
  if (problem) throw new ProblemError(problem);
  const dispatch = {
    ...(msg.dispatch as object | undefined),
    rule,
    to,
    targets: selected.map((each) => each.to),
    verdicts,
  };
  return Object.assign(msg, properties, { payload, dispatch });
}
