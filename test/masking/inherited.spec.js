// What was secret on arrival stays masked in all that comes of the record.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { editedPayload } = require('../../dist/lib/masking/edit');
const { recordView } = require('../../dist/lib/masking/record');
const { KnownSecrets } = require('../../dist/lib/masking/text/repeats');
const { dispatch, fn, gather, httpIn, node, result, route, split, step, tab } = require('../support/flows/flows');
const { tracedWorld } = require('../support/flows/traced-flows');
const { until } = require('../support/wait');

const RENAME = 'const { password, ...rest } = msg.payload; msg.payload = { ...rest, word: password }; return msg';
const base64 = (text) => Buffer.from(text).toString('base64');

describe('A secret that a flow renames', () => {
  const world = tracedWorld();
  const { http } = world;
  const refuse = (spell = String) =>
    (world.target.answer = ({ word }) => ({
      status: 422,
      body: { message: `Nobody signs in with ${spell(word)} here` },
    }));
  let count = 0;
  const further = (to, settings) => route(`further${++count}`, to, { attempts: 1, ...settings });

  /** All that the API says about the two newest cases, once they are there. */
  async function shown(nodes, ...records) {
    const open = async () => (await world.red.get('cases?status=open&limit=200')).items;
    const before = (await open()).length;
    await world.behindRoute(nodes, { attempts: 1 });
    await world.send(...records);
    const cases = await until(async () => (await open()).length === before + records.length && open());
    const paths = cases
      .slice(0, records.length)
      .flatMap(({ id, operation }) => [`cases/${id}`, `operations/${operation}`]);
    const answers = await Promise.all([...paths, 'routes', 'operations'].map((each) => world.red.get(each)));
    return { cases: cases.slice(0, records.length), first: answers[0], text: JSON.stringify(answers) };
  }

  const ways = {
    'in its own attempt': () => [fn('a', RENAME, 'b')],
    'behind two steps': () => [fn('a', RENAME, 's'), step('s', 't'), step('t', 'b')],
    'in a child’s child': () => {
      const second = further('b', { searchFields: [{ name: 'Word', field: 'word' }] });
      const first = further(second.id);
      return [fn('a', RENAME, first.id), first, second];
    },
    'in a part of a batch': () => {
      const next = further('b');
      return [fn('a', RENAME, 'j'), gather('j', 2, 's'), split('s', next.id), next];
    },
  };
  for (const [where, nodes] of Object.entries(ways)) {
    for (const size of [0, 20_000]) {
      it(`stays masked ${where}, with ${size} further bytes, and equal causes share a group`, async () => {
        const records = ['opensesame', 'Zq7'].map((password) => ({ password, note: 'n'.repeat(size) }));
        for (const last of [http('b', '', 'end'), fn('b', 'throw new Error(`Not ${msg.payload.word} again`)', 'end')]) {
          refuse();
          const { cases, text } = await shown([...nodes(), last], ...records);
          assert.doesNotMatch(text, /opensesame|Zq7/);
          assert.equal(cases[0].cause, cases[1].cause);
          assert.equal(cases[0].causeGroup, cases[1].causeGroup);
        }
        assert.deepEqual((await world.red.get('cases?search=opensesame')).items, []);
        assert.deepEqual(
          world
            .called('b')
            .map(({ word }) => word)
            .sort(),
          ['Zq7', 'opensesame'],
        );
      });
    }
  }

  it('stays masked in Base64 and in hexadecimal digits', async () => {
    const spellings = [base64, (word) => base64(`ab:${word}`), (word) => Buffer.from(word).toString('hex')];
    for (const spell of spellings) {
      refuse(spell);
      const { cases } = await shown(
        [...ways['behind two steps'](), http('b', '', 'end')],
        { password: 'sésame?>' },
        { password: 'Zq7' },
      );
      for (const { cause } of cases) assert.match(cause, /signs in with \*{8} here/);
    }
  });

  it('stays masked behind a step where a sign-in has given it', async () => {
    world.target.answer = (_, { url }) => (url.endsWith('?a') ? { body: { access_token: 'fresh-t0ken' } } : 422);
    const keep = fn('f', 'msg.bearer = JSON.parse(msg.payload).access_token; msg.payload = 1; return msg', 's');
    const { first } = await shown([http('a', '', 'f', { ret: 'txt' }), keep, step('s', 'b'), http('b', '', 'end')], {
      n: 1,
    });
    assert.equal(first.atStep.properties.bearer, '********');
  });

  it('stays masked in a failure that comes after its large record has completed', async () => {
    const late = 'const { word } = msg.payload; setTimeout(() => node.error(`Not ${word}`, msg), 2000); return msg';
    await world.behindRoute([fn('a', RENAME, 'b'), fn('b', late, 'end')], { timeout: 1 });
    await world.send({ password: 'opensesame', note: 'n'.repeat(20_000) });
    const { cause } = await until(async () =>
      (await world.red.get('cases')).items.find((each) => /“b”.*Not \S+$/.test(each.cause)),
    );
    assert.match(cause, /Not \*{8}$/);
  });

  it('gets its value back in an edit of the child, unless it would show there', async () => {
    refuse();
    const next = further('b');
    const { first } = await shown([fn('a', RENAME, next.id), next, http('b', '', 'end')], { password: 'Zq7', n: 1 });
    assert.deepEqual(first.record.payload, { n: 1, word: '********' });
    const edit = (payload) => world.red.api('POST', `cases/${first.id}/reprocess`, { payload });
    assert.equal((await edit({ word: 'x********' })).body.code, 'mask-misplaced');
    world.target.answer = () => 200;
    await edit({ n: 2, moved: 'is ********' });
    await until(() => world.called('b').length === 2);
    assert.deepEqual(world.called('b')[1], { n: 2, moved: 'is Zq7' });
    assert.doesNotMatch(JSON.stringify(await world.red.get(`cases/${first.id}`)), /Zq7/);
  });

  it('stays masked after a transform, in the items of a list, and where a node before the route renames it', async () => {
    const rule = {
      id: 'all',
      to: 'all',
      when: [],
      transforms: [{ target: 'root' }, { target: 'property', name: 'word', source: 'password' }],
    };
    await world.red.deploy(
      tab(
        httpIn('/transform', 'd'),
        dispatch('d', [rule], [['plain']]),
        httpIn('/before', 'f'),
        fn('f', RENAME, 'plain'),
        route('plain', 'end'),
        httpIn('/list', 'list'),
        route('list', 'end', { each: 'items' }),
        result('end'),
      ),
    );
    const body = { password: 'opensesame' };
    for (const to of ['/transform', '/before']) await world.red.post(to, body);
    await world.red.post('/list', { ...body, items: [{ word: 'opensesame' }] });
    const operations = [...(await world.ended('plain', 2)), ...(await world.ended('list'))];
    assert.deepEqual(
      operations.map(({ record }) => record.payload),
      Array(3).fill({ word: '********' }),
    );
  });

  it('is not stored from a SOAP header, and a SessionId in the body is masked', async () => {
    const envelope = (end) =>
      `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header><w:Security xmlns:w="urn:w"><w:Password Type="text">wss-geheim</w:Password></w:Security><Login apiKey="attribute-geheim"><AuthToken>token-geheim</AuthToken></Login><SessionHeader><sessionId><![CDATA[header-geheim]]></sessionId></SessionHeader></s:Header><s:Body><SessionId>body-session</SessionId></s:Body>${end}`;
    const input = node('in', 'http in', { url: '/soap', method: 'post', skipBodyParsing: true, to: 'soap' });
    await world.red.deploy(tab(input, route('soap', 'b', { sender: 'soap' }), http('b', 200, 'end'), result('end')));
    for (const end of ['</s:Envelope>', ''])
      await fetch(`${world.red.url}/soap`, {
        method: 'POST',
        headers: { 'content-type': 'text/xml' },
        body: envelope(end),
      });
    const operations = await world.ended('soap', 2);
    assert.doesNotMatch(JSON.stringify(operations), /geheim|body-session/);
    assert.match(world.target.calls[0].raw, /"text"><\/w:Password>.*body-session/);
    const files = fs.readdirSync(world.red.userDir, { recursive: true }).filter((name) => /\.(?:db|sqlite)/.test(name));
    const stored = files.map((name) => fs.readFileSync(path.join(world.red.userDir, name), 'latin1')).join();
    assert.deepEqual([stored.includes('body-session'), stored.includes('geheim')], [true, false]);
  });
});

