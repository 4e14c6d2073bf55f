// Rules and verdicts in words.
import type { Condition, Found, Rule, RuleVerdict, Truth } from '../../../../lib/model/config/rules';
import { excerpt } from '../../../../lib/model/problems/problem';
import { operatorInWords, takesValue } from '../../../editor/controls/conditions-editor';
import { element, icon } from '../../../editor/controls/controls';
import { isCatchAll, text } from '../node';

const MOST_SHOWN = 6;

function valueInWords(value: unknown): string {
  if (!Array.isArray(value))
    return excerpt(typeof value === 'string' ? text('rules.quoted', { value }) : (JSON.stringify(value) ?? '…'), 60);
  const rest = value.length - MOST_SHOWN;
  const shown = value.slice(0, MOST_SHOWN).map(valueInWords).join(', ');
  return rest > 0 ? `${shown} ${text('rules.more', { total: rest })}` : shown;
}

export function conditionInWords({ field, op, value, ignoreCase }: Condition): JQuery {
  const words = element('span').append(element('span', 'dispatch-field-name dispatch-code', field || '…'));
  words.append(element('span', '', ` ${operatorInWords(op)}`));
  if (takesValue(op)) words.append(' ', element('span', 'dispatch-value', valueInWords(value)));
  return ignoreCase ? words.append(element('span', '', ` ${text('rules.anyCase')}`)) : words;
}

export function ruleInWords(rule: Rule): JQuery {
  if (isCatchAll(rule)) return element('div', 'dispatch-sentence', text('rules.always'));
  const sentence = element('div', 'dispatch-sentence', `${text('rules.when')} `);
  const parts = rule.when.flatMap((group) =>
    group.map((condition, index) => ({ condition, index, size: group.length })),
  );
  parts.slice(0, MOST_SHOWN).forEach(({ condition, index, size }, position) => {
    const bracketed = rule.when.length > 1 && size > 1;
    if (position)
      sentence.append(element(index ? 'span' : 'strong', '', ` ${text(index ? 'rules.and' : 'rules.or')} `));
    sentence.append(bracketed && index === 0 ? '(' : '', conditionInWords(condition));
    sentence.append(bracketed && index === size - 1 ? ')' : '');
  });
  const rest = parts.length - MOST_SHOWN;
  return rest > 0 ? sentence.append(element('span', '', ` … ${text('rules.more', { total: rest })}`)) : sentence;
}

/** Text is quoted, so that a stray space shows. */
export function foundInWords(found: Found[]): JQuery {
  const hits = found.map(({ type, value }) =>
    type === 'null' ? 'null' : `${type === 'text' ? JSON.stringify(value) : value} (${text(`found.${type}`)})`,
  );
  return element('span', '', `${text('test.found')} `).append(
    element('span', 'dispatch-value', hits.join(', ') || text('test.nothing')),
  );
}

export type Mark = 'selected' | 'matches' | 'misses' | 'unreadable';

const MARK_ICONS: Record<Mark, string> = {
  selected: 'check-circle',
  matches: 'check',
  misses: 'minus',
  unreadable: 'question-circle',
};

export function markOf({ result, selected }: { result: Truth; selected?: boolean }): Mark {
  if (result === 'unreadable') return 'unreadable';
  if (selected) return 'selected';
  return result ? 'matches' : 'misses';
}

export const markIcon = (mark: Mark): JQuery => icon(MARK_ICONS[mark]).addClass(`dispatch-mark-${mark}`);

/** Each condition beside the values that it was compared with. */
export function comparisons({ when }: RuleVerdict): JQuery[] {
  return when.flatMap((group, position) => [
    ...(position ? [element('strong', '', text('rules.or'))] : []),
    ...group.map((condition) =>
      element('div', 'dispatch-comparison').append(
        markIcon(markOf(condition)),
        element('span').append(conditionInWords(condition), ' · ', foundInWords(condition.found)),
      ),
    ),
  ]);
}
