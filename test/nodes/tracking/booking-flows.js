// Random flows that book an order in stages, and a model of the target that they book at.
const fc = require('fast-check');
const {
  call,
  delay,
  fn,
  gather,
  httpIn,
  join,
  node,
  result,
  route,
  split,
  step,
} = require('../../support/flows/flows');

const LINES = [1, 2, 3];
const headers = [{ keyType: 'other', keyValue: 'key', valueType: 'msg', valueValue: 'dispatch.idempotencyKey' }];

/** How a stage writes: what lies between its call and the next stage. */
const write = fc.record({
  shape: fc.constantFrom('plain', 'upsert', 'upsert-by-function', 'loop', 'loop-by-function', 'alert', 'logged'),
  rule: fc.constantFrom('gte', 'btwn', 'regex', 'else', 'neq'),
  before: fc.constantFrom('nothing', 'nothing', 'timer', 'delay'),
});
const stage = fc.record({
  write,
  /** What it books: the order, or each of its lines. */
  of: fc.constantFrom('order', 'order', 'split', 'timers'),
  step: fc.boolean(),
});
const flows = fc
  .record({
    stages: fc.array(stage, { minLength: 1, maxLength: 3 }),
    batch: fc.constantFrom(undefined, 'order', 'key'),
  })
  // Messages from timers cannot be joined again.
  .map(({ stages, batch }) => ({
    batch,
    stages: stages.map((each, index) =>
      each.of === 'timers' && (batch || index < stages.length - 1) ? { ...each, of: 'split' } : each,
    ),
  }));

/** What the target does with each request for one order, in turn. After these it takes all. */
const script = fc.array(fc.constantFrom('ok', 'ok', 'ok', 'ok', 404, 404, 500, 503, 'reset', 422, 'says-no'), {
  maxLength: 8,
});

/** What the target must have of an order. */
const itemsOf = ({ stages, batch }) => [
  ...stages.flatMap(({ of }, index) => (of === 'order' ? [`${index}`] : LINES.map((line) => `${index}.${line}`))),
  ...(batch ? ['batch'] : []),
];

