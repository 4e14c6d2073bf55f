// Notes what History does not keep of a run, in a form that gives no secret away.
import { textOf } from '../../../../lib/document/values/text';
import { MASK } from '../../../../lib/masking/masks';
import { unlessProblem } from '../../../../lib/model/problems/problem';
import type { Named, Observation, RecordedRequest, Recording } from '../../../../lib/model/work/recording';
import { encode } from '../../../../lib/store/encoding';
import { fieldsIn, fieldsOf, MASKS, type Fields } from '../../../../lib/testing/comparing/fields';
import type { Setup } from '../../../../lib/testing/protocol';
import { sealOf } from '../../../../lib/testing/seal';
import { isCall, isTimer } from '../../node-kinds';
import type { Message, SavedNode } from '../../node-red';
import { STAND_IN } from './flows';

/** These say where a node is and how it looks. */
const LOOKS = new Set('id z g d x y l wires name info icon inputLabels outputLabels outputs credentials'.split(' '));
const RATE = ['rate', 'nbRateUnits', 'rateUnits'];
/** By a Delay's `pauseType`. */
const TIMES: Record<string, string[]> = {
  delay: ['timeout', 'timeoutUnits'],
  delayv: ['timeout', 'timeoutUnits'],
  random: ['randomFirst', 'randomLast', 'randomUnits'],
  trigger: ['duration', 'units'],
};
/** A message with more fields gets one seal. */
const MOST_FIELDS = 100;
/** A variable's value of this length is known also inside a text. */
const DISTINCT = 8;

/** A reply's masks are numbered from 1, like the record's. Leading zeros keep them apart. */
export const withMasksOfReply = (text: string): string =>
  text.replace(/(\*{8})(?:#0*(\d+))?/g, (_, mask: string, number = '1') => `${mask}#0${number}`);

/** `fieldsOf` would make all masks alike. */
const withNamedMasks = (text: string): string =>
  text.replace(MASKS, (mask) => `~mask${/(?:#|%23)(\d+)/.exec(mask)?.[1] ?? 1}~`);

/** The part of a value for which the recorded one has masks. */
function maskedPart(recorded: string, value: string): string {
  const pieces = recorded.split(MASK);
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
  return value.startsWith(first) && value.endsWith(last)
    ? value.slice(first.length, value.length - last.length)
    : value;
}

export class Observer {
  private readonly nodes: Map<string, SavedNode>;
  private readonly flowsText: string;
  /** Those that the flows name. */
  private readonly variables: [name: string, value: string][];
  private readonly key: string;

  constructor({ flows, sealKey }: Setup) {
    this.key = sealKey;
    this.nodes = new Map((flows as SavedNode[]).map((node) => [node.id, node]));
    this.flowsText = JSON.stringify(flows);
    const words = new Set(this.flowsText.match(/\w+/g));
    this.variables = Object.entries(process.env).flatMap(([name, value]) =>
      value && words.has(name) ? [[name, JSON.stringify(value).slice(1, -1)] as [string, string]] : [],
    );
  }

  /** Where each of its masked values comes from. */
  ofRequest(node: Named, sent: RecordedRequest, recorded: RecordedRequest, recording: Recording): Observation[] {
    const masked = [...fieldsOf(recorded)].filter(([, value]) => value.includes(MASK));
    if (masked.length === 0) return [];
    const fields = fieldsOf(JSON.parse(withNamedMasks(JSON.stringify(sent))) as RecordedRequest);
    const { record, entries, waits, calls } = recording;
    const told = (): string => JSON.stringify([record, entries, waits, calls.map(({ reply }) => reply)]);
    const values = masked.map(([name, value]) => {
      const part = maskedPart(value, fields.get(name) ?? '');
      return [`masked:${name}`, this.originOf(name, part, told)] as const;
    });
    return [{ kind: 'request', node, values: Object.fromEntries(values) }];
  }

  /** `_alias` is the id that a node of a subflow has in the saved flows. */
  ofVisit(at: { id: string; type: string; _alias?: string }, msg: Message, earlier: Observation[]): Observation[] {
    const saved = this.nodes.get(at._alias ?? at.id);
    if (!saved || !(isTimer(at.type) || (at.type === STAND_IN && isCall(saved.type)))) return [];
    const node = { id: at.id, name: textOf(saved.name) || saved.type };
    const isFirst = !earlier.some((each) => each.node.id === at.id);
    if (isTimer(at.type))
      return isFirst ? [{ kind: 'timer', node, values: { 'setting:wait': waitOf(saved, msg) } }] : [];
    const given: Observation = { kind: 'message', node, values: this.sealed('given:', givenIn(msg)) };
    if (!isFirst) return [given];
    return [{ kind: 'settings', node, values: this.sealed('setting:', new Map(this.settingsOf(saved))) }, given];
  }

  /** What is computed, such as a signature, may rest on a credential that a test lacks. */
  private originOf(field: string, value: string, told: () => string): string {
    const masks = value.match(/(?<=~mask)\d+(?=~)/g);
    if (masks)
      return masks.map((mask) => `${mask.startsWith('0') ? 'reply' : 'record'} secret ${Number(mask)}`).join(', ');
    const isIn = (text: string): boolean =>
      text.includes(value) || text.includes(encodeURIComponent(value.toWellFormed()));
    const isGiven = (): boolean => value !== '' && value !== 'undefined' && (isIn(this.flowsText) || isIn(told()));
    return this.variablesIn(value) ?? (isGiven() ? sealOf(this.key, field, value) : 'computed');
  }

  private variablesIn(text: string): string | undefined {
    const found = this.variables.filter(([, value]) =>
      value.length >= DISTINCT ? text.includes(value) : text === value || text === `"${value}"`,
    );
    return found.map(([name]) => `\${${name}}`).join(' ') || undefined;
  }

  private sealed(prefix: string, fields: Fields): Observation['values'] {
    const shown = (name: string, value: string): string =>
      (prefix === 'given:' && this.variablesIn(value)) || sealOf(this.key, name, value);
    return Object.fromEntries([...fields].map(([name, value]) => [prefix + name, shown(name, value)]));
  }

  /** With those of its configuration nodes. The editor adds empty ones to a node that it saves. */
  private settingsOf(node: SavedNode, path = '', seen = [node]): [string, string][] {
    return Object.entries(node).flatMap(([name, value]): [string, string][] => {
      const text = textOf(value) ?? JSON.stringify(value) ?? '';
      if (LOOKS.has(name) || ['', 'false', 'null', '[]', '{}'].includes(text)) return [];
      const other = this.nodes.get(text);
      if (!other || 'x' in other || 'wires' in other) return [[path + name, text]];
      return seen.includes(other) ? [] : this.settingsOf(other, `${path}${name}.`, [...seen, other]);
    });
  }
}

function waitOf(saved: SavedNode, msg: Message): string {
  const kind = textOf(saved.pauseType) ?? saved.type;
  const own = kind === 'delayv' || saved.overrideDelay ? Number(msg.delay) : NaN;
  const time = Number.isNaN(own) ? (TIMES[kind] ?? RATE).map((name) => textOf(saved[name])) : [own, 'ms'];
  return [kind, ...time].join(' ');
}

function givenIn({ payload, topic }: Message): Fields {
  const text = withNamedMasks(unlessProblem(() => encode({ payload, topic })) ?? '{}');
  const fields = fieldsIn(JSON.parse(text));
  return fields.size > MOST_FIELDS ? new Map([['payload', text]]) : fields;
}