describe('A record’s view', () => {
  const stored = (payload) => ({ payload, headers: {}, properties: {} });
  const shown = (payload) => recordView(stored(payload)).payload;

  it('masks a pair of elements, and an escaped document', () => {
    for (const form of [
      '<p><Name>Password</Name>\n<Value>X</Value></p>',
      '<d>&lt;Password&gt;X&lt;/Password&gt;</d>',
    ]) {
      const text = form.replace('X', 'opensesame');
      assert.equal(shown(text), form.replace('X', '********'));
      const edited = editedPayload(stored(text), `<r>${shown(text)}</r>`);
      assert.equal(edited.payload, `<r>${text}</r>`);
    }
  });

  it('leaves alone what only repeats a user’s name, or a fact about a secret', () => {
    const [mail, day] = ['anna@example.org', '2026-03-01'];
    const view = shown({
      mail,
      day,
      credentials: { username: mail },
      passwordChangedAt: day,
      tokens: 123456,
      n: 123456,
    });
    assert.deepEqual([view.mail, view.day, view.n], [mail, day, 123456]);
    assert.match(shown(`<r><UsernameToken><Username>${mail}</Username></UsernameToken><b>${mail}</b></r>`), /<b>anna/);
  });

  it('takes no name for such a fact that only ends in its letters', () => {
    const view = shown({ passwordUpdate: 'opensesame', secretAccount: 'hush-hush', note: 'opensesame or hush-hush' });
    assert.equal(view.note, '******** or ********#2');
  });

  it('can be edited where its asterisks are its own', () => {
    assert.deepEqual(editedPayload(stored({ card: '********1234' }), { card: '********4321' }).payload, {
      card: '********4321',
    });
  });
});

describe('Known secrets', () => {
  const found = (secrets, text) => new KnownSecrets(secrets).spansIn(text).map((span) => text.slice(...span));

  it('are each found among thousands that begin alike', () => {
    const secrets = Array.from({ length: 5000 }, (_, n) => `word-${n}`);
    assert.deepEqual(found(secrets, 'word-4999x, word-x and WORD-50001'), ['word-4999', 'WORD-500']);
  });

  it('are found in Base64 behind a path, across lines, and beside megabytes of it', () => {
    const lines = base64(`${'x'.repeat(50)} opensesame ${'y'.repeat(50)}`).replace(/.{76}/g, '$&\r\n');
    const text = `${Buffer.alloc(9e6, 200).toString('base64')} /api/v1/${base64('ü:opensesame')} ${lines}`;
    assert.deepEqual(found(['opensesame'], text).slice(0, 2), [base64('ü:opensesame'), lines.trim()]);
  });

  it('of three characters are found as words alone', () => {
    assert.deepEqual(found(['ate'], 'late, "ate" and rated'), ['ate']);
  });
});
