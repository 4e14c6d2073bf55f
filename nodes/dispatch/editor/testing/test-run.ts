// The Test button and what it shows.
import type { LookupView } from '../../../../lib/model/api/views';
import { excerpt } from '../../../../lib/model/problems/problem';
import { button, element, icon, notice } from '../../../editor/controls/controls';
import { payloadText } from '../../../editor/samples';
import { latest } from '../latest';
import { ruleLabel, text, type TestMessage } from '../node';
import { panelFlows } from '../panel-flows';
import type { RuleList } from '../rules/list';
import { conditionInWords, foundInWords, markIcon } from '../rules/sentence';
import { onAnyChange, type PanelState, type Watched } from '../state';
import { targetChip, type Targets } from '../wiring/targets';
import { lookupIn } from './lookup';
import type { TestMessageBox } from './test-message';
import { eachOf } from './trial';

const LONGEST_PAYLOAD = 20_000;

const headline = (mark: JQuery, ...content: JQuery[]): JQuery =>
  element('div', 'dispatch-headline').append(mark, content);

const problemLines = (title: string, cause: string, level: string): JQuery[] => [
  headline(icon('exclamation-triangle').addClass(level), element('strong', '', text(title))),
  element('div', '', cause),
];

function labelOfRule(state: PanelState, id: string): string {
  const rules = state.rules.get();
  const index = rules.findIndex((rule) => rule.id === id);
  return rules[index] ? ruleLabel(rules[index], index) : id;
}

function noMatch(state: PanelState, { nearMiss }: LookupView): JQuery[] {
  const { mode, noMatch: otherwise } = state.options.get();
  const fate = mode === 'lookup' ? 'otherwise.lookup' : `test.${otherwise === 'skip' ? 'skip' : 'review'}`;
  const lines = [
    headline(markIcon('misses'), element('strong', '', text('test.noMatch'))),
    element('div', '', text(fate)),
  ];
  if (!nearMiss) return lines;
  const closest = element(
    'div',
    'dispatch-sentence',
    `${text('test.nearMiss', { rule: labelOfRule(state, nearMiss.rule) })} `,
  );
  return [...lines, closest.append(conditionInWords(nearMiss.condition), ' · ', foundInWords(nearMiss.found))];
}

const code = (value: unknown): JQuery => element('pre', 'dispatch-code', excerpt(payloadText(value), LONGEST_PAYLOAD));

function outcome(state: PanelState, view: LookupView, { byOutput }: Targets, list: RuleList): JQuery[] {
  if (view.error) return problemLines('test.becomesCase', view.error.message, 'dispatch-warning');
  if (view.records === 0) return [headline(markIcon('misses'), element('strong', '', text('test.noRecords')))];
  if (view.rule === null) return noMatch(state, view);
  return view.results.flatMap(({ rule, to, payload, msg, warnings }) => {
    const targets = byOutput.get(to) ?? [];
    const name = element('button', 'dispatch-link', labelOfRule(state, rule)).attr('type', 'button');
    const ends = targets.length ? targets.map(targetChip) : [element('span', 'dispatch-output-name', to)];
    return [
      headline(
        markIcon('selected'),
        name.on('click', () => void list.reveal(rule)),
        icon('long-arrow-right'),
        ...ends,
      ),
      ...warnings.map((warning) => notice('warning', warning)),
      ...Object.entries(msg).map(([property, value]) => code(`msg.${property} = ${JSON.stringify(value)}`)),
      code(payload),
    ];
  });
}

/** What becomes of the other records of a message that is split. */
function otherRecords(state: PanelState, { records, caseCount, laterCases }: LookupView): JQuery[] {
  const field = eachOf(state.options.get());
  if (!field || records === 0) return [];
  const scope = element('div', 'dispatch-muted', text('test.firstRecord', { field, total: records }));
  if (laterCases.length === 0) return [scope];
  const title = element('strong', '', text('test.casesAmong', { cases: caseCount, total: records }));
  const causes = laterCases.map((later) => element('div', '', text('test.record', later)));
  return [headline(icon('exclamation-triangle').addClass('dispatch-warning'), title), ...causes, scope];
}

/** Once Test has been pressed, the result follows every edit, so it never describes rules that are gone. */
export function showTestRun(state: PanelState, box: TestMessageBox, targets: Watched<Targets>, list: RuleList): void {
  const result = $('#dispatch-test-result').append(element('div', 'dispatch-muted', text('test.idle')));
  const rules = $('#dispatch-rules');
  let started = false;
  let tested: { message: TestMessage; view: LookupView } | undefined;

  const save = button('bookmark-o', text('test.save'), () => {
    if (!tested) return;
    const { message, view } = tested;
    const tests = state.tests.get();
    const name =
      view.rule === null ? text('saved.unnamed', { number: tests.length + 1 }) : labelOfRule(state, view.rule);
    const targets = view.results.flatMap(({ destinations }) => destinations);
    state.tests.set([...tests, { name, ...message, to: view.to, ...(targets.length > 0 && { targets }) }]);
    save
      .prop('disabled', true)
      .find('span')
      .text(` ${text('test.saved')}`);
  }).prop('hidden', true);

  const show = (lines: JQuery[]): void => {
    result.empty().removeClass('dispatch-stale').append(lines);
    save.prop({ hidden: !tested || Boolean(tested.view.error), disabled: false });
    save.find('span').text(` ${text(box.isReal ? 'test.saveReal' : 'test.save')}`);
    const becomesCase = Boolean(tested?.view.error);
    rules.toggleClass('dispatch-becomes-case', becomesCase);
    state.verdicts.set(new Map(tested?.view.verdicts.map((verdict) => [verdict.rule, { ...verdict, becomesCase }])));
  };
  const test = latest(
    async () => {
      const message = box.read();
      return { message, view: await lookupIn(panelFlows(state), state.node)(message) };
    },
    (answer) => {
      tested = answer;
      show([...otherRecords(state, answer.view), ...outcome(state, answer.view, targets.get(), list)]);
    },
    (cause) => {
      tested = undefined;
      show(problemLines('test.failed', cause, 'dispatch-error'));
    },
  );

  const run = button('play', text('test.run'), () => {
    started = true;
    result[0]?.scrollIntoView({ block: 'nearest' });
    test.now();
  });
  $('#dispatch-test-actions').append(save, run.addClass('dispatch-run'));
  onAnyChange([targets, box.texts], () => {
    if (!started) return;
    result.addClass('dispatch-stale');
    save.prop('disabled', true);
    test.soon();
  });
}
