// A small business for the views to show: orders come by webhook, customers by runs, and both go to an ERP.
const { once } = require('node:events');
const http = require('node:http');
const { json } = require('node:stream/consumers');
const { NodeRed } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');

const PASSWORD = 'correct horse';
const user = (username, permissions) => ({
  username,
  permissions,
  password: '$2b$04$Mvrp4Z2fNdBRN0nkJJQNJeB8kORGHRSiALqf0Sk9qkZszNkAp.kF.',
});
const adminAuth = {
  type: 'credentials',
  users: [
    user('admin', '*'),
    user('clerk', ['dispatch.history.read', 'dispatch.clarification.read', 'dispatch.clarification.write']),
    user('auditor', ['dispatch.history.read', 'dispatch.clarification.read', 'dispatch.execution.read']),
    user('stranger', ['status.read']),
  ],
};

const rule = (id, name, type) => ({ id, name, to: id, when: [[{ field: 'type', op: 'eq', value: type }]] });

function flowsFor(erpUrl) {
  const route = { type: 'dispatch-route', key: 'id', attempts: 2, retryDelay: 0.05, wires: [['book']] };
  const nodes = [
    { id: 'hook', type: 'http in', url: '/orders', method: 'post', skipBodyParsing: true, wires: [['inbox']] },
    {
      id: 'inbox',
      type: 'dispatch',
      name: 'Webshop',
      rules: [rule('orders', 'New orders', 'order'), rule('returns', 'Returned goods', 'return')],
      outputs: 2,
      wires: [['orders'], ['returns']],
    },
    { ...route, id: 'orders', name: 'Orders' },
    { ...route, id: 'returns', name: 'Returns' },
    {
      id: 'nightly',
      type: 'dispatch-trigger',
      schedule: '0 3 29 2 *',
      timezone: 'Europe/Berlin',
      changeFilter: 'changedAt',
      wires: [['crm']],
    },
    { id: 'crm', type: 'http request', method: 'GET', url: `${erpUrl}/customers`, ret: 'obj', wires: [['pick']] },
    {
      id: 'pick',
      type: 'function',
      func: 'msg.payload = msg.payload.filter(({ id }) => msg.run.type !== "keys" || msg.run.keys.includes(id)); return msg;',
      outputs: 1,
      wires: [['customers']],
    },
    { ...route, id: 'customers', name: 'Customers' },
    {
      id: 'book',
      type: 'function',
      name: 'Map for the ERP',
      func: 'if (msg.payload.crash) throw new Error(msg.payload.crash); return msg;',
      outputs: 1,
      wires: [['erp']],
    },
    {
      id: 'erp',
      type: 'http request',
      name: 'ERP',
      method: 'POST',
      url: `${erpUrl}/book`,
      ret: 'txt',
      wires: [['end']],
    },
    { id: 'end', type: 'dispatch-result' },
  ];
  const placed = nodes.map((node, index) => ({ z: 'tab', x: 140 + 200 * (index % 3), y: 60 + 50 * index, ...node }));
  return [{ id: 'other', type: 'tab', label: 'Other' }, { id: 'tab', type: 'tab', label: 'Shop' }, ...placed];
}

/** One Dashboard page for each entry, with a widget for each of its views. */
function dashboard(
  pages,
  colors = { surface: '#ffffff', primary: '#0094ce', bgPage: '#eeeeee', groupBg: '#ffffff', groupOutline: '#cccccc' },
) {
  const sizes = { pagePadding: '12px', groupGap: '12px', groupBorderRadius: '4px', widgetGap: '12px' };
  return [
    { id: 'base', type: 'ui-base', name: 'Shop', path: '/dashboard' },
    { id: 'theme', type: 'ui-theme', name: 'Theme', colors, sizes },
    ...Object.entries(pages).flatMap(([page, views]) => [
      { id: `page-${page}`, type: 'ui-page', name: page, ui: 'base', path: `/${page}`, layout: 'grid', theme: 'theme' },
      {
        id: `group-${page}`,
        type: 'ui-group',
        name: page,
        page: `page-${page}`,
        width: 12,
        height: 1,
        showTitle: false,
      },
      ...views.map((view, order) => ({
        id: `${page}-${order}`,
        type: 'ui-dispatch',
        z: 'other',
        x: 200,
        y: 60 + 40 * order,
        group: `group-${page}`,
        view,
        order: order + 1,
        width: 0,
        height: 0,
      })),
    ]),
  ];
}

class Shop {
  /** What the ERP has booked. */
  booked = [];
  customers = [];
  /** Why the ERP refuses a record, if it does: a text for 422, or a status. It may also be a promise of that. */
  refusal = (record) => record.problem;

  /** Takes the options of `NodeRed.start`. Its `flows` are added to the shop's. */
  static async open({ flows = [], ...options } = {}) {
    const shop = new Shop();
    shop.erp = http.createServer((request, response) => void shop.answer(request, response)).listen(0, '127.0.0.1');
    await once(shop.erp, 'listening');
    shop.flows = [...flowsFor(`http://127.0.0.1:${shop.erp.address().port}`), ...flows];
    const packages = flows.some(({ type }) => type === 'ui-base') ? ['@flowfuse/node-red-dashboard'] : [];
    shop.red = await NodeRed.start({ packages, ...options, flows: shop.flows });
    if (options.settings?.adminAuth) await shop.red.signIn('admin', PASSWORD);
    return shop;
  }

  async answer(request, response) {
    if (request.method === 'GET') return response.end(JSON.stringify(this.customers));
    const record = await json(request);
    const refusal = await this.refusal(record);
    if (!refusal) this.booked.push(record);
    response.statusCode = typeof refusal === 'number' ? refusal : refusal ? 422 : 201;
    response.end(String(refusal ?? ''));
  }

  async order(id, fields = {}) {
    const { status, body } = await this.red.post('/orders', { type: 'order', id, ...fields });
    if (status !== 202) throw new Error(`The order was answered with ${status}: ${JSON.stringify(body)}`);
  }

  /** Sends an order that the ERP refuses, and returns its case. */
  async stuckOrder(id, fields = {}) {
    await this.order(id, { problem: `Customer 9${id.length} is unknown`, ...fields });
    return this.caseOf(id, 'open');
  }

  caseOf(key, status) {
    const find = async () => (await this.red.get(`cases?key=${encodeURIComponent(key)}&status=${status}`)).items[0];
    return until(find, `a case of ${key} that is ${status}`);
  }

  async close() {
    await this.red.stop();
    this.erp.closeAllConnections();
    this.erp.close();
  }
}

module.exports = { PASSWORD, Shop, adminAuth, dashboard };
