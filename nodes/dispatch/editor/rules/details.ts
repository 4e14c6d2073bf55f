// What the gear of a rule opens.
import { outputsOf, type Rule } from '../../../../lib/model/config/rules';
import { conditionsEditor } from '../../../editor/controls/conditions-editor';
import { element, inputText, option, textInput } from '../../../editor/controls/controls';
import type { FieldChoice } from '../../../editor/samples';
import { text } from '../node';
import type { PanelState } from '../state';
import type { Target } from '../wiring/targets';
import { targetsEditor, type TargetsEditor } from '../wiring/targets-editor';
import { freeOutput, moveRule, replaceRule } from './edits';
import type { RuleProblem } from './problems';
import { transformsEditor } from './transforms-editor';

const line = (key: string, ...content: JQuery[]): JQuery =>
  element('div', 'dispatch-detail').append(
    element('span', 'dispatch-detail-label', text(key)),
    element('div', 'dispatch-line').append(content),
  );

export class RuleDetails {
  readonly element = element('div', 'dispatch-details');
  /** The rule as these details last saw or made it. Any other has been set from outside. */
  rule: Rule;
  readonly #state: PanelState;
  readonly #edited: Rule;
  readonly #position = textInput(text('details.position')).addClass('dispatch-position');
  readonly #targets: TargetsEditor;
  readonly #targetsLine: JQuery;

  constructor(state: PanelState, rule: Rule) {
    this.#state = state;
    this.rule = rule;
    this.#edited = structuredClone(rule);
    this.#targets = targetsEditor(state, this.#edited);
    this.#targetsLine = line('targets.label', this.#targets.element);
    const fields = (): FieldChoice[] => state.fields;
    const { name, output } = this.#names();
    this.#position.on('change', () => this.#move());
    this.element.append(
      line('details.name', name, element('span', 'dispatch-muted', text('details.position')), this.#position),
      line(
        'details.conditions',
        conditionsEditor(this.#edited, fields, () => this.#commit()),
      ),
      line('details.output', output, element('span', 'dispatch-muted', text('details.outputHint'))),
      this.#targetsLine,
      line(
        'details.transforms',
        transformsEditor(this.#edited, fields, () => this.#commit()),
      ),
    );
  }

  show(index: number, targets: Target[] | undefined, problems: RuleProblem[]): void {
    if (!this.#position.is(':focus')) this.#position.val(index + 1);
    this.#targetsLine.prop('hidden', !targets);
    this.#targets.show(targets ?? []);
    this.element.find('[data-place]').removeClass('dispatch-has-problem');
    for (const { group, condition, transform } of problems.filter(({ level }) => level === 'error')) {
      this.element.find(`[data-place="${transform ?? `${group}-${condition}`}"]`).addClass('dispatch-has-problem');
    }
  }

  #commit(): void {
    this.rule = structuredClone(this.#edited);
    replaceRule(this.#state, this.rule);
  }

  #move(): void {
    const position = Number.parseInt(inputText(this.#position), 10);
    if (Number.isNaN(position)) return;
    moveRule(this.#state, this.rule.id, position - 1);
    this.element[0]?.parentElement?.scrollIntoView({ block: 'nearest' });
  }

  /** A new rule's output is named after the rule, until the designer names it. */
  #names(): { name: JQuery; output: JQuery } {
    const state = this.#state;
    const edited = this.#edited;
    const name = textInput(text('details.name'), edited.name).attr('placeholder', text('form.optional'));
    const output = textInput(text('details.output'), edited.to).attr('list', `dispatch-outputs-${edited.id}`);
    const outputs = element('datalist').attr('id', `dispatch-outputs-${edited.id}`).appendTo(this.element);
    const isShared = (): boolean => state.rules.get().some(({ id, to }) => id !== edited.id && to === edited.to);
    let follows =
      !state.initialRules.some(({ id }) => id === edited.id) &&
      edited.to === freeOutput(state, edited.name ?? '', edited.id);

    name.on('input', () => {
      edited.name = inputText(name).trim();
      if (follows && !isShared()) output.val((edited.to = freeOutput(state, edited.name, edited.id)));
      this.#commit();
    });
    output.on('focus', () => void outputs.empty().append(outputsOf(state.rules.get()).map((to) => option(to, to))));
    // Not on each key: half a name may be that of another output.
    output.on('change', () => {
      follows = false;
      output.val((edited.to = inputText(output).trim() || edited.to));
      this.#commit();
    });
    return { name, output: output.addClass('dispatch-output') };
  }
}
