// CPU microseconds a message in a real Node-RED, from the routing node's input to the node behind it.
const assert = require('node:assert/strict');
const { dispatch, node, result, route, tab } = require('../../support/flows/flows');
const { embed } = require('../embedded');
const { cpuEach, interleave } = require('../measure');
const { OUTPUTS, invoice, order, outputOf, picks, rules, times } = require('../workload');

const sinks = times(OUTPUTS, (index) => node(`sink${index}`, 'bench-sink'));
const toSinks = (count) => times(count, (index) => [`sink${outputOf(index)}`]);
const switchOn = (id, property, count, rule) =>
  node(id, 'switch', {
    property,
    propertyType: 'msg',
    checkall: 'false',
    rules: times(count, rule),
    wires: toSinks(count),
  });
const equal = (index) => ({ t: 'eq', v: `type-${index}`, vt: 'str' });

const CONTENDERS = {
  dispatch: (kind, count) => dispatch('dispatch', rules(kind, count), toSinks(OUTPUTS), { mode: 'forward' }),
  pass: () => node('pass', 'bench-pass', { to: 'sink0' }),
  switch: (kind, count) =>
    kind === 'range'
      ? switchOn('switch', 'payload.total', count, (index) => ({ t: 'lt', v: String(100 * (index + 1)), vt: 'num' }))
      : switchOn('switch', 'payload.type', count, equal),
  jsonata: (_, count) =>
    switchOn('jsonata', 'payload', count, (index) => ({
      t: 'jsonata_exp',
      v: `payload.type = "type-${index}"`,
      vt: 'jsonata',
    })),
  xml: (_, count) => [
    node('xml', 'xml', { property: 'payload', to: 'afterXml' }),
    switchOn('afterXml', 'payload.Invoice["cbc:InvoiceTypeCode"][0]', count, equal),
  ],
};

/** Feeds a hundred messages at a time, and checks that each arrives where its rule says. */
async function feed(red, id, messages, count) {
  let left = 0;
  let wrong = 0;
  let arrived;
  for (let output = 0; output < OUTPUTS; output++) {
    red.node(`sink${output}`).seen = (msg) => {
      if (id !== 'pass' && msg.output !== output) wrong += 1;
      if (--left === 0) arrived();
    };
  }
  const entry = red.node(id);
  for (let sent = 0; sent < count; sent += 100) {
    await new Promise((resolve) => {
      [left, arrived] = [100, resolve];
      for (let index = sent; index < sent + 100; index++) {
        const { payload, output } = messages[index % messages.length];
        entry.receive({ _msgid: 'bench', payload, output });
      }
    });
  }
  assert.equal(wrong, 0, `${id} misrouted messages`);
}

/** `counts` says how many messages each contender gets in a round. */
async function matching({ kind, ruleCount, counts }) {
  const red = await embed(tab(sinks, ...Object.keys(counts).map((name) => CONTENDERS[name](kind, ruleCount))));
  const message = (index) => ({ payload: kind === 'xml' ? invoice(index) : order(index), output: outputOf(index) });
  const messages = picks(ruleCount, 1000).map(message);
  // Switch recurses for each rule, and overflows the stack on a late one until it has been optimised.
  const early = picks(Math.min(ruleCount, 100), 100).map(message);
  for (const [id, count] of Object.entries(counts)) await feed(red, id, early, count);
  const round = ([id, count]) => [id, () => cpuEach(count, () => feed(red, id, messages, count))];
  return interleave(Object.fromEntries(Object.entries(counts).map(round)), 9);
}

/** A chain of core nodes that has nothing to do with the package. */
async function bystander({ withPackage, withRoute }) {
  const change = (id, to) =>
    node(id, 'change', { rules: [{ t: 'set', p: 'topic', pt: 'msg', to: id, tot: 'str' }], to });
  const chain = [change('first', 'second'), change('second', 'switch'), switchOn('switch', 'payload.type', 10, equal)];
  const red = await embed(tab(sinks, chain, withRoute ? [route('route', 'end'), result('end')] : []), { withPackage });
  const messages = picks(10, 100).map((index) => ({ payload: order(index), output: outputOf(index) }));
  await feed(red, 'first', messages, 50_000);
  return (await interleave({ cpu: () => cpuEach(20_000, () => feed(red, 'first', messages, 20_000)) }, 7)).cpu;
}

module.exports = { bystander, matching };
