// What a step waits for, from its settings and the message.
import { compileField, type Subject } from '../../lib/document/fields/field';
import { BusinessKey } from '../../lib/intake/business-key';
import { CHOICES, isBlank, readChoice, readDuration, SETTINGS } from '../../lib/model/config/node-settings';
import { problem, ProblemError } from '../../lib/model/problems/problem';
import { searchFieldsOf } from '../../lib/model/records/search-values';
import type { Wait, WaitKind } from '../../lib/model/work/steps';
import { compileRules, type RuleSet } from '../../lib/rules/rule-set';
import type { Config, FlowNode } from '../runtime/node-red';
import { readSignalName, readSignalValue } from '../runtime/steps/signal-name';
import type { SignalScopes } from '../runtime/steps/signal-scopes';

const DEFAULTS = SETTINGS['dispatch-step'];

/** `key` is the operation's business key. Throws if the message lacks the value to wait for. */
export type WaitFor = (subject: () => Subject, key: string | null) => Wait | undefined;

export const readKind = (config: Config): WaitKind => readChoice('wait', config.wait, CHOICES.wait);

/** Without a condition, nothing cancels. Throws if the conditions are invalid. */
export function readCancelWhen(config: Config): RuleSet | undefined {
  const { cancelWhen: when } = config;
  if (readKind(config) === 'none' || isBlank(when) || (Array.isArray(when) && when.flat().length === 0))
    return undefined;
  return compileRules([{ name: 'cancelWhen', to: 'cancel', when }]);
}

/** Throws if the settings are invalid. */
export function readWait(node: FlowNode, config: Config, scopes: SignalScopes): WaitFor {
  const kind = readKind(config);
  if (kind === 'none') return () => undefined;
  if (kind === 'approval') {
    const show = searchFieldsOf(config.show);
    for (const { field } of show) compileField(field);
    return () => ({ kind, ...(show.length > 0 && { show }) });
  }
  if (kind === 'time') {
    const duration = readDuration('seconds', config.seconds, DEFAULTS.seconds);
    return () => ({ kind, duration });
  }
  const signal = readSignalName(config);
  const duration = readDuration('waitLimit', config.waitLimit, DEFAULTS.waitLimit);
  const field = new BusinessKey({ key: config.value });
  const reuse = config.reuse === true || config.reuse === 'true';
  scopes.add('step', node, signal);
  return (subject, key) => {
    const unheard = scopes.unheardAt(node);
    const value = field.isSet ? readSignalValue(field, subject()) : key;
    if (value === null) throw new ProblemError(problem('flow', 'signal-needs-key'));
    return { kind, signal, value, duration, ...(reuse && { reuse }), ...(unheard.length > 0 && { unheard }) };
  };
}
