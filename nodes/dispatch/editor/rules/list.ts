// The list of rules, with its filter box.
import type { Rule } from '../../../../lib/model/config/rules';
import { element, inputText } from '../../../editor/controls/controls';
import { executes, isCatchAll, text } from '../node';
import { onAnyChange, type PanelState, type Watched } from '../state';
import { cutOffInWords } from '../wiring/canvas-wiring';
import type { Targets } from '../wiring/targets';
import { addRule } from './edits';
import { problemsIn, type RuleProblem } from './problems';
import { RuleRow, type RowView } from './row';

function viewsOf(state: PanelState, { byOutput }: Targets): RowView[] {
  const options = state.options.get();
  const found = Map.groupBy(state.findings.get(), ({ rule }) => rule);
  return state.rules.get().map((rule, index) => {
    const targets = options.mode === 'lookup' ? undefined : (byOutput.get(rule.to) ?? []);
    const message = (): string =>
      text(executes(options) ? 'rules.unwired' : 'rules.unwiredForward', { output: rule.to });
    const unwired: RuleProblem[] =
      targets?.length === 0 ? [{ rule: rule.id, level: 'warning', message: message() }] : [];
    const cutOff = (targets ?? []).flatMap(({ deadEnd }): RuleProblem[] =>
      deadEnd ? [{ rule: rule.id, level: 'error', message: cutOffInWords(rule.to, deadEnd) }] : [],
    );
    const problems = [...problemsIn(rule, found.get(rule.id)), ...unwired, ...cutOff];
    return { rule, index, targets, problems, verdict: state.verdicts.get().get(rule.id) };
  });
}

function contains({ rule, targets = [] }: RowView, words: string[]): boolean {
  const conditions = rule.when
    .flat()
    .map(({ field, value }) => [field, typeof value === 'string' ? value : JSON.stringify(value)]);
  const all = [rule.name, rule.to, conditions, targets.map(({ label }) => label)].join(' ').toLowerCase();
  return words.every((word) => all.includes(word));
}

export interface RuleList {
  /** Scrolls to a rule, clearing a filter that hides it. */
  reveal(id: string): RuleRow | undefined;
}

export function showRuleList(state: PanelState, targets: Watched<Targets>): RuleList {
  const list = $('#dispatch-rules');
  const filter = $('#dispatch-filter');
  const onlyProblems = $('#dispatch-only-problems');
  const count = $('#dispatch-count');
  const emptiness = element('div', 'dispatch-empty');
  const rows = new Map<string, RuleRow>();
  let views: RowView[] = [];

  /** An edit never hides the rule that is being edited. */
  const applyFilter = (keepOpen: boolean): void => {
    const words = inputText(filter).toLowerCase().split(/\s+/).filter(Boolean);
    const only = onlyProblems.is(':checked');
    const withProblems = views.filter(({ problems }) => problems.length).length;
    let shown = 0;
    for (const view of views) {
      const row = rows.get(view.rule.id);
      const item = row?.content[0]?.parentElement;
      if (!item) continue;
      const fits = (!only || view.problems.length > 0) && (!words.length || contains(view, words));
      const hidden = !fits && !(keepOpen && row.isOpen && !item.hidden);
      if (item.hidden !== hidden) item.hidden = hidden;
      if (!hidden) shown++;
    }
    count.text(text(shown < views.length ? 'rules.shown' : 'rules.count', { shown, total: views.length }));
    onlyProblems.next().text(text('rules.mistakes', { total: withProblems }));
    onlyProblems.parent().prop('hidden', !withProblems && !only);
    emptiness.text(text(views.length ? 'rules.noneShown' : 'rules.none')).prop('hidden', shown > 0);
  };

  const arrange = (rules: Rule[]): void => {
    const ids = new Set(rules.map(({ id }) => id));
    for (const [id, row] of rows) {
      if (ids.has(id)) continue;
      row.content.parent().remove();
      rows.delete(id);
    }
    for (const { id } of rules) if (!rows.has(id)) list.editableList('addItem', { id });
    let expected = list[0]?.firstElementChild ?? null;
    for (const { id } of rules) {
      const item = rows.get(id)?.content[0]?.parentElement;
      if (item && item !== expected) list[0]?.insertBefore(item, expected);
      else expected = expected?.nextElementSibling ?? null;
    }
  };

  const refresh = (): void => {
    views = viewsOf(state, targets.get());
    arrange(state.rules.get());
    for (const view of views) rows.get(view.rule.id)?.show(view);
    catchAllButton.prop('disabled', state.rules.get().some(isCatchAll));
    applyFilter(true);
  };

  const reveal = (id: string): RuleRow | undefined => {
    const row = rows.get(id);
    if (row?.content.parent().prop('hidden')) {
      filter.val('');
      onlyProblems.prop('checked', false);
      applyFilter(false);
    }
    row?.content[0]?.scrollIntoView({ block: 'nearest' });
    return row;
  };

  const add = (kind: 'rule' | 'catchAll'): void => {
    for (const row of rows.values()) if (row.isOpen) row.toggleDetails();
    const row = reveal(addRule(state, kind).id);
    row?.toggleDetails();
    row?.content.find('input').first().trigger('focus');
  };

  list.editableList<{ id: string }>({
    addButton: false,
    height: 'auto',
    scrollOnAdd: false,
    sortable: '.dispatch-handle',
    buttons: [
      { label: text('rules.add'), icon: 'fa fa-plus', click: () => add('rule') },
      {
        label: text('rules.addCatchAll'),
        icon: 'fa fa-asterisk',
        id: 'dispatch-add-catch-all',
        click: () => add('catchAll'),
      },
    ],
    addItem: (content, _index, { id }) => void rows.set(id, new RuleRow(state, content)),
    sortItems(contents) {
      const byId = new Map(state.rules.get().map((rule) => [rule.id, rule]));
      state.rules.set(contents.toArray().flatMap((row) => byId.get((row.data('data') as { id: string }).id) ?? []));
    },
  });
  const catchAllButton = $('#dispatch-add-catch-all');
  list.after(emptiness);
  filter.add(onlyProblems).on('input', () => applyFilter(false));
  onAnyChange([targets, state.findings, state.verdicts], refresh);
  refresh();
  return { reveal };
}
