// On such a path, Node-RED parses the body although “Do not parse request body” is switched on.
const assert = require('node:assert/strict');
const { call, dispatch, httpIn, rawIn, result, route, rule, tab } = require('../../support/flows/flows');
const { shareNodeRed } = require('../../support/node-red/shared-node-red');
const { VENDORS } = require('../../senders/vendors');

const JSON_TYPE = { 'content-type': 'application/json' };
const LONG = '12345678901234567891';

describe('A raw body on a path with a parameter', () => {
  const world = shareNodeRed();
  const behind = (properties) => [route('r', 'call', properties), call('call', world.target.url, 'end'), result('end')];

  it('keeps every digit, for the rules, the key and the target', async () => {
    const routing = dispatch('d', [rule('r', 'id', LONG)], [['r']]);
    await world.red.deploy(tab(rawIn('/in/:shop', 'd'), httpIn('/parsed/:shop', 'r'), routing, behind({ key: 'id' })));
    await world.red.post('/in/north', `{"id":${LONG}}`, JSON_TYPE);
    const [{ key, status }] = await world.ended('r');
    assert.deepEqual([key, status], [LONG, 'completed']);
    assert.deepEqual(world.target.booked(), [{ id: LONG }]);
    assert.equal((await world.red.post('/parsed/north', `{"id":${LONG}}`, JSON_TYPE)).body.code, 'rounded-number');
  });

  it('is refused for a sender that signs, with the cause', async () => {
    const secret = 'a-secret-of-the-shop';
    await world.red.deploy(tab(rawIn('/in/:shop', 'r'), behind({ sender: 'shopify', credentials: { secret } })));
    const headers = { ...JSON_TYPE, ...VENDORS.shopify.sign('{}', secret, { id: '1' }) };
    const { status, body } = await world.red.post('/in/north', '{}', headers);
    assert.ok(status >= 400);
    assert.match(body.message, /a path without a :parameter/);
  });
});
