const { equals, onTab, tab } = require('../../../support/browser/editor');

const [orders, complaints] = [equals('orders', 'type', 'order'), equals('complaints', 'type', 'complaint')];
const route = (id, end) => ({ id, type: 'dispatch-route', wires: [[end]] });

/** Orders go to ERP, and complaints through link nodes to Desk on another tab. `changes` are by node id; null deletes. */
function shop(changes = {}, ...more) {
  const flows = [
    tab('tab'),
    tab('service'),
    ...onTab('tab', [
      { id: 'hook', type: 'http in', url: '/in', method: 'post', wires: [['d']] },
      { id: 'd', type: 'dispatch', rules: [orders, complaints], wires: [['ERP'], ['out']] },
      route('ERP', 'end'),
      { id: 'end', type: 'dispatch-result' },
      { id: 'out', type: 'link out', mode: 'link', links: ['in'] },
      ...more,
    ]),
    ...onTab('service', [
      { id: 'in', type: 'link in', links: ['out'], wires: [['Desk']] },
      route('Desk', 'done'),
      { id: 'done', type: 'dispatch-result' },
      route('Legal', 'done'),
    ]),
  ];
  const exists = (id) => changes[id] !== null;
  return flows
    .filter(({ id }) => exists(id))
    .map((node) => ({ ...node, ...changes[node.id] }))
    .map((node) => (node.wires ? { ...node, wires: node.wires.map((ends) => ends.filter(exists)) } : node));
}

const select = (editor, z, ...ids) =>
  editor.page.evaluate(
    ([workspace, wanted]) => {
      RED.workspaces.show(workspace);
      RED.view.select({ nodes: wanted.map((id) => RED.nodes.node(id)) });
    },
    [z, ids],
  );

module.exports = { complaints, orders, route, select, shop };
