// The Test button and what it shows.
import { excerpt } from '../../../lib/model/problem';
import type { LookupView } from '../../../lib/model/views';
import { button, element, icon } from '../../editor/controls';
import { payloadText } from '../../editor/samples';
import { latest } from './latest';
import { requestLookup } from './lookup';
import { ruleLabel, text, type TestMessage } from './node';
import type { RuleList } from './rule-list';
import { conditionInWords, foundInWords, markIcon } from './sentence';
import { onAnyChange, type PanelState, type Watched } from './state';
import { targetChip, type Targets } from './targets';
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

function outcome(state: PanelState, view: LookupView, { byOutput }: Targets, list: RuleList): JQuery[] {
  if (view.error) return problemLines('test.becomesCase', view.error.message, 'dispatch-warning');
  if (view.rule === null) return noMatch(state, view);
  const winners = view.verdicts.filter(({ selected }) => selected);
  return [
    ...winners.map(({ rule, to }) => {
      const targets = byOutput.get(to) ?? [];
      const name = element('button', 'dispatch-link', labelOfRule(state, rule)).attr('type', 'button');
      const ends = targets.length ? targets.map(targetChip) : [element('span', 'dispatch-output-name', to)];
      return headline(
        markIcon('selected'),
        name.on('click', () => void list.reveal(rule)),
        icon('long-arrow-right'),
        ...ends,
      );
    }),
    element('pre', 'dispatch-code', excerpt(payloadText(view.payload), LONGEST_PAYLOAD)),
  ];
}

/** Once Test has been pressed, the result follows every edit, so it never describes rules that are gone. */
export function showTestRun(state: PanelState, box: TestMessageBox, targets: Watched<Targets>, list: RuleList): void {
  const result = $('#dispatch-test-result').append(element('div', 'dispatch-muted', text('test.idle')));
  let started = false;
  let tested: { message: TestMessage; view: LookupView } | undefined;

  const save = button('bookmark-o', text('test.save'), () => {
    if (!tested) return;
    const { message, view } = tested;
    const tests = state.tests.get();
    const name =
      view.rule === null ? text('saved.unnamed', { number: tests.length + 1 }) : labelOfRule(state, view.rule);
    state.tests.set([...tests, { name, ...message, to: view.to }]);
    save
      .prop('disabled', true)
      .find('span')
      .text(` ${text('test.saved')}`);
  }).prop('hidden', true);

  const show = (lines: JQuery[]): void => {
    result.empty().removeClass('dispatch-stale').append(lines);
    save.prop({ hidden: !tested || Boolean(tested.view.error), disabled: false });
    save.find('span').text(` ${text(box.isReal ? 'test.saveReal' : 'test.save')}`);
    state.verdicts.set(new Map(tested?.view.verdicts.map((verdict) => [verdict.rule, verdict])));
  };
  const test = latest(
    async () => {
      const message = box.read();
      return { message, view: await requestLookup(state.node, state.rules.get(), state.options.get(), message) };
    },
    (answer) => {
      tested = answer;
      const field = eachOf(state.options.get());
      const scope = field ? [element('div', 'dispatch-muted', text('test.firstRecord', { field }))] : [];
      show([...scope, ...outcome(state, answer.view, targets.get(), list)]);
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
