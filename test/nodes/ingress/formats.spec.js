const assert = require('node:assert/strict');
const { brotliCompressSync, gzipSync } = require('node:zlib');
const {
  call,
  dispatch,
  fn,
  httpIn,
  node,
  rawIn,
  result,
  route,
  rule,
  signal,
  tab,
} = require('../../support/flows/flows');
const { saved, workbook } = require('../../document/formats/files');
const { shareNodeRed } = require('../../support/node-red/shared-node-red');

const FORM = 'application/x-www-form-urlencoded';
const XML = '<Order><Id>7</Id></Order>';

describe('Formats', () => {
  const world = shareNodeRed();
  const post = (body, type, headers) => world.red.post('/in', body, { 'content-type': type, ...headers });
  const uploadsIn = (url, to) => httpIn(url, to, { upload: true });
  const LOOK = 'msg.payload = { payload: msg.payload, form: msg.form, files: msg.files }; return msg;';
  const behind = (properties) => [
    route('r', 'look', { concurrency: 1, ...properties }),
    fn('look', LOOK, 'call'),
    call('call', world.target.url, 'end'),
    result('end'),
  ];
  const alone = (properties, input = rawIn) => world.red.deploy(tab(input('/in', 'r'), behind(properties)));
  const routed = (field, value, { input = rawIn, onRoute, ...properties } = {}) =>
    world.red.deploy(
      tab(input('/in', 'd'), dispatch('d', [rule('r', field, value)], [['r']], properties), behind(onRoute)),
    );
  const booked = async (count = 1) => (await world.ended('r', count), world.target.booked());
  const payloads = async (count) => (await booked(count)).map(({ payload }) => payload);
  const reprocess = (operation, body = {}) => world.red.api('POST', `cases/${operation.case}/reprocess`, body);

  async function upload(files, fields = {}) {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.append(name, value);
    for (const [name, content] of Object.entries(files)) form.append('file', new Blob([content]), name);
    const encoded = new Response(form);
    return post(Buffer.from(await encoded.arrayBuffer()), encoded.headers.get('content-type'));
  }

  for (const [setting, input] of Object.entries({ on: uploadsIn, off: httpIn, 'off and a raw body': rawIn })) {
    describe(`with HTTP In's uploads ${setting}`, () => {
      it('stores a single file as the payload, and routes by the form', async () => {
        await routed('msg:form.shop', 'köln', { input, onRoute: { key: '/Order/Id' } });
        assert.equal((await upload({ 'Müller.xml': XML }, { shop: 'köln', password: 'hunter2' })).status, 202);
        const files = [
          { fieldname: 'file', originalname: 'Müller.xml', mimetype: 'application/octet-stream', size: 25 },
        ];
        assert.deepEqual(await booked(), [{ payload: XML, form: { shop: 'köln', password: 'hunter2' }, files }]);
        const [{ key, record }] = await world.ended('r');
        assert.deepEqual([key, record.properties.form.password], ['7', '********']);
      });

      it('stores several files with their bytes, and refuses more than the size limit', async () => {
        await alone({}, input);
        const bytes = Buffer.from([0, 255, 13, 10]);
        await upload({ 'a.xml': XML, 'b.bin': bytes }, { shop: '1' });
        const [{ payload, files }] = await booked();
        assert.deepEqual(payload, { shop: '1' });
        assert.deepEqual(
          files.map(({ buffer }) => Buffer.from(buffer)),
          [Buffer.from(XML), bytes],
        );
        const large = Buffer.alloc(9 * 1024 * 1024);
        assert.equal((await upload({ a: large, b: large })).status, 413);
      });
    });
  }

  it('finds the file of an upload on a second wire too', async () => {
    await world.red.deploy(tab(uploadsIn('/in', ['first', 'r']), fn('first', '', []), behind()));
    await upload({ 'order.xml': XML }, { shop: '1' });
    assert.deepEqual(await payloads(), [XML]);
  });

  it('keeps an upload that is cut short as a case, also through Reprocess', async () => {
    await alone();
    const { status, body } = await post('--b\r\nContent-Disposition: form-', 'multipart/form-data; boundary=b');
    assert.deepEqual([status, body.code], [400, 'broken-upload']);
    await reprocess((await world.ended('r'))[0]);
    assert.equal((await world.caseOf((await world.ended('r', 2))[1])).error.code, 'broken-upload');
  });

  it('routes a form by its fields, and GitHub’s by its JSON', async () => {
    await routed('type', 'order');
    await post('type=order&id=7&api_key=s3cret', FORM);
    await post(`payload=${encodeURIComponent('{"type":"order","id":8}')}`, FORM);
    assert.deepEqual(await payloads(2), [
      { type: 'order', id: '7', api_key: 's3cret' },
      { type: 'order', id: 8 },
    ]);
    assert.equal((await world.ended('r', 2))[0].record.payload.api_key, '********');
  });

  it('makes a record of each JSON line, and a case that names a broken one', async () => {
    await alone({ each: '$' });
    assert.equal((await post('{"id":1}\n{"id":2}\n', 'application/x-ndjson')).body.items.length, 2);
    const { status, body } = await post('{"id":3}\n{"id":}\n', 'application/x-ndjson');
    assert.equal(status, 400);
    assert.match(body.message, /line 2, column 7/);
    await reprocess((await world.ended('r', 3))[2], { payload: '{"id":3}\n{"id":4}\n' });
    assert.deepEqual(await payloads(5), [{ id: 1 }, { id: 2 }, { id: 3 }, { id: 4 }]);
  });

  it('matches EDIFACT with a rule on $', async () => {
    const text = "UNB+UNOA:1+A+B'UNH+1+ORDERS:D:96A:UN'";
    await routed('$', text);
    await post(text, 'application/edifact');
    assert.deepEqual(await payloads(), [text]);
  });

  it('reads Windows-1252 intact', async () => {
    await alone();
    await post(Buffer.from('{"name":"12 \x80 \x8akoda"}', 'latin1'), 'application/json; charset=windows-1252');
    assert.deepEqual(await payloads(), [{ name: '12 € Škoda' }]);
  });

  it('unpacks gzip under each of its names, and answers 415 to an unknown encoding', async () => {
    await alone();
    const send = (bytes, encoding) => post(bytes, 'application/json', { 'content-encoding': encoding });
    const { status, body } = await send('[0]', 'compress');
    assert.equal(status, 415);
    assert.match(body.message, /"compress"/);
    await send(gzipSync('[1]'), 'GZIP');
    await send(gzipSync('[2]'), 'x-gzip');
    await send(brotliCompressSync(gzipSync('[3]')), 'gzip, br');
    await send('[4]', 'identity');
    assert.deepEqual(await payloads(4), [[1], [2], [3], [4]]);
  });

  it('splits an uploaded CSV into records of text, which Resend sends as they were', async () => {
    await alone({ format: 'csv', each: '$', key: 'id' }, uploadsIn);
    await upload({ 'orders.csv': '\ufeffOrders\r\nid; total\r\n007;1.200\r\n' });
    const [{ id, key }] = await world.ended('r');
    assert.equal(key, '007');
    await world.red.api('POST', `operations/${id}/resend`, {});
    assert.deepEqual(await payloads(2), Array(2).fill({ id: '007', total: '1.200' }));
    assert.equal((await upload({})).body.code, 'not-one-file');
    assert.equal((await post('id\n1', FORM)).body.code, 'parsed-as-other-format');
  });

  it('shows a broken CSV with its secrets masked, and takes the clerk’s correction', async () => {
    await alone({ format: 'csv', each: '$' });
    const text = 'name;password\r\nMüller;hunter2\r\nTotal\r\n';
    assert.equal((await post(Buffer.from(text, 'latin1'), 'text/csv; charset=windows-1252')).status, 400);
    const [operation] = await world.ended('r');
    assert.deepEqual(operation.record.payload, text.replace('hunter2', '********'));
    await reprocess(operation, { payload: operation.record.payload.replace('Total', '') });
    assert.deepEqual(await payloads(2), [{ name: 'Müller', password: 'hunter2' }]);
    assert.deepEqual((await world.ended('r', 2))[1].record.payload, { name: 'Müller', password: '********' });
  });

  it('reads a case in the format that has been set since', async () => {
    await routed('id', '1');
    await post('id,name\n1,a', 'text/csv');
    const [operation] = await world.ended('d');
    await routed('id', '1', { format: 'csv', each: '$' });
    await reprocess(operation);
    assert.deepEqual(await payloads(), [{ id: '1', name: 'a' }]);
  });

  it('takes a workbook as a body and as an upload, and reprocesses one once its sheet is named', async () => {
    await alone({ format: 'xlsx', each: '$' });
    await post(workbook([['id'], ['1']]), 'application/octet-stream');
    await upload({ 'orders.xlsx': workbook([['id'], ['2']]) });
    await world.ended('r', 2);
    const { status, body } = await upload({ 'codes.xlsx': saved('two-sheets.xlsx') });
    assert.deepEqual([status, body.code], [400, 'workbook-has-sheets']);
    await alone({ format: 'xlsx', each: '$', sheet: 'Codes' });
    const operation = (await world.ended('r', 3)).find((each) => each.case);
    assert.equal(atob(operation.record.payload), '********');
    await reprocess(operation);
    assert.deepEqual((await payloads(5)).slice(0, 3), [{ id: '1' }, { id: '2' }, { Key: '007', Value: 'Köln' }]);
  });

  for (const setting of ['key', 'deliveryId']) {
    it(`opens a case for a row whose ${setting} a spreadsheet has spoilt`, async () => {
      await alone({ format: 'csv', each: '$', [setting]: 'id' });
      await post('id;qty\n4,01235E+12;1', 'text/csv');
      const [operation] = await world.ended('r');
      assert.match(JSON.stringify(await world.red.get(`cases/${operation.case}`)), /what a spreadsheet leaves/);
    });
  }

  it('reprocesses a file with the settings that its cases have named', async () => {
    const settings = { format: 'csv', each: '$' };
    await alone(settings);
    await post(Buffer.from('Müller;1\r\nEnd', 'latin1'), 'text/csv');
    for (const [at, more] of [{ charset: 'windows-1252' }, { columns: 'name, qty' }, { skipRows: -1 }].entries()) {
      const operation = (await world.ended('r', at + 1)).at(-1);
      const { body } = await world.red.api('GET', `cases/${operation.case}`);
      assert.ok(JSON.stringify(body).includes(`(${Object.keys(more)})`));
      if (settings.charset) assert.equal(operation.record.payload, 'Müller;1\r\nEnd');
      await alone(Object.assign(settings, more));
      await reprocess(operation);
    }
    assert.deepEqual(await payloads(4), [{ name: 'Müller', qty: '1' }]);
  });

  it('matches headings in capitals for a rule, and for the key, schema and map behind it', async () => {
    const fields = [
      { to: 'Article', from: 'sku' },
      { to: 'count', from: 'qty' },
    ];
    await world.red.deploy(
      tab(
        rawIn('/in', 'd'),
        dispatch('d', [rule('r', 'land', 'DE')], [['r']], { format: 'csv', each: '$' }),
        route('r', 'map', { key: 'id', schema: '{"required":["name"]}' }),
        node('map', 'dispatch-map', { fields, to: 'call' }),
        call('call', world.target.url, 'end'),
        result('end'),
      ),
    );
    await post('ID;LAND;NAME;SKU;QTY\n7;DE;Ann;A;2', 'text/csv');
    assert.deepEqual(await booked(), [{ Article: 'A', count: '2' }]);
    assert.equal((await world.ended('r'))[0].key, '7');
  });

  it('lets a route read as CSV what its dispatch has routed as text', async () => {
    await routed('header:x-kind', 'list', { onRoute: { format: 'csv', each: '$' } });
    await post('id\n1\n2', 'application/octet-stream', { 'x-kind': 'list' });
    assert.deepEqual(await payloads(2), [{ id: '1' }, { id: '2' }]);
  });

  it('leaves text alone that looks like JSON, through a hand-over, an edit and Reprocess', async () => {
    const text = '{"id": 1,';
    const flows = [dispatch('d', [rule('out', '$', text)], [['look']], { format: 'text' }), ...behind().slice(1)];
    await world.red.deploy(tab(rawIn('/in', 'd'), flows));
    await post('{"id": 1}', 'application/json');
    const [operation] = await world.ended('d');
    assert.deepEqual([operation.record.format, operation.record.payload], ['text', '{"id": 1}']);
    await reprocess(operation, { payload: text });
    await world.ended('d', 2);
    assert.deepEqual(world.target.booked(), [{ payload: text }]);
  });

  it('makes a case of what is not the JSON or XML that is set, and does not read a JSON string twice', async () => {
    await alone({ format: 'xml' });
    assert.equal((await post('{"id":1}', 'text/plain')).body.code, 'broken-xml');
    await alone({ format: 'json' });
    assert.equal((await post('<a/>', 'text/xml')).body.code, 'broken-json');
    const { body } = await post('"hello"', 'text/plain');
    await world.ended('r', 3);
    await world.red.api('POST', `operations/${body.operation}/resend`, {});
    assert.deepEqual(await payloads(4), ['hello', 'hello']);
  });

  it('reads the format when it forwards, and keeps the files of an upload that matches no rule', async () => {
    await routed('$[0].id', '1', { mode: 'forward', format: 'csv' });
    await post('id,name\n1,a', 'text/csv');
    assert.deepEqual(await payloads(), ['id,name\n1,a']);
    const flows = [dispatch('d', [rule('r', 'id', '1')], [[]], { mode: 'forward', format: 'csv' })];
    await world.red.deploy(tab(uploadsIn('/in', ['d', 'answer']), flows, route('answer', 'end'), result('end')));
    await upload({ 'a.csv': 'id,name\n2,b' });
    assert.deepEqual((await world.ended('d'))[0].record.payload, [{ id: '2', name: 'b' }]);
  });

  it('reads a signal in its format', async () => {
    await world.red.deploy(tab(rawIn('/in', 'paid'), signal('paid', [], { format: 'csv', value: '$[0].id' })));
    assert.equal((await post('id;total\n007;5', 'text/csv')).body.value, '007');
    assert.equal((await post('x', 'text/csv', { 'content-encoding': 'compress' })).status, 415);
  });

  it('refuses a signal with several files, which it could not keep', async () => {
    await world.red.deploy(tab(uploadsIn('/in', 'paid'), signal('paid', [], { value: 'msg:form.id' })));
    assert.equal((await upload({ 'a.xml': XML }, { id: '1' })).body.value, '1');
    assert.equal((await upload({ 'a.xml': XML, 'b.xml': XML }, { id: '2' })).body.code, 'signal-takes-one-file');
  });

  it('tests a rule on CSV, and on a record that was read from it', async () => {
    for (const payload of ['id;name\n007;a', '{"id": "007"}']) {
      const request = { rules: [rule('hit', 'id', '007')], format: 'csv', each: '$', payload };
      assert.equal((await world.red.api('POST', 'lookup', request)).body.to, 'hit');
    }
  });
});
