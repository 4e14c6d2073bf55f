// The Dashboard 2 widget. It only takes a place on a page: the browser then calls the guarded HTTP API, because
// Dashboard's socket tells every browser everything.
import type { Node, NodeAPI, NodeDef } from 'node-red';
import { isOneOf, WIDGET_VIEWS } from '../../lib/model/config/node-settings';

interface WidgetConfig extends NodeDef {
  group?: string;
  view?: string;
}

interface DashboardGroup extends Node {
  register(widget: Node, config: WidgetConfig, events: object): void;
  getBase(): { uiShared: { contribs: Record<string, object> } };
}

const TYPE = 'ui-dispatch';

// Dashboard finds widgets by their package's name, which ours does not fit, so the widget enters itself.
// The script's address is taken from `resources/<package>/`, and leads on to where the console serves it.
const SCRIPT = {
  package: 'node-red-contrib-dispatch',
  name: TYPE,
  src: '../../dispatch/widget.js',
  component: 'DispatchWidget',
};

export default function registerWidget(RED: NodeAPI): void {
  function Widget(this: Node, config: WidgetConfig): void {
    RED.nodes.createNode(this, config);
    const view = config.view || WIDGET_VIEWS[0];
    const group = RED.nodes.getNode(config.group ?? '') as DashboardGroup | null;
    if (group?.type !== 'ui-group' || !isOneOf(WIDGET_VIEWS, view)) {
      const problem = isOneOf(WIDGET_VIEWS, view) ? 'noGroup' : 'unknownView';
      this.status({ fill: 'red', shape: 'ring', text: RED._(`status.${problem}`) });
      this.error(RED._(`error.${problem}`, { view }));
      return;
    }
    group.getBase().uiShared.contribs[TYPE] = SCRIPT;
    group.register(this, { ...config, view }, {});
  }

  RED.nodes.registerType(TYPE, Widget);
}
