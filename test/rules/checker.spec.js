const assert = require('node:assert/strict');
const { adviseOnField } = require('../../dist/lib/document/fields/field-advice');
const { lookalikeIn } = require('../../dist/lib/document/fields/lookalikes');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');
const { lintRules } = require('../../dist/lib/rules/advice/lint');
const { lintReplyRules } = require('../../dist/lib/rules/advice/reply-lint');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { replyIn, ReplyRules } = require('../../dist/nodes/runtime/replies/reply-rules');

const STATUS = 'msg:statusCode';
const group = (conditions) => conditions.map(([field, op, value]) => ({ field, op, value }));
const rule = (outcome, ...conditions) => ({ outcome, when: conditions.length > 0 ? [group(conditions)] : [] });
const codes = (findings) => findings.map(({ level, problem }) => `${level} ${problem.code}`);
const outcomeOf = (rules, statusCode, payload = '') =>
  new ReplyRules(rules).judge(replyIn({ statusCode, payload })).match?.outcome;

describe('The checker', () => {
  it('answers a field that is written as a property of the message with the spelling to use', () => {
    for (const [field, meant] of [
      ['payload.id', 'id'],
      [' msg.payload.id ', 'id'],
      ['payload:id', 'id'],
      ['msg.payload', '$'],
      ['payload[0].id', '$[0].id'],
      ['payload..sku', '$..sku'],
      ['msg.req.body.id', 'id'],
      ['msg.topic', 'msg:topic'],
      ['msg:msg.topic', 'msg:topic'],
      ['msg:Topic', 'msg:topic'],
      ['msg.statuscode', STATUS],
      ['msg:status_code', STATUS],
      ['req.params.id', 'msg:req.params.id'],
      ["msg.req.headers['x-id']", 'header:x-id'],
      ['header.x-id', 'header:x-id'],
      ['reply.id', 'msg:reply.id'],
    ]) {
      const { level, problem } = adviseOnField(field);
      assert.deepEqual([field, level, problem.params.meant], [field, 'warning', meant]);
    }
    for (const field of ['reply.id', 'body.id', 'response.id', 'response.body.id', 'res.id'])
      assert.equal(adviseOnField(field, 'reply').problem.params.meant, 'id');
    assert.equal(adviseOnField('response.statusCode', 'reply').problem.params.meant, STATUS);
    for (const field of ['$.body.id', 'msg:reply.id', 'data.id', 'body'])
      assert.equal(adviseOnField(field, 'reply'), undefined);
  });

  it('answers a malformed field with the spelling to use', () => {
    for (const [field, words] of [
      ['lines[].sku', 'Write lines[*].sku.'],
      ['{{id}}', 'Write id.'],
      ['${customer.id}', 'Write customer.id.'],
      ['customer/name', "Write customer.name or, if this is one name, $['customer/name']."],
      ['id, type', 'Write one field here.'],
      ['{{id}}+{{type}}', 'Write one field here.'],
      ['lines[0', 'ends'],
    ]) {
      const { level, problem } = adviseOnField(field);
      assert.equal(level, 'error');
      assert.ok(inWords(problem).includes(words), inWords(problem));
    }
  });

  it('answers what looks like a placeholder with the one to write', () => {
    const paths = [
      '{id}',
      ':id',
      '${id}',
      '${msg.payload.id}',
      '<id>',
      '{ id }/x',
      'x?n=:id',
      'msg.payload.id',
      '{{a}}/:id',
    ];
    for (const path of paths) assert.equal(lookalikeIn(`/o/${path}`, true)?.params.meant, '{{id}}', path);
    for (const text of ['{id}', 'msg.payload.id', 'payload.id', 'Ref ${id}', '${msg.payload.id}'])
      assert.equal(lookalikeIn(text)?.params.meant, '{{id}}', text);
    assert.equal(lookalikeIn('/o/${TENANT}', true).code, 'environment-in-text');
    for (const path of [
      "/Orders('{{id}}')?$filter=t gt 10:30",
      '/v1/orders:batch/{{msg:reply.id}}',
      'https://msg.example.com:8443/a',
      '${PATH}',
    ])
      assert.equal(lookalikeIn(path, true), undefined, path);
    for (const text of [
      '<b>Note</b>',
      '{ order {id} }',
      '{"a":1}',
      'Ann <ann@example.com>',
      'payload.json',
      ':-)',
      '{a23e4567-e89b-12d3-a456-426614174000}',
    ])
      assert.equal(lookalikeIn(text), undefined, text);
  });

  it('reads a name behind a list in each of its items', () => {
    const value = { lines: [{ sku: 'X', taxes: [{ rate: 7 }] }, { sku: 'Y', tags: ['a'] }, null] };
    const holds = (condition, record = value) =>
      compileRules([{ to: 'a', when: [group([condition])] }]).match({ document: { kind: 'json', value: record } })
        .selected.length > 0;
    for (const condition of [
      ['lines.sku', 'eq', 'Y'],
      ['lines.taxes.rate', 'gt', 5],
      ['lines.tags', 'eq', 'a'],
      ['lines.length', 'eq', 3],
      ['lines.qty', 'notExists'],
    ])
      assert.ok(holds(condition), String(condition));
    for (const condition of [
      ['lines.sku', 'eq', 'Z'],
      ['lines.sku', 'neq', 'X'],
      ['lines.0.sku', 'eq', 'Y'],
    ])
      assert.ok(!holds(condition), String(condition));
    assert.ok(!holds(['lines.sku', 'eq', 'X'], [value]));
  });

  it('leaves sound fields alone, and reads a record’s own `payload` and `msg`', () => {
    for (const field of ['id', '$.payload.id', 'msg', 'payloads.id', 'header.number', 'msg:payload.id', '/a/payload'])
      assert.equal(adviseOnField(field), undefined, field);
    const value = { id: 0, payload: { id: 1 }, msg: { payload: { id: 2 } } };
    const when = [
      group([
        ['payload.id', 'eq', 1],
        ['msg.payload.id', 'eq', 2],
      ]),
    ];
    const { selected } = compileRules([{ to: 'a', when }]).match({ document: { kind: 'json', value } });
    assert.equal(selected.length, 1);
  });

  it('warns of a field that finds nothing in the node’s format', () => {
    const found = (field, format) => adviseOnField(field, 'record', format)?.problem.code;
    assert.deepEqual([found('Order.id', 'xml'), found('/Order/id', 'csv')], ['field-not-xml', 'field-only-xml']);
    for (const [field, format] of [
      ['//id', 'xml'],
      ['header:x-id', 'xml'],
      ['//id', 'auto'],
      ['id', 'json'],
    ])
      assert.equal(found(field, format), undefined);
  });

  it('warns of a value that is compared in another way than it reads', () => {
    const found = (value, op = 'eq') => codes(lintRules([{ to: 'a', when: [group([['f', op, value]])] }])).join();
    for (const [code, ...values] of [
      ['value-several', 'CH, NO, US', 'CH,NO', 'IT or ES', 'it oder es', 'a|b', 'red, green, blue', '401, 403'],
      ['value-several', 'CH/DE', '["CH","DE"]', '[CH, DE]'],
      ['value-negated', '!DE', '<> DE'],
      ['value-wildcard', '%cme%', 'Ac%', '%cme'],
      ['value-blank', ''],
      ['value-null', 'null'],
      ['value-truth-case', 'True', 'FALSE'],
      ['value-quoted', '"order"', "'order'", '„order“'],
      ['value-wildcard', 'SO*', '*@example.com', '4xx'],
      ['value-has-operator', '>= 100', '!=0'],
      ['value-is-field', '{{id}}', 'msg.topic', '$.total'],
    ])
      for (const value of values) assert.deepEqual([value, found(value)], [value, `warning ${code}`]);
    for (const value of ['100-200', '10%', 'N/A', 'EUR/USD', '[draft]']) assert.equal(found(value), '', value);
    assert.deepEqual(codes(lintRules([{ to: 'a', when: [group([['total', 'eq', '1000-2000']])] }])), [
      'warning value-range',
    ]);
    assert.equal(found('CH, NO', 'neq'), 'warning value-several');
    for (const value of ['order', 'Smith, John', '1,5', '1.234,56', '1,234.50', 'Black or white tea', '*', '007', 0])
      assert.deepEqual([value, found(value)], [value, '']);
  });
});

