import { SETTINGS } from '../../lib/model/config/node-settings';
import { typesWith } from '../../lib/model/config/node-types';
import { nodesOfType } from '../editor/canvas/wiring';
import { element } from '../editor/controls/controls';
import { registerNode } from '../editor/properties';
import { RED, type CanvasNode } from '../editor/red';
import { textsOf } from '../editor/texts';

interface ClarificationNode extends CanvasNode {
  routes?: string[];
}

interface Choice {
  id: string;
  label: string;
  place: string;
}

const text = textsOf('dispatch-clarification');
const ticked = (): string[] =>
  $<HTMLInputElement>('#dispatch-covered input:checked')
    .toArray()
    .map(({ value }) => value);

/** A deleted route stays on offer while it is chosen: it may still have cases, and dropping it could mean "all". */
function choicesFor(chosen: string[]): Choice[] {
  const nodes = nodesOfType(...typesWith('kind'));
  const present = nodes.flatMap((node) => {
    const tab = RED.nodes.workspace(node.z);
    const label = RED.utils.getNodeLabel(node, node.id);
    return tab && node.mode !== 'lookup' ? { id: node.id, label, place: tab.label } : [];
  });
  const deleted = chosen.filter((id) => !present.some((choice) => choice.id === id));
  return [...present, ...deleted.map((id) => ({ id, label: id, place: text('routes.deleted') }))];
}

registerNode<ClarificationNode>('dispatch-clarification', {
  outputs: 2,
  defaults: {
    name: { value: '' },
    routes: { value: SETTINGS['dispatch-clarification'].routes, type: '*[]' },
  },
  outputLabels: (port) => text(port === 0 ? 'label.events' : 'label.answers'),
  oneditprepare() {
    const chosen = [this.routes ?? []].flat();
    const rows = choicesFor(chosen).map(({ id, label, place }) =>
      element('label', 'dispatch-check').append(
        element('input').attr({ type: 'checkbox', value: id }).prop('checked', chosen.includes(id)),
        element('span', '', label),
        element('span', 'dispatch-muted', place),
      ),
    );
    const explain = (): void =>
      void $('#dispatch-covered-hint').text(text(ticked().length ? 'routes.some' : 'routes.all'));
    $('#dispatch-covered').append(rows).on('change', explain);
    explain();
  },
  oneditsave() {
    this.routes = ticked();
  },
});
