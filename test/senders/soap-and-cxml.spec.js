const assert = require('node:assert/strict');
const { hash, randomUUID } = require('node:crypto');
const sinon = require('sinon');
const { WSSecurity } = require('soap');
const { dispatch, fn, call, httpIn, rawIn, result, route, rule, signal, tab } = require('../support/flows/flows');
const { shareNodeRed } = require('../support/node-red/shared-node-red');
const { until } = require('../support/wait');
const { assertNowhere } = require('./stored');

const SECRET = 'Geheimnis&1';
const [V11, V12] = ['http://schemas.xmlsoap.org/soap/envelope/', 'http://www.w3.org/2003/05/soap-envelope'];
const ADDRESSING = 'xmlns:a="http://www.w3.org/2005/08/addressing"';

const envelope = (header = '', namespace = V11, body = '<Order/>') =>
  `<soap:Envelope xmlns:soap="${namespace}"><soap:Header>${header}</soap:Header><soap:Body>${body}</soap:Body></soap:Envelope>`;
const addressed = (id) => `<a:MessageID ${ADDRESSING} soap:mustUnderstand="1">${id}</a:MessageID>`;
const security = (passwordType, password = SECRET, user = 'shop') =>
  new WSSecurity(user, password, { passwordType, hasNonce: true, mustUnderstand: true }).toXML();

/** Each part is its headers and its content. */
function related(...parts) {
  const boundary = randomUUID();
  const text = parts.map(([headers, content]) => `--${boundary}\r\n${headers.join('\r\n')}\r\n\r\n${content}\r\n`);
  return [
    Buffer.from(`${text.join('')}--${boundary}--`, 'latin1'),
    `multipart/related; boundary="${boundary}"; start="<main>"`,
  ];
}
const PDF = [['Content-Type: application/pdf', 'Content-ID: <scan@shop>'], '\x00\xff\r\n'];

