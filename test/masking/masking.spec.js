const assert = require('node:assert/strict');
const fc = require('fast-check');
const { Censor } = require('../../dist/lib/masking/censor');
const { editedPayload } = require('../../dist/lib/masking/edit');
const { recordView } = require('../../dist/lib/masking/record');
const { describe: say, problem } = require('../../dist/lib/model/problems/problem');

const M = '********';
const recordOf = (payload, contentType) => ({ payload, headers: {}, properties: {}, contentType });
const shown = (payload) => recordView(recordOf(payload)).payload;
const edit = (payload, change) => editedPayload(recordOf(payload), change(shown(payload)))?.payload;

describe('Masking', () => {
  it('refuses an edit that still has a character that could not be read', () => {
    const latin1 = Buffer.from('{"a":"Müller",\n"b":"Köln"}', 'latin1');
    const mend = () => latin1.toString().replace('\ufffd', 'ü');
    assert.throws(() => edit(latin1, mend), { code: 'illegible-character', message: /^Line 2/ });
    assert.deepEqual(
      edit(latin1, () => mend().replace('\ufffd', 'ö')),
      { a: 'Müller', b: 'Köln' },
    );
  });

  it('hides values under secret names at any depth, and nothing else', () => {
    const open = { author: 'A', passenger: 'B', secretary: 'C', key: 'D', authorization_code: 'E', has_password: true };
    const payload = {
      ...open,
      users: [{ Password: 'one', api_key: 42 }],
      credentials: { user: 'u', more: ['one'] },
      options: [{ name: 'accessToken', value: 'five' }],
      url: 'https://erp.example/?token=six&page=2',
    };
    assert.deepEqual(shown(payload), {
      ...open,
      users: [{ Password: M, api_key: `${M}#2` }],
      credentials: { user: `${M}#3`, more: [M] },
      options: [{ name: 'accessToken', value: `${M}#4` }],
      url: `https://erp.example/?token=${M}#5&page=2`,
    });
  });

  for (const text of [
    '<cXML><Credential domain="DUNS"><Identity>shop</Identity><SharedSecret>\n @ </SharedSecret></Credential></cXML>',
    '<w:Security xmlns:w="u" xmlns:token="urn:t"><w:Password Type="text">@</w:Password><token:a>1</token:a></w:Security>',
    '<a><Secret><![CDATA[@]]></Secret><Secret/><b>1</b></a>',
    `<a id="1" clientSecret = '@'/>`,
    '<a><Extrinsic name="Password">@</Extrinsic><add key="ApiKey" value="@"/></a>',
    '<a><Password>@</Pasword><b>1</b>',
    '<a><Password>@',
    '<a>No token<![CDATA[<b><Password>@</Password></b>]]></a>',
    '<a>{&quot;token&quot;:&quot;@&quot;}</a>',
    '{"id": 1, "password": "@",}',
    '{"id": 1, "password": "@',
    "{id: 1, password: '@'}",
    '{"credentials": {"user": "@", "list": ["@"]}, "id": "1",}',
    '{"body": "{\\"token\\":\\"@\\"}",}',
    'user=shop&password=@&id=1',
    'See https://erp.example/in?page=2&key=@&code=@&sig=@ for more',
    '<a href="/in?page=2&amp;key=@&amp;id=1"/>',
    '{"url": "/in?page=2\\u0026code=@\\u0026id=1",}',
    '{"name": "password", "value": "@",}',
    'Order 1\nPassword: @\nThanks',
    'Sent Authorization: Bearer @ to postgres://shop:@@db/x',
  ]) {
    it(`hides the secret in ${JSON.stringify(text)}`, () => {
      const [real, masked] = ['hunter2', M].map((value) => text.replace(/@(?!db)/g, value));
      assert.equal(shown(real), masked);
      assert.doesNotMatch(Buffer.from(shown(Buffer.from(real)), 'base64').toString(), /hunter2/);
      assert.doesNotMatch(shown(Buffer.from(real)), /hunter2/);
    });
  }

  it('hides secrets in properties, Maps, and bytes of an unknown character set', () => {
    const payload = Buffer.from('{"name":"Müller","password":"hunter2"}', 'latin1');
    const view = recordView({ payload, headers: {}, properties: { login: new Map([['token', 'abc']]), n: 1n } });
    assert.equal(view.format, 'bytes');
    assert.equal(Buffer.from(view.payload, 'base64').toString('latin1'), `{"name":"Müller","password":"${M}"}`);
    assert.deepEqual(view.properties, { login: { token: M }, n: '1' });
  });

  it('hides secrets in causes, replies and near misses', () => {
    const censor = new Censor(() => ['hunter2']);
    const misfit = (field) => problem('data', 'misfit-form', { field, value: '"abc"', wanted: 'uuid' });
    const sentence = say(censor.problem(problem('data', 'schema-misfit', {}, [misfit('$.token'), misfit('$.id')])));
    assert.match(sentence, /\$\.token is \*{8}, .* \$\.id is "abc"/);
    const { text } = censor.reply({ status: 401, text: '{"error":"hunter2 is wrong","refresh_token":"xyz"}' });
    assert.equal(text, `{"error":"${M} is wrong","refresh_token":"${M}"}`);
    const condition = { field: '//SharedSecret', op: 'eq', value: 'right' };
    const nearMiss = censor.nearMiss({ rule: 'r', condition, found: [{ type: 'text', value: 'wrong' }] });
    assert.deepEqual([nearMiss.condition.value, nearMiss.found], [M, [{ type: 'text', value: M }]]);
    assert.doesNotMatch(JSON.stringify(nearMiss), /right|wrong/);
  });

  it('copes with megabytes of what looks like the start of a secret', () => {
    for (const piece of [
      '<token',
      '<token>',
      'token',
      'token:',
      'token="\\',
      'token:{',
      '://a:',
      '?key=',
      'key ',
      '<!key',
      '<a key',
      '?a=\\',
      '"name":"token","value":"',
      '<![CDATA[token',
      ' ',
    ]) {
      assert.equal(typeof shown(`token ${piece.repeat(2 ** 21 / piece.length)}`), 'string');
    }
  });
});

