// The list of saved tests. They run again whenever the rules change.
import { destinationsOf } from '../../../../lib/model/config/destinations';
import { outputsOf } from '../../../../lib/model/config/rules';
import { excerpt } from '../../../../lib/model/problems/problem';
import { flowsBehind } from '../../../editor/canvas/flows';
import { element, fillSelect, icon, iconButton, inputText, notice, textInput } from '../../../editor/controls/controls';
import { payloadText } from '../../../editor/samples';
import { configurationOf, savedWiring } from '../../../runtime/wiring/configuration';
import { latest } from '../latest';
import { text, type SavedTest } from '../node';
import { panelFlows } from '../panel-flows';
import { onAnyChange, type PanelState } from '../state';
import { runTests } from './lookup';

export interface SavedTestsHost {
  /** Makes it the test message. */
  load(test: SavedTest): void;
  setTitle(title: string, failing: boolean): void;
}

/** The test, expecting wherever that output leads in the panel. */
function expecting(state: PanelState, { targets: _former, ...test }: SavedTest, to: string | null): SavedTest {
  const nodes = configurationOf(flowsBehind(savedWiring(panelFlows(state)), state.node.id));
  const port = nodes.find(({ canvas }) => canvas.id === state.node.id)?.ports.find(({ output }) => output === to);
  const targets = destinationsOf(port, new Map(nodes.map((node) => [node.id, node])));
  return { ...test, to, ...(targets.length > 0 && { targets }) };
}

function showTest(row: JQuery, state: PanelState, index: number, host: SavedTestsHost): void {
  const tests = (): SavedTest[] => state.tests.get();
  const withTest = (act: (test: SavedTest) => void) => (): void =>
    tests()
      .slice(index, index + 1)
      .forEach(act);
  const name = textInput(text('saved.name'));
  const expected = element('select').attr('aria-label', text('saved.expected'));
  name.on(
    'input',
    withTest((test) => state.tests.set(tests().with(index, { ...test, name: inputText(name) }))),
  );
  expected.on(
    'change',
    withTest((test) => state.tests.set(tests().with(index, expecting(state, test, inputText(expected) || null)))),
  );
  row.addClass('dispatch-saved-test').append(
    element('div', 'dispatch-line').append(
      element('span', 'dispatch-mark').attr('role', 'img'),
      name,
      icon('long-arrow-right'),
      expected,
      iconButton(
        'flask',
        text('saved.load'),
        withTest((test) => host.load(test)),
      ),
      iconButton(
        'thumb-tack',
        text('saved.pin'),
        withTest((test) => state.tests.set(tests().with(index, expecting(state, test, test.to)))),
      ),
      iconButton('times', text('saved.remove'), () => state.tests.set(tests().toSpliced(index, 1))),
    ),
    element('div', 'dispatch-excerpt dispatch-code dispatch-muted'),
    element('div', 'dispatch-failure'),
  );
}

export function showSavedTests(state: PanelState, host: SavedTestsHost): void {
  const list = $('#dispatch-saved-tests');
  const emptiness = element('div', 'dispatch-empty', text('saved.none'));
  const rows = (): JQuery => list.find('.dispatch-saved-test');

  const showOutcomes = (failures: (string | null)[]): void => {
    const passed = failures.filter((failure) => failure === null).length;
    const tally = text('saved.tally', { passed, total: failures.length });
    host.setTitle(failures.length ? tally : text('tab.tests'), passed < failures.length);
    failures.forEach((failure, index) => {
      const row = rows().eq(index);
      const mark = failure
        ? icon('times-circle').addClass('dispatch-error')
        : icon('check-circle').addClass('dispatch-success');
      row
        .find('.dispatch-mark')
        .empty()
        .append(mark)
        .attr('aria-label', text(failure ? 'saved.fails' : 'saved.passes'));
      row
        .find('.dispatch-failure')
        .empty()
        .append(failure ? notice('error', failure) : []);
    });
  };
  const run = latest(
    () => runTests(() => panelFlows(state), state.node, state.tests.get()),
    showOutcomes,
    (cause) => showOutcomes(state.tests.get().map(() => cause)),
  );

  const refresh = (): void => {
    const tests = state.tests.get();
    const outputs = tests.length ? ['', ...outputsOf(state.rules.get())] : [];
    if (rows().length !== tests.length) {
      list.editableList('empty');
      tests.forEach((_test, index) => list.editableList('addItem', { index }));
    }
    tests.forEach(({ name, to, payload }, index) => {
      const row = rows().eq(index);
      row.find('input').not(':focus').val(name);
      row.find('.dispatch-excerpt').text(excerpt(payloadText(payload), 400));
      fillSelect(row.find('select'), outputs, (output) => output || text('saved.noMatch'), to ?? '');
    });
    emptiness.prop('hidden', tests.length > 0);
  };

  list.editableList<{ index: number }>({
    addButton: false,
    height: 'auto',
    scrollOnAdd: false,
    buttons: [{ label: text('saved.runAll'), icon: 'fa fa-play', click: () => run.now() }],
    addItem: (row, _position, { index }) => showTest(row, state, index, host),
  });
  list.after(emptiness);
  state.tests.onChange(refresh);
  // The outputs to choose from are brought up to date when they come into view, not on each key stroke in a rule.
  $('#dispatch-tab-tests').on('dispatch:shown', refresh);
  onAnyChange([state.rules, state.options, state.plan, state.tests], () => run.soon());
  refresh();
  run.now();
}
