// The parts of a configuration, in words.
import { MAP_CHOICES, originsOf, type MapField } from '../model/config/map-fields';
import type { SettingName } from '../model/config/node-settings';
import { OPERATORS, type Condition, type ReplyRule, type Rule, type Transform } from '../model/config/rules';
import type { Configuration, ConfiguredNode, WiredPort, WireEnd } from '../model/config/snapshots';
import { isJsonObject } from '../model/objects';
import { describe, excerpt, problem, type Language, type Problem, type ProblemCode } from '../model/problems/problem';
import { searchFieldsOf } from '../model/records/search-values';

const MOST_VALUES = 10;
const WITHOUT_VALUE = new Set(['empty', 'notEmpty', 'exists', 'notExists']);

function isReplyRule(saved: unknown): saved is ReplyRule {
  const { when } = (saved ?? {}) as Partial<ReplyRule>;
  return Array.isArray(when) && when.every((group) => Array.isArray(group) && group.every(Boolean));
}

export class ConfigurationWords {
  private readonly nodes: Map<string, ConfiguredNode>;

  /** `known` are the nodes that it can name. Of two with the same id, the later one counts. */
  constructor(
    private readonly language: Language,
    known: Configuration = [],
  ) {
    this.nodes = new Map(known.map((node) => [node.id, node]));
  }

  say(code: ProblemCode, params?: Problem['params']): string {
    return describe(problem('routing', code, params), this.language);
  }

  node(id: string): string {
    const node = this.nodes.get(id);
    if (!node) return id;
    const { within = [], number } = node.canvas;
    return [...within, `${this.say(`type-${node.type}`)} ${node.name || number || this.say('node-unnamed')}`].join(
      ' / ',
    );
  }

  /** Of other nodes, a configuration knows only the type. */
  wireEnd({ id, type }: WireEnd): string {
    return this.nodes.has(id)
      ? this.node(id)
      : this.say('other-node', { type: type.replace(/^subflow:.*/, 'subflow') });
  }

  port({ port, output }: WiredPort): string {
    return output === undefined ? this.say('port-number', { number: port + 1 }) : this.say('port-name', { output });
  }

  rule({ name, id }: Pick<Rule, 'id' | 'name'>, rules: Rule[]): string {
    return name || String(rules.findIndex((rule) => rule.id === id) + 1);
  }

  value(value: unknown): string {
    if (Array.isArray(value) && value.length > 0) {
      const shown = value.slice(0, MOST_VALUES).map((item) => this.value(item));
      return [...shown, ...(value.length > MOST_VALUES ? ['…'] : [])].join(', ');
    }
    if (typeof value === 'boolean') return String(value);
    if (typeof value === 'string') return this.say('quoted', { text: excerpt(value) });
    return excerpt(JSON.stringify(value) ?? '');
  }

  /** A setting that only another version knows has no sentence, and is shown by its key. */
  settingName(name: string): string {
    return this.say(`setting-${name as SettingName | 'rules'}`);
  }

  setting(value: unknown, name?: string): string {
    if (name === 'replyRules' && Array.isArray(value) && value.every(isReplyRule))
      return value.map((rule) => this.replyRule(rule)).join('; ');
    const conditions = { when: value, outcome: 'skipped' };
    if (name === 'cancelWhen' && isReplyRule(conditions) && conditions.when.length > 0) return this.when(conditions);
    if (name === 'connection' && typeof value === 'string' && this.nodes.has(value)) return this.node(value);
    if (name === 'headers' && Array.isArray(value) && value.length > 0 && value.every(isJsonObject))
      return value.map((header) => `${String(header.name)}: ${this.value(header.value)}`).join('; ');
    if (name === 'remember' && Array.isArray(value) && value.length > 0 && value.every(isJsonObject))
      return value
        .map((entry) => `${this.value(entry.table)}: ${String(entry.key)} → ${String(entry.value)}`)
        .join('; ');
    const searchFields = name === 'searchFields' || name === 'show' ? searchFieldsOf(value) : [];
    if (searchFields.length > 0)
      return searchFields.map((entry) => `${this.value(entry.name)} ← ${entry.field}`).join('; ');
    if (typeof value === 'boolean') return this.say(value ? 'setting-on' : 'setting-off');
    return value === '' || (Array.isArray(value) && value.length === 0) ? this.say('setting-none') : this.value(value);
  }

  /** Where its value comes from, and what is done with it. */
  mapField(field: MapField): string {
    const { as, pattern, optional, table, fallback } = field;
    const origins = originsOf(field).map((origin) =>
      origin === 'value' ? this.value(field.value) : excerpt(String(field[origin])),
    );
    const kind = MAP_CHOICES.as.find((each) => each === as);
    const missing = MAP_CHOICES.missing.find((each) => each === field.missing) ?? 'case';
    const details = [
      table && this.say(`map-table-${missing}`, { table, fallback: this.value(fallback ?? '') }),
      [kind ? this.say(`map-as-${kind}`) : as, pattern].filter((part) => part !== undefined).join(' '),
      optional && this.say('map-optional'),
    ].filter(Boolean);
    return (origins.join(', ') || this.say('setting-none')) + (details.length > 0 ? ` (${details.join(', ')})` : '');
  }

  condition({ field, op, value, ignoreCase }: Condition): string {
    const operator = OPERATORS.includes(op) ? this.say(`operator-${op}`) : op;
    const parts = [field, operator, !WITHOUT_VALUE.has(op) && this.value(value), ignoreCase && this.say('any-case')];
    return parts.filter(Boolean).join(' ');
  }

  replyRule(rule: ReplyRule): string {
    const effect = [rule.outcome, rule.reason && `(${rule.reason})`].filter(Boolean).join(' ');
    return `${this.when(rule)} → ${effect}`;
  }

  when({ when }: Pick<Rule, 'when'>): string {
    if (when.length === 0) return this.say('when-always');
    const groups = when.map((group) => {
      const text = group.map((condition) => this.condition(condition)).join(` ${this.say('joined-and')} `);
      return when.length > 1 && group.length > 1 ? `(${text})` : text;
    });
    return this.say('when-conditions', { conditions: groups.join(` ${this.say('joined-or')} `) });
  }

  transforms({ transforms = [] }: Rule): string {
    const one = ({ target, name, source, value }: Transform): string =>
      `${[target, name].filter(Boolean).join(' ')} ← ${source || this.setting(value ?? '')}`;
    return transforms.map(one).join('; ') || this.say('setting-none');
  }
}