function build(name, { stages, batch }, erp, chat) {
  const nodes = [{ id: name, type: 'tab' }];
  let count = 0;
  const id = () => `${name}n${++count}`;
  const add = (made) => nodes.push({ ...made, z: name }) && made.id;
  const end = add(result(id()));
  const twoWays = (code, first, second) => add(fn(id(), code, [], { outputs: 2, wires: [[first], [second]] }));
  const choose = (rules, ...to) =>
    add(
      node(id(), 'switch', {
        property: 'statusCode',
        checkall: 'false',
        rules: rules.map((rule) => ({ vt: 'num', ...rule })),
        wires: to.map((each) => [each]),
      }),
    );
  const restore = (to) => add(fn(id(), 'msg.payload = msg.item; return msg', to));
  const alert = () => add(call(id(), chat, end));

  /** A Switch that sends failures one way, and successes the other. */
  const onFailure = (rule, failed, fine) =>
    ({
      gte: () => choose([{ t: 'gte', v: 400 }, { t: 'else' }], failed, fine),
      btwn: () => choose([{ t: 'btwn', v: 400, v2: 599, v2t: 'num' }, { t: 'else' }], failed, fine),
      regex: () => choose([{ t: 'regex', v: '^[45E]', vt: 'str' }, { t: 'else' }], failed, fine),
      else: () => choose([{ t: 'eq', v: 200 }, { t: 'else' }], fine, failed),
      neq: () => choose([{ t: 'neq', v: 200 }, { t: 'else' }], failed, fine),
    })[rule]();

  function buildWrite({ shape, rule, before }, to) {
    const own = id();
    const create = () => restore(add(call(id(), `${erp}/create`, to, { headers })));
    const again = () =>
      twoWays('return (msg.tries = (msg.tries ?? 0) + 1) < 3 ? [msg] : [null, msg]', restore(own), alert());
    const next = {
      plain: () => to,
      upsert: () => choose([{ t: 'eq', v: 404 }, { t: 'else' }], create(), to),
      'upsert-by-function': () => twoWays('return msg.statusCode === 404 ? [msg] : [null, msg]', create(), to),
      loop: () => onFailure(rule, again(), to),
      'loop-by-function': () => twoWays('return msg.statusCode === 200 ? [msg] : [null, msg]', to, again()),
      alert: () => onFailure(rule, alert(), to),
      logged: () => add(fn(id(), 'node.trace(msg.statusCode); return msg', to)),
    }[shape]();
    add(call(own, `${erp}/update`, next, { headers }));
    const first = add(fn(id(), 'msg.item = msg.payload; msg.tries = 0; return msg', own));
    if (before === 'timer') return add(fn(id(), 'setTimeout(() => node.send(msg), 5)', first));
    return before === 'delay' ? add(delay(id(), 5, first)) : first;
  }

  const item = (what) => `({ flow: "${name}", order: msg.dispatch.key, item: ${what} })`;
  function buildStage(to, { write, of, step: endsAtStep }, index) {
    const lines = `${JSON.stringify(LINES)}.map((line) => ${item(`"${index}." + line`)})`;
    if (of === 'timers')
      return add(
        fn(
          id(),
          `${lines}.forEach((payload, n) => setTimeout(() => node.send({ payload }), 10 * n))`,
          buildWrite(write, to),
        ),
      );
    const next = endsAtStep ? add(step(id(), to)) : to;
    if (of === 'order')
      return add(fn(id(), `msg.payload = ${item(`"${index}"`)}; return msg`, buildWrite(write, next)));
    return add(
      fn(id(), `msg.payload = ${lines}; return msg`, add(split(id(), buildWrite(write, add(join(id(), next)))))),
    );
  }

  function buildBatch() {
    const each = add(result(id(), { eachResult: 'results', resultKey: batch === 'key' ? 'order' : '' }));
    const joined = add(gather(id(), 3, add(call(id(), `${erp}/batch-by-${batch}`, each)), { timeout: 0.1 }));
    return add(fn(id(), `msg.payload = ${item('"batch"')}; return msg`, joined));
  }

  const first = stages.reduceRight(buildStage, batch ? buildBatch() : end);
  // The target honours keys.
  const effects = Object.fromEntries(nodes.filter((each) => each.headers).map((each) => [each.id, 'repeatable']));
  add(httpIn(`/${name}`, `${name}route`));
  add(route(`${name}route`, first, { key: 'key', each: '$[*]', attempts: 2, timeout: 20, outageLimit: 0, effects }));
  return nodes;
}

/** A target that honours idempotency keys: it answers a key that it has booked as before, and books nothing. */
class Erp {
  /** By flow and order: the items that it has, and how often it has booked each. */
  booked = new Map();
  #keys = new Set();

  constructor(scripts) {
    this.scripts = scripts;
  }

  #book({ flow, order, item }) {
    const items = this.booked.get(`${flow} ${order}`) ?? new Map();
    this.booked.set(`${flow} ${order}`, items.set(item, (items.get(item) ?? 0) + 1));
  }

  /** It never refuses what it has already. */
  #next({ flow, order, item }) {
    return this.booked.get(`${flow} ${order}`)?.has(item)
      ? 'ok'
      : (this.scripts.get(`${flow} ${order}`).shift() ?? 'ok');
  }

  answer(body, { url, headers: { key } }) {
    if (url.startsWith('/batch')) {
      const results = body.map((record) => {
        const what = this.#next(record);
        if (what === 'ok') this.#book(record);
        return {
          order: record.order,
          ...(what === 'says-no' ? { error: 'No' } : { status: what === 'ok' ? 200 : Number(what) || 502 }),
        };
      });
      return { status: 207, body: { results: url.endsWith('key') ? results.toReversed() : results } };
    }
    if (this.#keys.has(key)) return 200;
    const what = this.#next(body);
    if (what === 'reset') throw new Error('reset');
    if (what !== 'ok') return what === 'says-no' ? { body: { ok: false } } : what;
    this.#keys.add(key);
    this.#book(body);
    return 200;
  }
}

module.exports = { build, Erp, flows, itemsOf, script };
