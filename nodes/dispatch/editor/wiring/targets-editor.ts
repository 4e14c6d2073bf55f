// The "Target routes" line of a rule's details.
import type { Rule } from '../../../../lib/model/config/rules';
import { canvasLabelOf, isActive, nodesOfType } from '../../../editor/canvas/wiring';
import { button, element, iconButton, inputText, option, textInput } from '../../../editor/controls/controls';
import { RED, type CanvasNode } from '../../../editor/red';
import { text } from '../node';
import type { PanelState, WantedTarget } from '../state';
import { targetChip, type Target } from './targets';
import { wantTarget } from './wire-targets';

/** Link nodes cannot lead into or out of a subflow. */
export const isWithinReach = (dispatch: CanvasNode, route: CanvasNode): boolean =>
  route.z === dispatch.z || Boolean(RED.nodes.workspace(route.z) && RED.nodes.workspace(dispatch.z));

function routeGroups(dispatch: CanvasNode, targets: Target[]): JQuery[] {
  const routes = nodesOfType('dispatch-route').filter(
    (route) =>
      isActive(route) && isWithinReach(dispatch, route) && !targets.some((target) => target.route === route.id),
  );
  return [...Map.groupBy(routes, ({ z }) => z)].map(([z, onTab]) => {
    const tab = RED.nodes.workspace(z);
    const label = tab?.label ?? RED.nodes.subflow(z)?.name ?? '';
    return element('optgroup')
      .attr('label', tab?.locked ? `${label} (${text('targets.locked')})` : label)
      .prop('disabled', Boolean(tab?.locked))
      .append(onTab.map((route) => option(route.id, canvasLabelOf(route))));
  });
}

export interface TargetsEditor {
  element: JQuery;
  show(targets: Target[]): void;
}

export function targetsEditor(state: PanelState, rule: Rule): TargetsEditor {
  const chips = element('div', 'dispatch-targets');
  const picker = element('select').attr('aria-label', text('targets.label'));
  let shown: Target[] = [];
  let drawn: string | undefined;

  const want = (wish: Pick<WantedTarget, 'route' | 'name'>): void => {
    const plan = state.plan.get();
    state.plan.set({ ...plan, wanted: [...plan.wanted, wantTarget(rule.id, wish)] });
  };
  const rename = (wish: WantedTarget | undefined, name: string): void => {
    const plan = state.plan.get();
    state.plan.set({ ...plan, wanted: plan.wanted.map((other) => (other === wish ? { ...other, name } : other)) });
  };
  const remove = (target: Target | undefined): void => {
    const { wanted, cut, imported } = state.plan.get();
    state.plan.set({
      imported,
      wanted: wanted.filter((wish) => wish !== target?.wanted),
      cut: target?.wire ? [...cut, target.wire] : cut,
    });
  };

  const isNew = (target: Target): boolean => target.kind === 'wanted' && !target.route;
  const chip = (target: Target, index: number): JQuery => {
    const result = targetChip(target);
    if (isNew(target)) {
      const name = textInput(text('targets.newName'), target.label);
      result.find('span').replaceWith(name.on('input', () => rename(shown[index]?.wanted, inputText(name).trim())));
    }
    if (!target.wire && !target.wanted) return result.attr('title', text('targets.shared'));
    return result.append(
      iconButton('times', text('targets.remove', { route: target.label }), () => remove(shown[index])),
    );
  };

  picker.on('change', () => {
    const route = RED.nodes.node(inputText(picker));
    if (route) want({ route: route.id, name: canvasLabelOf(route) });
  });
  const create = button('plus', text('targets.create'), () => {
    want({ name: rule.name || rule.to });
    chips.find('input').last().trigger('focus').trigger('select');
  });

  return {
    element: element('div').append(chips, element('div', 'dispatch-line').append(picker, create)),
    show(targets) {
      shown = targets;
      // Drawing again while a new route's name is being typed would take the cursor away.
      const typing = chips.find('input:focus').length > 0;
      const drawing = targets.map((target) => target.route ?? target.kind).join();
      if (drawing === drawn) {
        const names = targets.filter(isNew);
        if (!typing) chips.find('input').val((index) => names[index]?.label ?? '');
        return;
      }
      drawn = drawing;
      const groups = routeGroups(state.node, targets);
      chips.empty().append(targets.map(chip));
      picker
        .empty()
        .append(option('', text('targets.pick')), groups)
        .prop('disabled', !groups.length);
    },
  };
}
