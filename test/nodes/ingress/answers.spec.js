const assert = require('node:assert/strict');
const { gzipSync } = require('node:zlib');
const { call, dispatch, fn, httpIn, node, rawIn, result, route, rule, tab } = require('../../support/flows/flows');
const { shareNodeRed } = require('../../support/node-red/shared-node-red');

describe('Receiving from a caller', () => {
  const world = shareNodeRed();
  const post = (body, headers) => world.red.post('/in', body, headers);
  const alone = (input, properties) =>
    tab(input('/in', 'r'), route('r', 'call', properties), call('call', world.target.url, 'end'), result('end'));

  it('keeps every digit of long ids, in the key, the rule and the call', async () => {
    const rules = [rule('second', 'id', '9007199254740993'), rule('rest')];
    const routes = ['second', 'rest'].map((id) => route(id, 'call', { key: 'id' }));
    await world.red.deploy(
      tab(
        rawIn('/in', 'd'),
        dispatch('d', rules, [['second'], ['rest']]),
        routes,
        call('call', world.target.url, 'end'),
        result('end'),
      ),
    );
    await post('{"id":9007199254740992}');
    await post('{"id":9007199254740993}');
    assert.equal((await world.ended('rest'))[0].key, '9007199254740992');
    assert.equal((await world.ended('second'))[0].key, '9007199254740993');
    assert.deepEqual(
      new Set(world.target.booked().map(({ id }) => id)),
      new Set(['9007199254740992', '9007199254740993']),
    );
  });

  for (const [type, body] of [
    ['application/json', '{"b":{"2":1,"1":[1e999]},"__proto__":{"$dispatch":"date"},"lines":[{"n":1}]}'],
    ['application/x-ndjson', '{"n":1}\n{"n":2}'],
    ['application/x-www-form-urlencoded', 'lines[0][n]=1&b[c]=2'],
  ]) {
    it(`gives each attempt on each route an equal copy of its own, for ${type}`, async () => {
      const spoil = `const show = (value) => typeof value === 'object'
          ? [Object.getPrototypeOf(value) === null, Object.entries(value).map(([name, each]) => [name, show(each)])]
          : typeof value + value;
        const seen = show([msg.payload, msg.dispatch.headers]);
        for (const each of Object.values(msg.payload)) each.spoilt = true;
        msg.dispatch.headers.spoilt = true;
        return { ...msg, payload: { seen } };`;
      const failFirst = `if (msg.dispatch.attempt === 1) throw new Error('Again'); return msg;`;
      await world.red.deploy(
        tab(
          rawIn('/in', 'd'),
          dispatch('d', [rule('both')], [['one', 'other']]),
          ['one', 'other'].map((id) => route(id, 'spoil', { repeat: 'always' })),
          fn('spoil', spoil, 'call'),
          call('call', world.target.url, 'fail'),
          fn('fail', failFirst, 'end'),
          result('end'),
        ),
      );
      await post(body, { 'content-type': type });
      await Promise.all([world.ended('one'), world.ended('other')]);
      const [first, ...others] = world.target.booked();
      assert.deepEqual(others, [first, first, first]);
    });
  }

  it('answers a broken body with 400 and its position, and keeps it as a case', async () => {
    await world.red.deploy(alone(rawIn));
    const { status, body } = await post('{"id": 1,\n "total": }');
    assert.equal(status, 400);
    assert.match(body.message, /line 2/);
    const [operation] = await world.ended('r');
    assert.equal((await world.caseOf(operation)).error.code, 'broken-json');
    await world.red.api('POST', `cases/${operation.case}/reprocess`, { payload: '{"id": 1}' });
    await world.ended('r', 2);
    assert.deepEqual(world.target.booked(), [{ id: 1 }]);
  });

  it('reads a raw body that is compressed, or not in UTF-8', async () => {
    await world.red.deploy(alone(rawIn, { concurrency: 1 }));
    await post(gzipSync('{"name":"Müller"}'), { 'content-encoding': 'gzip' });
    await post(Buffer.from('{"name":"Müller"}', 'latin1'), { 'content-type': 'application/json; charset=iso-8859-1' });
    assert.equal((await post('not packed', { 'content-encoding': 'gzip' })).status, 400);
    await world.ended('r', 3);
    assert.deepEqual(world.target.booked(), [{ name: 'Müller' }, { name: 'Müller' }]);
  });

  it('opens a case for text that HTTP In has garbled', async () => {
    await world.red.deploy(alone(httpIn));
    const { body } = await post(Buffer.from('<name>Müller</name>', 'latin1'), { 'content-type': 'application/xml' });
    assert.deepEqual([body.status, body.code], ['clarification', 'garbled-text']);
    assert.equal((await post(Buffer.from('{"name":"Müller"}', 'latin1'))).body.code, 'garbled-text');
    assert.equal(
      (await post('<name>M\ufffdller</name>', { 'content-type': 'application/xml' })).body.status,
      'accepted',
    );
    await world.ended('r', 3);
  });

  it('stores plain properties whole, and no live object, credential or leftover', async () => {
    const dress = `Object.assign(msg, { topic: 't', bytes: Buffer.from('hi'), at: new Date(5), prices: new Map([['a', 1]]),
      socket: msg.req.socket, statusCode: 500, error: 'old', headers: { etag: 'of a reply' } }); return msg;`;
    const look = `msg.payload = { names: Object.keys(msg).sort(), bytes: msg.bytes.toString(), at: msg.at.getTime(),
      price: msg.prices.get('a'), dispatch: msg.dispatch }; return msg;`;
    await world.red.deploy(
      tab(
        httpIn('/in', 'dress'),
        fn('dress', dress, 'r'),
        route('r', 'look'),
        fn('look', look, 'call'),
        call('call', world.target.url, 'end'),
        result('end'),
      ),
    );
    await world.red.post(
      '/in?shop=7&access_token=s3',
      {},
      { authorization: 'Basic s3', cookie: 's3', 'x-api-key': 's3', 'x-topic': 'orders' },
    );
    assert.equal((await world.ended('r'))[0].status, 'completed');
    const [{ dispatch: label, ...seen }] = world.target.booked();
    assert.deepEqual(seen, {
      names: ['_msgid', 'at', 'bytes', 'dispatch', 'payload', 'prices', 'topic'],
      bytes: 'hi',
      at: 5,
      price: 1,
    });
    assert.deepEqual([label.headers['x-topic'], label.query, label.attempt], ['orders', { shop: '7' }, 1]);
    assert.doesNotMatch(JSON.stringify(label), /s3"/);
  });

  it('answers once where two routes, or the parts of a Split, have the request', async () => {
    const parts = node('s', 'split', { arraySplt: 1, arraySpltType: 'len', to: 'parts' });
    await world.red.deploy(
      tab(
        httpIn('/in', ['whole', 's']),
        route('whole', 'end'),
        parts,
        route('parts', 'end', { deliveryId: 'header:x-id' }),
        result('end'),
      ),
    );
    assert.equal((await post([1, 2], { 'x-id': 'a' })).status, 202);
    assert.deepEqual(
      (await world.ended('parts', 2)).map(({ status }) => status),
      ['completed', 'completed'],
    );
    assert.doesNotMatch(world.red.log, /ERR_HTTP_HEADERS_SENT/);
  });

  it('leaves the answer to the flow with receipt on', async () => {
    const own = fn(
      'own',
      'msg.payload = `<ok status="${msg.payload.status}"/>`; msg.statusCode -= 2; return msg',
      'out',
    );
    await world.red.deploy(
      tab(
        httpIn('/in', 'r'),
        route('r', [], { receipt: true, wires: [['end'], ['own']] }),
        own,
        node('out', 'http response'),
        result('end'),
      ),
    );
    const { status, body } = await post({});
    assert.deepEqual([status, body], [200, '<ok status="accepted"/>']);
  });

  describe('with reply: result', () => {
    const flows = (properties, wires = [['double'], ['refuse']]) =>
      tab(
        rawIn('/in', 'd'),
        dispatch('d', [rule('double', 'ask', 'double'), rule('refuse', 'ask', 'refuse')], wires, {
          reply: 'result',
          ...properties,
        }),
        fn('between', 'return msg', 'double'),
        route('double', 'f'),
        fn(
          'f',
          'await new Promise((r) => setTimeout(r, msg.payload.wait ?? 0)); return { payload: msg.payload.n * 2 }',
          'end',
        ),
        route('refuse', 'no'),
        result('no', { outcome: 'clarify', reason: 'No' }),
        result('end'),
      );
    const brief = ({ status, results }) => [status, results.map((each) => [each.route, each.status, each.payload])];

    it('answers with the payload of the first attempt, and with the same for a repeated delivery', async () => {
      await world.red.deploy(flows({ deliveryId: 'n' }));
      for (const expected of ['accepted', 'duplicate']) {
        const { status, body } = await post({ ask: 'double', n: 21 });
        assert.deepEqual([status, ...brief(body)], [200, expected, [['double', 'completed', 42]]]);
      }
    });

    it('also where a node stands before the route', async () => {
      await world.red.deploy(flows({}, [['between'], ['refuse']]));
      assert.deepEqual(brief((await post({ ask: 'double', n: 2 })).body), ['accepted', [['double', 'completed', 4]]]);
    });

    it('answers 202 when that takes too long', async () => {
      await world.red.deploy(flows({ replyTimeout: 0.05 }));
      assert.equal((await post({ ask: 'double', n: 1, wait: 1000 })).status, 202);
      assert.equal((await world.ended('double'))[0].status, 'completed');
    });

    it('bundles many calls in request order, each with its own fate', async () => {
      await world.red.deploy(flows({ each: 'calls' }));
      const calls = [{ ask: 'double', n: 1, wait: 100 }, { ask: 'refuse' }, { ask: 'what' }, { ask: 'double', n: 2 }];
      const { status, body } = await post({ calls });
      assert.equal(status, 200);
      assert.deepEqual(body.items.map(brief), [
        ['accepted', [['double', 'completed', 2]]],
        ['accepted', [['refuse', 'clarification', { ask: 'refuse' }]]],
        ['clarification', []],
        ['accepted', [['double', 'completed', 4]]],
      ]);
      assert.deepEqual((await post({ calls: [] })).body, { items: [] });
    });
  });
});
