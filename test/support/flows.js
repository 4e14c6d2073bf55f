// Short ways to write flows. `to` is the id or ids on a node's first port; `wires` gives several ports.
const { generateId } = require('@node-red/util').util;

function node(id, type, { to = [], ...properties } = {}) {
  return { id, type, z: 'tab', x: 100, y: 100, wires: [[to].flat()], ...properties };
}

/** The nodes on one tab, with any further tabs and subflows among them. */
const tab = (...nodes) => [{ id: 'tab', type: 'tab', label: 'Test' }, ...nodes.flat()];

const httpIn = (url, to, properties) =>
  node(`in${generateId()}`, 'http in', { url, method: 'post', to, ...properties });
const rawIn = (url, to) => httpIn(url, to, { skipBodyParsing: true });
const route = (id, to, properties) => node(id, 'dispatch-route', { name: id, retryDelay: '0.02', to, ...properties });
const result = (id, properties) => node(id, 'dispatch-result', { wires: [], ...properties });
const dispatch = (id, rules, wires, properties) => node(id, 'dispatch', { name: id, rules, wires, ...properties });
const fn = (id, func, to, properties) => node(id, 'function', { name: id, func, outputs: 1, to, ...properties });
const call = (id, url, to, properties) =>
  node(id, 'http request', { name: id, method: 'POST', ret: 'txt', url, to, ...properties });
const rule = (to, field, value) => ({ id: to, name: to, to, when: field ? [[{ field, op: 'eq', value }]] : [] });

module.exports = { call, dispatch, fn, httpIn, node, rawIn, result, route, rule, tab };
