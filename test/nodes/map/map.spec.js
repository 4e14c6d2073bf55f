const assert = require('node:assert/strict');
const { JSON_TYPE, withCalls } = require('../../support/flows/call-flows');
const { fn, httpIn, node, rawIn, route, step, tab } = require('../../support/flows/flows');
const { until } = require('../../support/wait');

const map = (id, to, fields, properties) => node(id, 'dispatch-map', { name: id, to, fields, ...properties });
const answer = node('answer', 'http response', { wires: [] });

withCalls(
  'The map node',
  (world) => {
    const { callNode } = world;
    const send = (body) => world.red.post('/in', body);

    it('sends XML that it has built from JSON, with a value from the environment', async () => {
      const fields = [
        { to: '/Order/@id', from: 'id' },
        { to: '/Order/Port', expression: '$env("PORT")' },
        { to: '/Order/Line[*]', from: 'lines[*].name' },
      ];
      await world.deploy([map('a', 'order', fields, { format: 'xml' }), callNode('order')]);
      await send({ id: 1, lines: [{ name: '<b>' }, { name: 'c' }] });
      await world.completes();
      const [{ body, headers }] = world.sentTo('order');
      assert.match(headers['content-type'], /xml/);
      assert.equal(
        body.split('\n')[1],
        `<Order id="1"><Port>${world.red.port}</Port><Line>&lt;b&gt;</Line><Line>c</Line></Order>`,
      );
    });

    it('has its CSV sent as CSV, also behind a step, unless a header or another payload says otherwise', async () => {
      await world.deploy([
        map('a', 'b', [{ to: 'Total', from: 'id' }], { format: 'csv', into: 'totals' }),
        map('b', 'plain', [{ to: '<id>', from: 'id' }], { format: 'csv' }),
        callNode('plain', 's'),
        step('s', 'stored'),
        callNode('stored', 'totals'),
        callNode('totals', 'own', { body: 'totals' }),
        callNode('own', 'f', { headers: [{ name: 'Content-Type', value: 'application/csv' }] }),
        fn('f', "msg.payload = 'Thanks'; return msg;", 'other'),
        callNode('other'),
      ]);
      await send({ id: 1 });
      await world.completes();
      const csv = 'text/csv; charset=utf-8';
      assert.deepEqual(
        ['plain', 'stored', 'totals', 'own', 'other'].map((id) => world.sentTo(id)[0].headers['content-type']),
        [csv, csv, csv, 'application/csv', 'text/plain; charset=utf-8'],
      );
    });

    it('opens one case that names all that is lacking, and a corrected map clears it', async () => {
      const flow = (optional) => [
        map(
          'a',
          'order',
          ['id', 'city', 'zip'].map((to) => ({ to, from: to, optional })),
        ),
        callNode('order'),
      ];
      await world.deploy(flow(false));
      await send({ id: 1 });
      const item = await world.asks('map-incomplete');
      assert.match(
        item.cause,
        /“a” cannot build its record\. For city: city has no value\. For zip: zip has no value\./,
      );
      assert.deepEqual(world.booked(), []);
      await world.redeploy(flow(true));
      await world.reprocess(item);
      await world.completes();
      assert.deepEqual(world.booked('order'), [{ id: 1 }]);
    });

    it('leaves it to a retry if what it lacks is the reply of a call that has failed', async () => {
      world.script.a = [503];
      await world.deploy([
        world.requestNode('a', 'm'),
        map('m', 'order', [{ to: 'customer', from: 'number' }]),
        callNode('order'),
      ]);
      await send({ id: 1 });
      assert.equal((await world.completes()).attempts, 2);
      assert.deepEqual(world.booked('order'), [{ customer: 'N1' }]);
    });

    it('opens a case that names the field with a mistake', async () => {
      await world.deploy([
        map('a', 'order', [{ to: 'day', from: 'day', as: 'date', pattern: 'QQ' }]),
        callNode('order'),
      ]);
      await send({ id: 1 });
      assert.match((await world.asks('misconfigured')).cause, /Field 1 \(day\): “QQ” means nothing/);
    });

    it('gets a long number to the target with all its digits: by a call, by HTTP Request, and past a step', async () => {
      const bodies = {};
      const keep = node('keep', 'function', {
        func: 'msg.payload = `raw:${msg.payload}`; return msg;',
        outputs: 1,
        to: 'answer',
      });
      const fields = ['n', 'whole'].map((name) => ({ to: name, from: name, as: 'number' }));
      await world.red.deploy(
        tab(
          rawIn('/in', 'long'),
          route('long', 'a'),
          map('a', ['call', 'request'], fields),
          rawIn('/stepped', 'stepped'),
          route('stepped', 'b'),
          map('b', 's', fields),
          step('s', 'later'),
          ['call', 'later'].map((id) => callNode(id, [], { path: '/echo' })),
          world.requestNode('request', 'end', { url: `${world.red.url}/echo`, ret: 'txt' }),
          node('end', 'dispatch-result', { wires: [] }),
          { id: 'erp', type: 'dispatch-connection', url: world.red.url },
          rawIn('/echo', 'keep'),
          keep,
          answer,
        ),
      );
      const body = '{"n":12345678901234567.891,"whole":12345678901234567891}';
      for (const [path, id] of [
        ['/in', 'long'],
        ['/stepped', 'stepped'],
      ]) {
        await world.red.post(path, body, JSON_TYPE);
        const [{ attemptLog }] = await world.ended(id);
        bodies[id] = attemptLog.flatMap(({ calls }) => calls.map(({ reply }) => reply));
      }
      assert.deepEqual(bodies, {
        long: Array(2).fill(`raw:${body}`),
        stepped: [`raw:${body}`],
      });
    });

    it('works in any flow, where a Catch node gets what is lacking', async () => {
      const tell = node('tell', 'change', {
        rules: [{ t: 'set', p: 'payload', pt: 'msg', to: 'error.message', tot: 'msg' }],
        to: 'answer',
      });
      const fields = [{ to: 'number', from: 'id' }];
      await world.red.deploy(
        tab(
          httpIn('/in', 'a'),
          map('a', 'answer', fields, { into: 'payload.erp' }),
          node('c', 'catch', { to: 'tell' }),
          tell,
          answer,
        ),
      );
      assert.deepEqual((await until(() => send({ id: 1 }))).body, { id: 1, erp: { number: 1 } });
      assert.match((await send({})).body, /id has no value/);
    });

    it('previews a map that is half written, with a finding for each field', async () => {
      await world.call('POST', 'tables/preview/entries', { entries: [{ key: 'a', value: 'A' }] });
      const fields = [
        { to: 'code', from: 'code', table: 'preview' },
        { to: 'x', from: 'lines[' },
        { to: 'mail', from: 'emial' },
        { to: 'other', from: 'email', table: 'preview' },
      ];
      const { result, findings, sourceFields } = await world.call('POST', 'map/preview', {
        map: { fields },
        payload: '{"code":"a","email":"b"}',
        msg: { reply: 1 },
      });
      assert.deepEqual(JSON.parse(result), { code: 'A' });
      assert.deepEqual(
        findings.map(({ field, kind }) => `${field} ${kind}`),
        ['1 mistake', '2 lack', '3 entry'],
      );
      assert.equal(findings[1].message, 'emial has no value. Did you mean email?');
      assert.deepEqual(
        sourceFields.map(({ field }) => field),
        ['code', 'email', 'msg:reply'],
      );
    });
  },
  'SQLite',
);