describe('SOAP and cXML', () => {
  const world = shareNodeRed();
  const post = (body, type = 'text/xml') => world.red.post('/in', body, { 'content-type': type });
  const behind = (properties) => [
    route('r', 'look', properties),
    fn('look', 'return { payload: { text: msg.payload, files: msg.files } }', 'call'),
    call('call', world.target.url, 'end'),
    result('end'),
  ];
  const deploy = (properties, input = rawIn) => world.red.deploy(tab(input('/in', 'r'), behind(properties)));
  const routed = (rules, properties) =>
    world.red.deploy(tab(rawIn('/in', 'd'), dispatch('d', rules, [['r']], properties), behind()));
  const outcomes = async (count) => (await world.ended('r', count)).map(({ status, reason }) => reason ?? status);
  const faultOf = ({ status, body }) => [status, /<(?:faultcode[^>]*|soap:Value)>([^<]*)/.exec(body)?.[1]];
  const guarded = (secret = SECRET) => ({ sender: 'soap', credentials: { secret } });
  const OPEN = guarded('');

  for (const [namespace, type, fault] of [
    [V11, 'text/xml', [500, 'soap:Client']],
    [V12, 'application/soap+xml', [400, 'soap:Sender']],
  ]) {
    it(`answers ${type} in that version, and refuses what is no envelope`, async () => {
      await deploy(OPEN);
      const stored = await post(envelope('', namespace), type);
      assert.deepEqual([stored.status, stored.headers.get('content-type')], [200, `${type}; charset=utf-8`]);
      assert.ok(stored.body.endsWith(`<soap:Envelope xmlns:soap="${namespace}"><soap:Body/></soap:Envelope>`));
      const broken = envelope('', namespace, '<Order>');
      for (const body of [broken, '<Order/>', '{}', 'hello', '', `<Envelope xmlns="${namespace}"/>`])
        assert.deepEqual(faultOf(await post(body, type)), fault, body);
      assert.deepEqual(faultOf(await post(envelope('', 'urn:other'), type)), [500, 'soap:VersionMismatch']);
      assert.deepEqual(
        (await world.ended('r', 2)).map(({ status }) => status),
        ['completed', 'clarification'],
      );
    });
  }

  for (const type of ['PasswordText', 'PasswordDigest']) {
    it(`checks a ${type}, and takes a repeat with a new Nonce for a duplicate`, async () => {
      await deploy(guarded(`shop:${SECRET}`), type === 'PasswordText' ? httpIn : rawIn);
      for (const header of ['', security(type, 'wrong'), security(type, SECRET, 'other')])
        assert.deepEqual(faultOf(await post(envelope(header))), [500, 'wsse:FailedAuthentication']);
      const id = addressed(randomUUID());
      const clock = sinon.useFakeTimers({ now: Date.now() - 60_000, toFake: ['Date'] });
      const first = security(type);
      clock.setSystemTime(Date.now() - 20 * 60_000);
      const old = security(type);
      clock.restore();
      assert.match((await post(envelope(old))).body, /minutes off/);
      for (const header of [first, security(type)]) assert.equal((await post(envelope(header + id))).status, 200);
      await post(envelope(security(type) + id, V11, '<Other/>'));
      const [stored, repeat, other] = await world.ended('r', 3);
      assert.deepEqual([stored.status, repeat.reason, other.status], ['completed', 'duplicate', 'clarification']);
      assert.match(world.target.booked()[0].text, /Username>shop</);
      await assertNowhere(world, /Password [^>]*>([^<]+)/.exec(first)[1]);
    });
  }

  it('takes a password digest for one request only, and that request once', async () => {
    await deploy(guarded());
    const header = security('PasswordDigest');
    for (const _ of [1, 2]) assert.equal((await post(envelope(header))).status, 200);
    await deploy(guarded());
    const other = await post(envelope(header + addressed(randomUUID()), V11, '<Other/>'));
    assert.deepEqual(faultOf(other), [500, 'wsse:FailedAuthentication']);
    assert.match(other.body, /needs a new Nonce/);
    assert.deepEqual(await outcomes(2), ['completed', 'duplicate']);
    const digest = `<Password Type="#PasswordDigest">${hash('sha1', `n${SECRET}`, 'base64')}</Password>`;
    const timeless = `<Security><UsernameToken>${digest}<Nonce>${btoa('n')}</Nonce></UsernameToken></Security>`;
    assert.match((await post(envelope(timeless))).body, /needs a Nonce and a Created/);
  });

  it('is not left open by a variable that is not set, a lost secret, or by another mode', async () => {
    await deploy(guarded('${NOT_SET}'));
    assert.deepEqual(faultOf(await post(envelope())), [500, 'soap:Server']);
    await deploy({ ...OPEN, soapPassword: 'required' });
    assert.deepEqual(faultOf(await post(envelope())), [500, 'soap:Server']);
    await routed([rule('r')], { ...guarded(), mode: 'forward' });
    assert.equal((await post(envelope())).status, 500);
    assert.deepEqual(await world.operations(), []);
  });

  it('faults a header that it must understand, unless a rule reads it or it is for someone else', async () => {
    const header = (more = '') => `<Tenant xmlns="urn:t" soap:mustUnderstand="true" ${more}>7</Tenant>`;
    await deploy(OPEN);
    for (const namespace of [V11, V12])
      assert.deepEqual(faultOf(await post(envelope(header(), namespace))), [500, 'soap:MustUnderstand']);
    assert.equal((await post(envelope(header('soap:actor="urn:gateway"')))).status, 200);
    await routed([rule('r', '//Header/Tenant', '7')], OPEN);
    assert.equal((await post(envelope(header()))).status, 200);
    await world.ended('r', 2);
  });

  it('names the request in its answer and in its fault', async () => {
    await deploy(OPEN);
    const action = `<a:Action ${ADDRESSING}>urn:orders/Place</a:Action>`;
    const { body } = await post(envelope(action + addressed('urn:a&amp;b'), V12));
    assert.match(body, /<wsa:Action>urn:orders\/PlaceResponse<.*<wsa:RelatesTo>urn:a&amp;b</);
    const fault = await post(envelope(`${addressed('urn:2')}<Other soap:mustUnderstand="1"/>`));
    assert.match(fault.body, /addressing\/fault<.*<wsa:RelatesTo>urn:2</);
    await world.ended('r');
  });

  it('reads MTOM as the envelope that it stands for, once', async () => {
    await deploy(guarded(), httpIn);
    const id = addressed(randomUUID());
    const include = '<Scan><x:Include xmlns:x="http://www.w3.org/2004/08/xop/include" href="cid:scan%40shop"/></Scan>';
    const main = () => [
      ['Content-Type: application/xop+xml; charset=UTF-8; type="text/xml"', 'Content-ID: <main>'],
      envelope(security('PasswordText') + id, V11, include),
    ];
    for (const parts of [
      [PDF, main()],
      [main(), PDF],
    ])
      assert.equal((await post(...related(...parts))).status, 200);
    assert.match((await post(...related(main()))).body, /attachment “scan%40shop”/);
    assert.deepEqual(await outcomes(2), ['completed', 'duplicate']);
    const [{ text, files }] = world.target.booked();
    assert.deepEqual([/<Scan>(.*)<\/Scan>/.exec(text)[1], files], ['AP8NCg==', undefined]);
    await assertNowhere(world, 'Geheimnis');
  });

  describe('cXML', () => {
    const CXML = { sender: 'cxml', credentials: { secret: 'abracadabra' } };
    const document = (content, mode = 'production', secret = 'abracadabra') =>
      `<cXML payloadID="${randomUUID()}"><Header><Sender><Credential><SharedSecret>${secret}</SharedSecret></Credential></Sender></Header><Request deploymentMode="${mode}">${content}</Request></cXML>`;
    const order = (mode) => document('<OrderRequest id="7"/>', mode);

    it('stores a test as Skipped, which uses up no id and ends no wait, unless a rule reads the mode', async () => {
      await deploy({ ...CXML, deliveryId: '//OrderRequest/@id' });
      for (const mode of ['test', 'production']) assert.match((await post(order(mode))).body, /code="200"/);
      assert.deepEqual(await outcomes(2), ['test-mode', 'completed']);
      await routed([rule('r')], CXML);
      await post(order('test'));
      assert.equal((await world.ended('d'))[0].reason, 'test-mode');
      assert.equal(world.target.calls.length, 1);
      await routed([rule('r', '//Request/@deploymentMode', 'test')], CXML);
      await post(order('test'));
      assert.equal((await outcomes(3))[2], 'completed');

      const passedOn = fn('passed', 'node.log(`signal ${/Mode="(\\w+)/.exec(msg.payload)[1]}`)');
      await world.red.deploy(tab(rawIn('/in', 's'), signal('s', 'passed', { ...CXML, value: '//@id' }), passedOn));
      for (const mode of ['test', 'production']) assert.equal((await post(order(mode))).status, 200);
      await until(() => world.red.log.includes('signal production'));
      assert.doesNotMatch(world.red.log, /signal test/);
    });

    it('answers a ProfileRequest with what its rules take', async () => {
      await routed([rule('r', '//InvoiceDetailRequest/@id', '1')], CXML);
      const { body } = await post(document('<ProfileRequest/>', 'test'));
      assert.match(body, /<Status code="200" text="OK"\/><ProfileResponse effectiveDate="\d{4}-/);
      assert.ok(body.includes(`<Transaction requestName="InvoiceDetailRequest"><URL>${world.red.url}/in</URL>`), body);
      assert.equal((await post(document('<ProfileRequest/>', 'test', 'wrong'))).status, 401);
      assert.deepEqual(await world.operations(), []);
    });

    it('reads a document with its attachments', async () => {
      await deploy(CXML);
      const main = [
        ['Content-Type: text/xml; charset=ISO-8859-1', 'Content-ID: <main>'],
        document('<OrderRequest by="Müller"/>'),
      ];
      assert.equal((await post(...related(main, PDF))).status, 200);
      await world.ended('r');
      const [{ text, files }] = world.target.booked();
      assert.match(text, /^<cXML.*Müller/);
      assert.deepEqual(
        files.map(({ fieldname, mimetype, buffer }) => [fieldname, mimetype, buffer.data]),
        [['scan@shop', 'application/pdf', [0, 255, 13, 10]]],
      );
      await assertNowhere(world, 'abracadabra');
    });
  });
});
