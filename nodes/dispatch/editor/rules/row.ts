// One rule in the list: a sentence with its targets, its verdict and its problems.
import type { Rule } from '../../../../lib/model/config/rules';
import { element, icon, iconButton, notice } from '../../../editor/controls/controls';
import { ruleLabel, text } from '../node';
import type { PanelState, TestedRule } from '../state';
import { targetChip, type Target } from '../wiring/targets';
import { RuleDetails } from './details';
import { removeRule } from './edits';
import type { RuleProblem } from './problems';
import { comparisons, markIcon, markOf, ruleInWords } from './sentence';

export interface RowView {
  rule: Rule;
  index: number;
  /** Undefined in lookup mode, where outputs have no ports. */
  targets: Target[] | undefined;
  problems: RuleProblem[];
  verdict: TestedRule | undefined;
}

function destination({ rule, targets = [] }: RowView): JQuery {
  const repeats = targets.length ? targets.some(({ label }) => label === rule.to) || rule.to === rule.name : false;
  return element('span', 'dispatch-destination').append(
    rule.transforms?.length ? icon('magic').attr('title', text('rules.transformed')) : [],
    icon('long-arrow-right'),
    repeats ? [] : element('span', 'dispatch-output-name', rule.to),
    targets.map(targetChip),
  );
}

export class RuleRow {
  readonly #state: PanelState;
  readonly #number = element('span', 'dispatch-number');
  readonly #summary = element('div', 'dispatch-summary');
  readonly #mark = element('button', 'dispatch-mark').attr('type', 'button');
  readonly #compared = element('div', 'dispatch-compared').prop('hidden', true);
  readonly #gear = iconButton('cog', text('rules.details'), () => this.toggleDetails());
  #details: RuleDetails | undefined;
  #view: RowView | undefined;
  #drawn = '';

  constructor(
    state: PanelState,
    readonly content: JQuery,
  ) {
    this.#state = state;
    const handle = element('span', 'dispatch-handle')
      .attr('title', text('rules.drag'))
      .append(icon('bars'), this.#number);
    const remove = iconButton('times', text('rules.remove'), () => this.#view && removeRule(state, this.#view.rule));
    this.#summary.on('dblclick', () => this.toggleDetails());
    this.#mark.on('click', () => {
      this.#compared.prop('hidden', !this.#compared.prop('hidden'));
      this.#compare();
    });
    content
      .addClass('dispatch-rule')
      .append(
        element('div', 'dispatch-rule-head').append(handle, this.#summary, this.#mark, this.#gear, remove),
        this.#compared,
      );
  }

  get isOpen(): boolean {
    return Boolean(this.#details);
  }

  /** Draws only what has changed, so that a key stroke costs little among a thousand rules. */
  show(view: RowView): void {
    const before = this.#view;
    const { rule, index, targets, problems, verdict } = view;
    this.#view = view;
    if (index !== before?.index) this.#number.text(index + 1);
    if (!before || verdict !== before.verdict) this.#showVerdict(verdict);

    const drawing = JSON.stringify([
      rule.name || index,
      targets?.map(({ label, kind }) => [label, kind]),
      problems.map(({ message }) => message),
    ]);
    if (rule !== before?.rule || drawing !== this.#drawn) {
      this.#drawn = drawing;
      this.#summary.empty().append(
        element('div', 'dispatch-title').append(element('strong', '', ruleLabel(rule, index)), destination(view)),
        ruleInWords(rule),
        problems.map(({ level, message }) => notice(level, message)),
      );
    }
    if (this.#details && this.#details.rule !== rule) this.toggleDetails();
    this.#details?.show(index, targets, problems);
  }

  toggleDetails(): void {
    const view = this.#view;
    this.#details?.element.remove();
    this.#details = this.#details || !view ? undefined : new RuleDetails(this.#state, view.rule);
    this.#gear.attr('aria-expanded', String(this.isOpen));
    this.content.toggleClass('dispatch-open', this.isOpen);
    if (!this.#details || !view) return;
    this.content.append(this.#details.element);
    this.#details.show(view.index, view.targets, view.problems);
    this.content[0]?.scrollIntoView({ block: 'nearest' });
  }

  #showVerdict(verdict: TestedRule | undefined): void {
    this.#mark.empty().prop('hidden', !verdict);
    if (verdict) {
      const words = text(
        `test.${verdict.becomesCase && markOf(verdict) === 'selected' ? 'selectedForCase' : markOf(verdict)}`,
      );
      this.#mark
        .attr({ 'aria-label': words, title: `${words}. ${text('test.compare')}` })
        .append(markIcon(markOf(verdict)));
    }
    this.#compare();
  }

  #compare(): void {
    const verdict = this.#view?.verdict;
    this.#compared.empty();
    if (verdict && !this.#compared.prop('hidden')) this.#compared.append(comparisons(verdict));
  }
}
