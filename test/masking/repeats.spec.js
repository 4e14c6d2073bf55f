const assert = require('node:assert/strict');
const fc = require('fast-check');
const { OpenAttempt } = require('../../dist/lib/engine/attempts/open-attempt');
const { RoutePlanner } = require('../../dist/lib/intake/route-planner');
const { Censor } = require('../../dist/lib/masking/censor');
const { mayHoldSecrets, secretsIn, secretsOfRecord } = require('../../dist/lib/masking/collect');
const { maskedResult } = require('../../dist/lib/masking/result');
const { describe: say, excerpt, problem } = require('../../dist/lib/model/problems/problem');
const { encode } = require('../../dist/lib/store/encoding');
const { ESCAPES } = require('./secrets');

const M = '********';
const recordOf = (payload, rest) => ({ payload, headers: {}, properties: {}, ...rest });
const masked = (text, ...secrets) => new Censor(() => secrets).text(text);

describe('A secret that is repeated without its name', () => {
  const piece = fc.constantFrom(...Array.from('ab1&<>"\'\\/%+ü€😀#;'), ' a', '%41', '&amp;', '\\n');
  const secrets = fc.string({ unit: piece, minLength: 2, maxLength: 12 }).map((middle) => `Zq7x${middle}Wv`);
  const escapes = fc.array(fc.constantFrom(...Object.values(ESCAPES)), { maxLength: 2 });
  const escaped = (secret, layers) => layers.reduce((text, escape) => escape(text), secret);

  it('is masked under any layers of escapes', () => {
    const holds = (secret, layers) => assert.equal(masked(`No (${escaped(secret, layers)}).`, secret), `No (${M}).`);
    void fc.assert(fc.property(secrets, escapes, holds), { seed: 1, numRuns: 3000 });
  });

  it('is masked wherever it was cut off', () => {
    const holds = (secret, layers, at) => {
      const written = escaped(secret, layers);
      const head = escaped('Zq7x', layers).length;
      const text = excerpt(`No ${written}`, 3 + head + (at % (written.length - head)));
      assert.equal(masked(text, secret), `No ${M}…`);
    };
    void fc.assert(fc.property(secrets, escapes, fc.nat(), holds), { seed: 1, numRuns: 3000 });
  });

  it('is masked however many secrets the record has', () => {
    const users = Array.from({ length: 5000 }, (_, n) => ({ password: `pw-${n}-x` }));
    assert.equal(masked('Bad pw-4711-x', ...secretsIn({ users })), `Bad ${M}`);
  });

  it('is found in every form of record', () => {
    const login = '{"password":"p\\u00e4ss&1"}';
    for (const record of [
      recordOf({ options: [{ value: 'päss&1', name: 'password' }] }),
      recordOf('<a><Password>p&#228;ss&amp;1</Password></a>'),
      recordOf(`${login},`),
      recordOf(Buffer.from(`\ufeff${login}`, 'utf16le')),
      recordOf(Buffer.from('pwd: päss&1', 'latin1')),
      recordOf(Buffer.concat([Buffer.from('pwd: päss&1\n'), Buffer.from([0xff])])),
      recordOf({ body: login }),
      recordOf({ db: 'postgres://shop:p%C3%A4ss%261@db/x' }),
      recordOf({}, { properties: { url: '/in?code=p%C3%A4ss%261' } }),
      recordOf({}, { properties: { login: new Map([['pwd', 'päss&1']]) } }),
      recordOf({}, { headers: { 'x-shop-key': 'päss&1' } }),
      recordOf({}, { request: { params: {}, query: { code: 'päss&1' } } }),
    ]) {
      assert.ok(mayHoldSecrets(encode(record)), encode(record));
      assert.equal(masked('Bad päss&1', ...secretsOfRecord(record)), `Bad ${M}`, encode(record));
    }
  });

  it('is found in a message that contains itself, or cannot be read to its end', () => {
    const msg = { token: 'abcd' };
    Object.assign(msg, { a: msg, b: msg, c: [msg] });
    Object.defineProperty(msg, 'live', { enumerable: true, get: () => assert.fail() });
    assert.deepEqual(secretsIn(msg), ['abcd']);
  });

  it('may be one that only the reply names', () => {
    const reply = { status: 400, text: '{"access_token":"f00dfeed42","error":"f00dfeed42 has expired"}' };
    const cause = problem('target', 'target-said', { text: 'f00dfeed42 has expired' });
    assert.doesNotMatch(JSON.stringify(maskedResult({ reply, problem: cause })), /f00d/);
  });

  it('is not quoted by a syntax error or a misfit', () => {
    const schema = JSON.stringify({ properties: { password: { type: 'number' }, copy: { type: 'number' } } });
    const long = 'Zq7x'.repeat(30);
    for (const payload of [
      '{"password": "ab"Zq7xZq7x"}',
      '{"password": Zq7xZq7x}',
      '{"password": "ab\\Zq7xZq7x"}',
      '<a><Password>ab&Zq7x;cd</Password></a>',
      { password: long, copy: long },
    ]) {
      const [{ cause }] = new RoutePlanner('r', { schema }, 1e6).plan({ record: recordOf(payload) });
      assert.doesNotMatch(say(cause.problem), /q7x/);
    }
  });
});

describe('Masking a result', () => {
  it('leaves alone business data, names from the flow, and reasons that are codes', () => {
    const text = '{"key":"A-17","code":"E42","businessKey":"B-1","author":"Ann","sessionTitle":"Opening"}';
    const cause = problem('flow', 'flow-chose-failed', { node: 'Token: fetch' });
    const result = { outcome: 'failed', reason: cause.code, problem: cause, reply: { status: 422, text } };
    assert.deepEqual(
      maskedResult(result, () => ['failed', 'fetch']),
      result,
    );
  });

  it('reads the record only if there is text to mask, and then once', () => {
    let reads = 0;
    const claim = { record: encode(recordOf({ password: 'hunter2' })) };
    const attempt = new OpenAttempt(claim, { settle: async () => {}, setIdle() {}, ended() {}, failureAtTarget() {} });
    attempt.record = () => (reads++, JSON.parse(claim.record));
    attempt.end({ outcome: 'completed', calls: [{ reply: null }, { reply: 'OK' }] });
    attempt.end({ outcome: 'retry', problem: problem('target', 'timeout', { seconds: 1 }) });
    assert.equal(reads, 0);
    for (const reason of ['first', 'second']) attempt.end({ outcome: 'failed', reason });
    assert.equal(reads, 1);
  });
});