describe('Reply rules as people write them', () => {
  it('understand lists, classes and ranges of statuses', () => {
    const statuses = [200, 401, 403, 404, 500];
    for (const [field, op, value, matching] of [
      [STATUS, 'eq', '4xx', [401, 403, 404]],
      [STATUS, 'eq', '40X', [401, 403, 404]],
      [STATUS, 'eq', '401, 403', [401, 403]],
      [STATUS, 'eq', '401 403', [401, 403]],
      [STATUS, 'eq', '401 or 403', [401, 403]],
      [STATUS, 'eq', '400 - 403', [401, 403]],
      [STATUS, 'eq', '404 Not Found', [404]],
      [STATUS, 'eq', 404, [404]],
      [STATUS, 'in', ['401', '5xx'], [401, 500]],
      [STATUS, 'in', '401;403', [401, 403]],
      [STATUS, 'neq', '2xx, 404', [401, 403, 500]],
      ['msg:statuscode', 'eq', '500 ', [500]],
      ['msg: status_code', 'gte', '500', [500]],
    ]) {
      const rules = [rule('retry', [field, op, value])];
      const matched = statuses.filter((status) => outcomeOf(rules, status));
      assert.deepEqual([value, matched, codes(lintReplyRules(rules))], [value, matching, []]);
    }
    assert.equal(outcomeOf([rule('clarify', [STATUS, 'eq', 'ECONNREFUSED'])], 'ECONNREFUSED'), 'clarify');
  });

  it('are told what cannot be meant', () => {
    for (const [expected, ...rules] of [
      ['warning hidden-rule', rule('clarify', [STATUS, 'eq', '4xx']), rule('retry', [STATUS, 'eq', '401'])],
      ['error one-status-only', rule('retry', [STATUS, 'eq', '401'], [STATUS, 'eq', '403'])],
      ['error value-missing', rule('retry', [STATUS, 'eq', ''])],
      ['warning value-blank', rule('clarify', ['error', 'neq', ''])],
      ['error not-a-status', rule('retry', [STATUS, 'eq', 'Not Found'])],
      ['error not-a-status', rule('retry', [STATUS, 'eq', '>= 500'])],
      ['error not-a-status', rule('retry', [STATUS, 'startsWith', '5xx'])],
      ['error bad-bound', rule('retry', [STATUS, 'gte', '5xx'])],
      ['warning field-like-status', rule('retry', ['status', 'eq', '500'])],
      ['warning field-like-status', rule('retry', ['msg:status', 'gte', '500'])],
      ['error reply-field-ambiguous', rule('clarify', ['payload.ok', 'eq', 'false'])],
      ['error reply-field-ambiguous', { ...rule('clarify', ['ok', 'eq', 'false']), reason: 'msg.payload.error' }],
      ['error field-missing', rule('clarify', ['', 'eq', 'x'])],
      ['error outcome-missing', rule('done', ['ok', 'exists'])],
      ['warning success-without-condition', rule('completed')],
      ['warning reason-is-text', { ...rule('clarify', ['ok', 'eq', 'false']), reason: 'Customer unknown' }],
      [
        'warning always-holds',
        { outcome: 'clarify', when: ['200', '201'].map((status) => group([[STATUS, 'neq', status]])) },
      ],
      ['warning rule-without-condition', rule('clarify')],
      ['', rule('completed', ['status', 'eq', 'booked']), rule('clarify')],
      ['', rule('completed', [STATUS, 'eq', '500'], ['error', 'contains', 'duplicate'])],
    ])
      assert.equal(codes(lintReplyRules(rules)).join(), expected, JSON.stringify(rules));
  });

  it('make no success of a failed call by a condition that a success meets too', () => {
    for (const conditions of [
      [],
      [['error', 'empty']],
      [['status', 'neq', 'failed']],
      [[STATUS, 'neq', '404']],
      [[STATUS, 'neq', '']],
      [[STATUS, 'gte', '200']],
      [[STATUS, 'exists']],
      [['msg:status', 'neq', '500']],
    ]) {
      for (const outcome of ['completed', 'skipped']) {
        const rules = [rule(outcome, ...conditions), rule('clarify', [STATUS, 'eq', '422'])];
        const outcomes = [200, 422, 500, 'ECONNREFUSED'].map((status) => outcomeOf(rules, status, {}));
        assert.deepEqual(outcomes, [outcome, 'clarify', undefined, undefined], JSON.stringify(conditions));
      }
    }
  });

  it('make no success of a temporary failure or a 401 whose status they do not name, and say so', () => {
    const payload = { id: 7, code: 5001, errors: [], message: 'Session does not exist: TOKEN' };
    const headers = { 'content-type': 'application/json' };
    const exists = ['message', 'contains', 'exist'];
    for (const conditions of [
      [['errors.length', 'eq', '0']],
      [['header:content-type', 'contains', 'json']],
      [['code', 'gt', '0']],
      [exists],
      [['id', 'exists']],
      [['$', 'notEmpty']],
      [['msg:payload', 'notEmpty']],
      [[STATUS, 'lt', '600']],
      [[STATUS, 'regex', '[200-299]']],
      [[STATUS, 'neq', '200'], exists],
    ]) {
      const other = group([[STATUS, 'eq', '418']]);
      const rules = new ReplyRules([{ outcome: 'completed', when: [group(conditions), other] }]);
      const judge = (statusCode) => rules.judge(replyIn({ statusCode, headers, payload }));
      for (const status of [401, 408, 429, 500, 503]) {
        const { match, passedOver } = judge(status);
        assert.equal(match, undefined, `${conditions} ${status}`);
        assert.match(inWords(passedOver), new RegExp(`^Reply rule 1 .* msg:statusCode equals ${status}\\.$`));
      }
    }
  });

  it('make a success of a refusal only by its status or a value that it has', () => {
    const headers = { 'content-type': 'application/json' };
    const json = ['header:content-type', 'contains', 'json'];
    const judge = (conditions, statusCode, payload) =>
      new ReplyRules([rule('completed', ...conditions)]).judge(replyIn({ statusCode, headers, payload }));
    for (const [conditions, payload] of [
      [[['errors.length', 'eq', '0']], { errors: [], message: 'Bad request' }],
      [[['errors.length', 'lt', '1']], { errors: [] }],
      [[['errors', 'empty'], json], { message: 'Forbidden' }],
      [
        [
          ['errors', 'notExists'],
          ['id', 'exists'],
        ],
        { id: 7, message: 'Unknown customer' },
      ],
      [[['$', 'notEmpty']], 'Not found'],
    ]) {
      assert.equal(judge(conditions, 200, payload).match?.outcome, 'completed');
      for (const status of [400, 403, 404]) {
        const { match, passedOver } = judge(conditions, status, payload);
        assert.deepEqual([match, passedOver.code], [undefined, 'status-not-named'], `${conditions} ${status}`);
      }
      assert.equal(judge(conditions.concat([[STATUS, 'eq', '404']]), 404, payload).match?.outcome, 'completed');
    }
    assert.equal(judge([['code', 'eq', 'DUPLICATE']], 409, { code: 'DUPLICATE' }).match.outcome, 'completed');
  });

  it('read a SOAP fault that blames the sender as a refusal, also under 500', () => {
    const fault = (code) =>
      `<s:Envelope xmlns:s="urn:s"><s:Body><s:Fault><faultcode>s:${code}</faultcode><faultstring>Exists</faultstring></s:Fault></s:Body></s:Envelope>`;
    const rules = [rule('skipped', ['//faultstring', 'eq', 'Exists'])];
    assert.deepEqual(
      [outcomeOf(rules, 500, fault('Client')), outcomeOf(rules, 500, fault('Server'))],
      ['skipped', undefined],
    );
  });

  it('name a node’s error by msg:error, and an item’s failure by its own status', () => {
    const judge = (condition, msg, status) => new ReplyRules([rule('skipped', condition)]).judge(replyIn(msg), status);
    const failed = { payload: { id: 7 }, error: { message: 'duplicate key' } };
    assert.equal(judge(['msg:error.message', 'contains', 'duplicate'], failed).match.outcome, 'skipped');
    assert.equal(judge(['id', 'eq', 7], failed).passedOver.code, 'error-not-named');
    const item = { statusCode: 200, payload: { id: 7, status: 429 } };
    assert.equal(judge(['status', 'eq', '429'], item, 429).match.outcome, 'skipped');
    for (const condition of [
      ['id', 'exists'],
      [STATUS, 'eq', '200'],
    ])
      assert.match(inWords(judge(condition, item, 429).passedOver), /AND: status equals 429/);
  });

  it('are warned where any refusal would be a success', () => {
    const condition = [STATUS, 'lt', '500'];
    assert.deepEqual(codes(lintReplyRules([rule('completed', condition)])), ['warning refusal-made-success']);
    assert.deepEqual(lintReplyRules([rule('completed', condition, [STATUS, 'eq', '2xx'])]), []);
    assert.deepEqual(lintReplyRules([rule('completed', [STATUS, 'gte', '200'], [STATUS, 'lt', '300'])]), []);
  });

  it('read the reply at msg:reply, and on a call at its “into”, though the message has an earlier one', () => {
    const judge = (field, into, msg) =>
      new ReplyRules([{ ...rule('clarify', [field, 'eq', 'held']), reason: field }], into).judge(
        replyIn({ statusCode: 200, payload: { state: 'held' }, ...msg }),
      ).match?.reason;
    const earlier = { reply: { state: 'booked' } };
    assert.equal(judge('msg:reply.state'), 'held');
    assert.equal(judge('msg:reply.state', 'reply', earlier), 'held');
    assert.equal(judge('msg:erp.order.state', 'erp.order', earlier), 'held');
    assert.equal(judge('msg:replyOfOld.state', 'reply'), undefined);
  });

  it('make a success of a failure that they name, with a warning where any 500 would do', () => {
    assert.equal(outcomeOf([rule('completed', [STATUS, 'in', ['200', '409']])], 409), 'completed');
    const named = rule('skipped', ['code', 'eq', 'DUPLICATE'], [STATUS, 'eq', '500']);
    assert.equal(outcomeOf([named], 500, { code: 'DUPLICATE' }), 'skipped');
    assert.equal(lintReplyRules([rule('completed', [STATUS, 'eq', '4xx'])])[0].problem.params.status, '401, 408, 429');
    for (const [op, value] of [
      ['gte', '400'],
      ['eq', '5xx'],
      ['startsWith', '5'],
    ]) {
      const rules = [rule('completed', [STATUS, op, value])];
      assert.deepEqual(
        [outcomeOf(rules, 500), codes(lintReplyRules(rules))],
        ['completed', ['warning failure-made-success']],
      );
    }
  });
});
