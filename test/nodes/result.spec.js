const assert = require('node:assert/strict');
const { result, route, tab } = require('../support/flows/flows');
const { helper, useTestHelper } = require('../support/node-red/test-helper');
const { until } = require('../support/wait');

const nodes = [require('../../dist/nodes/route/route'), require('../../dist/nodes/result/result')];

describe("A result node's status", () => {
  useTestHelper();
  const shows = (fill, text) => until(() => helper.getNode('end').status.calledWithMatch({ fill, text }), text);

  it('is the outcome that its reply rule has chosen', async () => {
    const replyRules = [{ when: [[{ field: 'known', op: 'eq', value: 'true' }]], outcome: 'skipped' }];
    await helper.load(nodes, tab(route('r', 'end'), result('end', { replyRules })));
    helper.getNode('r').receive({ payload: { known: true } });
    await shows('grey', 'skipped');
  });

  it('says that a message comes from no route', async () => {
    await helper.load(nodes, tab(result('end')));
    helper.getNode('end').receive({ payload: 1 });
    await shows('red', 'not from a route');
  });

  it('says that its reply rules are invalid', async () => {
    await helper.load(nodes, tab(result('end', { replyRules: [{ when: [], outcome: 'done' }] })));
    await shows('red', 'invalid settings');
  });
});

describe('A field in a reply rule', () => {
  const { replyIn, ReplyRules } = require('../../dist/nodes/runtime/replies/reply-rules');
  const rulesOn = (field, reason) =>
    new ReplyRules([{ when: [[{ field, op: 'eq', value: 'no' }]], outcome: 'clarify', reason }]);

  const payload = { success: 'no' };
  for (const [field, meant, msg] of [
    ['payload.success', 'success', { payload }],
    [' msg.payload.success', 'success', { payload }],
    ['payload[0].success', '$[0].success', { payload: [payload] }],
    ['msg.payload', '$', { payload: 'no' }],
    ['statusCode', 'msg:statusCode', { statusCode: 'no' }],
    ['msg.statusCode', 'msg:statusCode', { statusCode: 'no' }],
    ['rc.code', 'msg:rc.code', { rc: { code: 'no' } }],
    ["msg.headers['x-booked']", 'header:x-booked', { headers: { 'x-booked': 'no' } }],
  ]) {
    it(`is refused as ${field.trim()}, in favour of ${meant}`, () => {
      const offersIt = ({ problem }) => problem.code === 'reply-field-ambiguous' && problem.params.meant === meant;
      assert.throws(() => rulesOn(field), offersIt);
      assert.throws(() => rulesOn('success', field), offersIt);
      assert.equal(rulesOn(meant).judge(replyIn(msg)).match.outcome, 'clarify');
    });
  }

  it("reads the reply's own property of such a name", () => {
    const reply = { payload: { payload, msg: 'Unknown customer' } };
    assert.equal(rulesOn('$.payload.success', 'msg').judge(replyIn(reply)).match.reason, 'Unknown customer');
  });
});
