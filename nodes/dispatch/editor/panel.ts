// Puts the dispatch node's dialog together, and writes it to the node.
import { notice } from '../../editor/controls/controls';
import { RED, type HistoryEvent, type Tabs } from '../../editor/red';
import { isFromEnvironment } from '../../editor/validation/validators';
import { latest } from './latest';
import { testsOf, text, type DispatchNode } from './node';
import { showOptions } from './options';
import './panel.css';
import { routingOf } from './ports';
import { showRuleList } from './rules/list';
import { checkRules } from './rules/problems';
import { showReplay } from './testing/replay-tab';
import { rewire } from './wiring/rewire';
import './rules/rules.css';
import { saveEditsOf } from './drafts/saved-draft';
import { showSheet } from './sheets/tab';
import { onAnyChange, PanelState, type Watched } from './state';
import { showSavedTests } from './testing/saved-tests';
import { TestMessageBox } from './testing/test-message';
import { showTestRun } from './testing/test-run';
import { rulesOrName, variesByInstance } from './testing/trial';
import { watchTargets, type Targets } from './wiring/targets';
import { wireTargets } from './wiring/wire-targets';

const TABS = ['rules', 'tests', 'replay', 'sheet', 'options'];

export interface Panel {
  state: PanelState;
  resize(height: number): void;
  /** Writes the panel to the node. Returns what it changed on the canvas, for the same undo step. */
  save(): HistoryEvent[];
}

function showTabs(): Tabs {
  const tabs = RED.tabs.create({
    element: $('#dispatch-tabs'),
    onchange({ id }) {
      for (const tab of TABS) $(`#dispatch-tab-${tab}`).prop('hidden', `dispatch-${tab}-tab` !== id);
      $('.dispatch-tab:not([hidden])').trigger('dispatch:shown');
    },
  });
  for (const tab of TABS) tabs.addTab({ id: `dispatch-${tab}-tab`, label: text(`tab.${tab}`) });
  return tabs;
}

/** Has the server check the rules as they are typed, and says at the top what concerns the node as a whole. */
function showWarnings(state: PanelState, targets: Watched<Targets>): void {
  const banner = $('#dispatch-wiring');
  let unchecked = '';
  let unset: string[] = [];
  const refresh = (): void => {
    const { lost } = targets.get();
    const tested = state.tests.get().length > 0 || state.verdicts.get().size > 0;
    const warnings = [
      unchecked,
      unset.length ? text('rules.unset', { names: unset.join(', ') }) : '',
      tested && variesByInstance(state.node, state.rules.get()) ? text('rules.instances') : '',
      lost.length ? text('options.losesWires', { outputs: lost.join(', ') }) : '',
    ];
    banner.empty().append(warnings.filter(Boolean).map((warning) => notice('warning', warning)));
  };
  const check = latest(
    () => checkRules(state.node, rulesOrName(state.node, state.rules.get()), state.options.get()),
    (answer) => {
      unchecked = '';
      unset = answer.unset;
      state.findings.set(answer.findings);
    },
    (cause) => {
      unchecked = text('rules.unchecked', { cause });
      state.findings.set([]);
    },
  );
  onAnyChange([targets, state.findings, state.verdicts], refresh);
  onAnyChange([state.rules, state.options], () => check.soon());
  check.now();
}

export function openPanel(node: DispatchNode): Panel {
  const state = new PanelState(node);
  const form = $('.dispatch-panel');
  const tabs = showTabs();
  const targets = watchTargets(state);
  const intake = showOptions(state);
  const message = new TestMessageBox(state);
  showTestRun(state, message, targets, showRuleList(state, targets));
  showWarnings(state, targets);
  showReplay(state);
  showSheet(state);
  saveEditsOf(state);
  showSavedTests(state, {
    setTitle(title, failing) {
      tabs.renameTab('dispatch-tests-tab', title);
      form.toggleClass('dispatch-tests-fail', failing);
    },
    load(test) {
      message.use(test);
      tabs.activateTab('dispatch-rules-tab');
      $('.dispatch-run').trigger('click');
    },
  });

  return {
    state,
    resize(height) {
      form.height(height);
      tabs.resize();
    },
    save() {
      // Done by keyboard leaves the cursor in an input whose change has not been reported yet.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      const before = routingOf(node);
      const after = state.routing;
      const { wanted, cut } = state.plan.get();

      Object.assign(node, intake.read(), message.toSave());
      if (JSON.stringify(state.tests.get()) !== JSON.stringify(testsOf(node))) node.tests = state.tests.get();
      if (isFromEnvironment(node.rules) && !after.rules.length) return [];
      node.rules = after.rules;
      return [...rewire(node, before, after, cut), ...wireTargets(node, after, wanted)];
    },
  };
}
