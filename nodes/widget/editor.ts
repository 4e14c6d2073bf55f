import { WIDGET_VIEWS } from '../../lib/model/config/node-settings';
import { registerNode } from '../editor/properties';
import type { CanvasNode } from '../editor/red';
import { textsOf } from '../editor/texts';

interface WidgetNode extends CanvasNode {
  view?: string;
}

/** Dashboard adds this control to jQuery. */
interface Sized {
  elementSizer?(fields: { width: string; height: string; group: string }): void;
}

const text = textsOf('ui-dispatch');

registerNode<WidgetNode>('ui-dispatch', {
  color: '#a0e6ec',
  inputs: 0,
  outputs: 0,
  defaults: {
    name: { value: '' },
    view: { value: WIDGET_VIEWS[0] },
    group: { value: '', type: 'ui-group', required: true },
    order: { value: 0 },
    width: { value: 0 },
    height: { value: 0 },
  },
  label() {
    return this.name || text(`view.${this.view || WIDGET_VIEWS[0]}`);
  },
  oneditprepare() {
    const size = $('#node-input-size') as Sized;
    const hasDashboard = size.elementSizer !== undefined;
    size.elementSizer?.({ width: '#node-input-width', height: '#node-input-height', group: '#node-input-group' });
    $('#node-input-view').val(this.view || WIDGET_VIEWS[0]);
    $('#dispatch-widget-placement').toggle(hasDashboard);
    $('#dispatch-widget-tip').text(text(hasDashboard ? 'tip.signIn' : 'tip.noDashboard'));
  },
});
