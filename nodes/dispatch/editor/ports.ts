// Which port stands for what, and where each goes when the rules change.
import { outputsOf, type Rule } from '../../../lib/model/config/rules';
import { hasReceiptPort } from '../../editor/sections/intake';
import { formText } from '../../editor/texts';
import { executes, rulesOf, text, type DispatchNode, type Options } from './node';

export interface Routing {
  rules: Rule[];
  options: Options;
  /** Outputs that a sheet has brought. They are new, and never an old output under another name. */
  imported?: ReadonlySet<string>;
}

export const routingOf = (node: DispatchNode): Routing => ({
  rules: rulesOf(node),
  options: { mode: node.mode, receipt: node.receipt },
});

const RECEIPT = Symbol('receipt');
const VERDICT = Symbol('verdict');
/** The one port of a node without rules, which can be wired before the first rule is written. */
const SPARE = Symbol('spare');

/** An output's name, or one of the symbols above. */
type Port = string | symbol;

export function portsOf({ rules, options }: Routing): Port[] {
  if (options.mode === 'lookup') return [VERDICT];
  const ports: Port[] = [...outputsOf(rules), ...(executes(options) && hasReceiptPort(options) ? [RECEIPT] : [])];
  return ports.length ? ports : [SPARE];
}

export function portLabel(port: Port | undefined): string | undefined {
  if (port === RECEIPT) return formText('receiptPort');
  if (port === VERDICT) return text('label.verdict');
  return typeof port === 'string' ? port : undefined;
}

/**
 * For each old port its new number, or undefined if it is gone. Wires stay with their output's name or, where a rule
 * has exchanged that name for a new one, with the rule.
 */
export function movePorts(before: Routing, after: Routing): (number | undefined)[] {
  const oldPorts = portsOf(before);
  const newPorts = portsOf(after);
  const numbers = new Map(newPorts.map((port, number) => [port, number]));
  const known = new Set(oldPorts);
  const outputs = new Map(after.rules.map(({ id, to }) => [id, to]));
  for (const { id, to } of before.rules) {
    const renamed = outputs.get(id);
    if (renamed === undefined || known.has(renamed) || after.imported?.has(renamed) || numbers.has(to)) continue;
    const number = numbers.get(renamed);
    if (number !== undefined) numbers.set(to, number);
  }
  if (newPorts[0] !== RECEIPT) numbers.set(SPARE, 0);
  return oldPorts.map((port) => numbers.get(port));
}
