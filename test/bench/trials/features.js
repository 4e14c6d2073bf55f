// The features beside the main path, each through the interface that people use, on a store of `size` records.
const assert = require('node:assert/strict');
const { createHmac } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { launchBrowser } = require('../../support/browser/browser');
const { Editor } = require('../../support/browser/editor');
const { dispatch, fn, node, rawIn, result, route, rule, signal, step, tab } = require('../../support/flows/flows');
const { interleave } = require('../measure');
const { withNodeRed } = require('../node-red');
const { sendAll } = require('../senders');
const { order, orderText, times } = require('../workload');

const SECRET = 'a secret of the benchmark';
const PAGE = 500;
const REFUSE_ONCE = `if (context.get(msg.payload.id)) return msg;
  context.set(msg.payload.id, true);
  return [null, msg];`;

function flowsFor(size) {
  const keyed = { key: 'id', searchFields: [{ name: 'E-mail', field: 'customer.email' }] };
  const rules = times(size / 100, (index) => ({ ...rule('orders', 'type', `type-${index}`), id: `rule ${index}` }));
  const page = `const from = msg.run.page ?? 0;
    const payload = Array.from({ length: ${PAGE} }, (_, n) => ({ ...${JSON.stringify(order(1))}, id: 'R-' + (from + n) }));
    return { payload, nextPage: from + ${PAGE} < ${size} ? from + ${PAGE} : undefined };`;
  return tab(
    rawIn('/orders', 'choice'),
    dispatch('choice', rules, [['orders']]),
    route('orders', 'end', keyed),
    rawIn('/signed', 'signed'),
    route('signed', 'end', { ...keyed, sender: 'github', credentials: { secret: SECRET } }),
    rawIn('/rows', 'rows'),
    route('rows', 'end', { key: 'id', format: 'csv', each: '$' }),
    rawIn('/waiting', 'waiting'),
    route('waiting', 'wait', keyed),
    step('wait', 'end', { wait: 'signal', signal: 'booked', value: 'id' }),
    rawIn('/booked', 'booked'),
    signal('booked', 'answer', { value: 'id' }),
    node('answer', 'http response', { statusCode: '202', wires: [] }),
    rawIn('/refused', 'refused'),
    route('refused', 'check', keyed),
    fn('check', REFUSE_ONCE, [], { outputs: 2, wires: [['end'], ['ask']] }),
    result('ask', { outcome: 'clarify', reason: 'Unknown customer' }),
    node('trigger', 'dispatch-trigger', { to: 'page' }),
    fn('page', page, 'read'),
    route('read', 'end', keyed),
    result('end'),
  );
}

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const typical = async (work) => (await interleave({ time: () => timed(work) }, 5)).time;

function clientOf(red) {
  async function call(method, path, body) {
    const answer = await red.api(method, path, body);
    assert.ok(answer.status < 300, JSON.stringify(answer.body));
    return answer.body;
  }
  async function reach(id, status, count) {
    while ((await red.get('routes')).items.find((each) => each.id === id).counts[status] < count) await sleep(20);
  }
  function send(path, count, requestOf) {
    let sent = 0;
    return sendAll({
      port: red.port,
      senders: 64,
      status: 202,
      next: () => sent < count && { path, ...requestOf(sent++) },
    });
  }
  async function bulk(path, filter, count) {
    let state = await call('POST', path, { filter });
    while (state.status === 'running') state = await sleep(20).then(() => red.get(`bulks/${state.id}`));
    assert.deepEqual([state.status, state.total], ['completed', count]);
  }
  return { call, reach, send, bulk };
}

async function screens(red) {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ locale: 'en-GB' });
    const open = (view, text) =>
      typical(async () => {
        await page.goto(`${red.url}/dispatch/?view=${view}`);
        await page.getByText(text).first().waitFor();
      });
    const found = {
      'Opening History': await open('history', 'SO-'),
      'Opening Clarification': await open('clarification', 'Unknown customer'),
      'Opening Execution': await open('execution', 'signed'),
    };
    const editor = new Editor(page);
    await editor.load(red.url);
    return { ...found, 'Opening the rule panel': await timed(() => editor.open('choice')) };
  } finally {
    await browser.close();
  }
}

/** Returns milliseconds: in `whole` for work on all the records, and in `single` for one question or screen. */
function features({ size, database }) {
  const text = orderText();
  const plain = (number) => ({ body: text(number) });
  const signed = (number) => {
    const signature = createHmac('sha256', SECRET).update(text(number)).digest('hex');
    return {
      body: text(number),
      headers: { 'x-hub-signature-256': `sha256=${signature}`, 'x-github-delivery': number },
    };
  };
  const file = ['id;customer;total', ...times(1000, (row) => `#-${row};"Example; Trading";${row},50`)].join('\r\n');
  const rows = (number) => ({ body: file.replaceAll('#', number) });

  return withNodeRed([], database, async (red) => {
    await red.deploy(flowsFor(size));
    const { call, reach, send, bulk } = clientOf(red);
    const through = (id, status, requestOf, requests = size, path = `/${id}`) =>
      timed(() => send(path, requests, requestOf).then(() => reach(id, status, size)));
    const [whole, single] = [{}, {}];
    whole['Orders through a dispatch'] = await through('orders', 'completed', plain);
    whole['Signed orders'] = await through('signed', 'completed', signed);
    whole['CSV rows'] = await through('rows', 'completed', rows, size / 1000);
    await through('waiting', 'waiting', plain);
    const booking = (number) => ({ body: JSON.stringify({ id: `SO-${number}` }) });
    whole.Signals = await through('waiting', 'completed', booking, size, '/booked');
    const run = (count) => async () => {
      const { id } = await call('POST', 'routes/read/runs', { type: 'full' });
      while ((await red.get(`runs/${id}`)).status !== 'completed') await sleep(20);
      await reach('read', 'completed', count);
    };
    whole['A full run'] = await timed(run(size));
    whole['A full run, all unchanged'] = await timed(run(size));
    whole['Opening cases'] = await through('refused', 'clarification', plain);

    const ask = (path) => typical(async () => assert.notEqual((await red.get(path)).items.length, 0));
    single['Search by key'] = await ask('operations?view=records&search=SO-77');
    single['Replay of 1,000'] = await typical(() => call('POST', 'replay', { node: 'choice', limit: 1000 }));
    Object.assign(single, await screens(red));

    for (const format of ['csv', 'xlsx'])
      whole[`Export as ${format}`] = await timed(() => red.get(`operations.${format}?route=orders`));
    whole['Bulk resend'] = await timed(() => bulk('operations/resend', { route: 'orders' }, size));
    whole['Bulk reprocess'] = await timed(() => bulk('cases/reprocess', { route: 'refused' }, size));
    await send('/refused', size, (number) => plain(size + number)).then(() => reach('refused', 'clarification', size));
    whole['Bulk close'] = await timed(() => bulk('cases/close', { route: 'refused' }, size));
    const everyone = { search: 'orders@example.org', route: 'signed' };
    whole.Erasure = await timed(async () => assert.equal((await call('POST', 'erase', everyone)).operations, size));
    return { whole, single };
  });
}

module.exports = { features };
