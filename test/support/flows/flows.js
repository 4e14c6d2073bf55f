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
const step = (id, to, properties) => node(id, 'dispatch-step', { name: id, to, ...properties });
const signal = (id, to, properties) => node(id, 'dispatch-signal', { signal: id, to, ...properties });
const dispatch = (id, rules, wires, properties) => node(id, 'dispatch', { name: id, rules, wires, ...properties });
const fn = (id, func, to, properties) => node(id, 'function', { name: id, func, outputs: 1, to, ...properties });
const call = (id, url, to, properties) =>
  node(id, 'http request', { name: id, method: 'POST', ret: 'txt', url, to, ...properties });
const rule = (to, field, value) => ({ id: to, name: to, to, when: field ? [[{ field, op: 'eq', value }]] : [] });

const split = (id, to) => node(id, 'split', { arraySplt: 1, arraySpltType: 'len', splt: '\\n', spltType: 'str', to });
const join = (id, to, properties) => node(id, 'join', { name: id, mode: 'auto', to, ...properties });
/** A Join that makes a list of `count` messages, whatever their parts. */
const gather = (id, count, to, properties) =>
  join(id, to, { mode: 'custom', build: 'array', count: String(count), useparts: false, ...properties });
const fork = (id, ...to) => node(id, 'junction', { to });
const delay = (id, milliseconds, to) =>
  node(id, 'delay', { name: id, pauseType: 'delay', timeout: milliseconds, timeoutUnits: 'milliseconds', to });
/** A Switch. `cases` lists `[value, to]`, where the value `else` takes the rest. */
const branch = (id, property, cases, properties) =>
  node(id, 'switch', {
    name: id,
    property,
    checkall: 'false',
    rules: cases.map(([v]) =>
      v === 'else' ? { t: v } : { t: 'eq', v: String(v), vt: typeof v === 'number' ? 'num' : 'str' },
    ),
    wires: cases.map(([, to]) => [to].flat()),
    ...properties,
  });

module.exports = {
  branch,
  call,
  delay,
  dispatch,
  fn,
  fork,
  gather,
  httpIn,
  join,
  node,
  rawIn,
  result,
  route,
  rule,
  signal,
  split,
  step,
  tab,
};