describe('An edited payload', () => {
  const users = { users: ['a', 'b', 'c'].map((name) => ({ name, password: `secret of ${name}` })) };
  const xml = '<a token="x&amp;y">\r\n<SharedSecret>1 &lt; 2</SharedSecret><n>1</n></a>';

  it('gives each mask its own secret, however the list is rearranged', () => {
    const { users: result } = edit(users, ({ users: [a, , c] }) => ({ users: [{ ...c, name: 'C' }, a] }));
    assert.deepEqual(result, [{ name: 'C', password: 'secret of c' }, users.users[0]]);
  });

  it('keeps secrets in XML, and takes a new one where it is typed', () => {
    assert.equal(
      edit(xml, (text) => text.replace('<n>1', '<n>2')),
      xml.replace('<n>1', '<n>2'),
    );
    assert.equal(
      edit(xml, (text) => text.replace(`${M}#2`, 'new')),
      xml.replace('1 &lt; 2', 'new'),
    );
  });

  it('keeps secrets while a broken body is mended, as text or as an object', () => {
    const broken = Buffer.from('{"password": "a\\"b", "id": 1,}');
    assert.deepEqual(
      edit(broken, (text) => text.replace(',}', '}')),
      { password: 'a"b', id: 1 },
    );
    assert.deepEqual(
      edit(broken, () => ({ password: M })),
      { password: 'a"b' },
    );
  });

  it('is no edit if nothing has changed', () => {
    assert.equal(
      edit(users, (same) => same),
      undefined,
    );
    assert.equal(
      edit(users, (same) => JSON.stringify(same, null, 2)),
      undefined,
    );
    assert.equal(
      edit(xml, (text) => `${text.replace('\r', '')}\n`),
      undefined,
    );
  });

  it('refuses a mask that was changed, or moved to where its secret would show', () => {
    for (const payload of [{ comment: M }, { password: `${M}#9` }, { password: `${M}x` }]) {
      assert.throws(() => edit(users, () => payload), { code: 'mask-misplaced' });
    }
    assert.throws(() => edit(xml, () => `<a><n>${M}</n></a>`), { code: 'mask-misplaced' });
    assert.throws(() => edit(xml, () => ({ token: M })), { code: 'mask-misplaced' });
  });

  it('leaves alone asterisks that the sender wrote', () => {
    const card = { card: '************4242', token: M };
    assert.deepEqual(
      edit(card, (same) => ({ ...same, id: 1 })),
      { ...card, id: 1 },
    );
  });

  it('refuses a stray mask also where the edit drops asterisks that the sender wrote', () => {
    const card = { card: '************4242', token: 'abc' };
    assert.throws(() => edit(card, () => ({ comment: M })), { code: 'mask-misplaced' });
    assert.throws(() => edit(card, () => ({ token: `${M}x` })), { code: 'mask-misplaced' });
  });

  it('refuses broken text without quoting a secret', () => {
    assert.throws(() => edit(users, () => '"users": []}'), { code: 'broken-json' });
    assert.throws(() => edit(xml, (text) => text.slice(0, -2)), { code: 'broken-xml' });
    for (const before of ['"id": 1 ', '"i": 1 "a":1,', '']) {
      assert.throws(
        () => edit(`{${before}"pwd":hunter2hunter2hunter2hunter2}`, (text) => text.replace('}', ' }')),
        ({ code, message }) => code === 'broken-json' && !message.includes('hun'),
      );
    }
  });

  it('keeps long ids exact, and refuses one that has been rounded', () => {
    assert.deepEqual(
      edit({}, () => '{"id": 9007199254740993}'),
      { id: '9007199254740993' },
    );
    assert.throws(() => edit({}, () => ({ id: 2 ** 53 })), { code: 'send-as-text' });
  });

  it('keeps Dates and Buffers that it has not touched', () => {
    const payload = { at: new Date(0), file: Buffer.from([1, 2]), n: 1 };
    assert.deepEqual(
      edit(payload, (same) => ({ ...same, n: 2 })),
      { ...payload, n: 2 },
    );
  });

  it('changes nothing but what was changed', () => {
    const name = fc.constantFrom('password', 'token', 'name', 'value', 'id', 'items');
    const piece = fc.constantFrom(
      'token=',
      'token',
      '<secret>',
      '</secret>',
      '"',
      ':',
      ' ',
      'a',
      'b',
      '&',
      '{',
      '}',
      '\n',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.string({ unit: piece }),
        fc.integer(),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(name, tie('value'), { noNullPrototype: true }),
      ),
    }));
    const holds = (data) =>
      assert.deepEqual(
        edit({ data }, (same) => ({ ...same, added: 1 })),
        { data, added: 1 },
      );
    void fc.assert(fc.property(value, holds), { seed: 1, numRuns: 3000 });
  });
});
