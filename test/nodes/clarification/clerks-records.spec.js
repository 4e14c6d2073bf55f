// What History shows of a record that a clerk has resent, edited or closed, and how it is found.
const assert = require('node:assert/strict');
const { dispatch, httpIn, result, route, rule, split, tab } = require('../../support/flows/flows');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { until } = require('../../support/wait');

onEachStore('A record in History', (world) => {
  const { http, called, send, call, openCase, reprocess } = world;
  const records = async (filter) => (await world.red.get(`operations?view=records&${filter}`)).items;
  const untilStatuses = (id, ...statuses) =>
    until(async () => {
      const found = await records(`route=${id}`);
      assert.deepEqual(found.map(({ status }) => status).toSorted(), statuses);
      return found;
    });

  it('keeps one row for each part when it is resent, and is not resent while a part is a case', async () => {
    const parts = [split('split', 'parts'), route('parts', 'erp', { key: 'id' }), http('erp', '', 'end')];
    await world.red.deploy(tab(httpIn('/in', 'lists'), route('lists', 'split'), parts, result('end')));
    world.target.answer = ({ id }) => (id === 2 ? 422 : 200);
    await send([{ id: 1 }, { id: 2 }]);
    await untilStatuses('parts', 'clarification', 'completed');
    const [list] = await untilStatuses('lists', 'completed');
    const refusal = await world.red.api('POST', `operations/${list.id}/resend`, {});
    assert.deepEqual([refusal.status, refusal.body.code], [409, 'parts-not-ended']);

    world.target.answer = () => 200;
    await reprocess(await openCase('parts'));
    for (const calls of [5, 7]) {
      await untilStatuses('parts', 'completed', 'completed');
      const [{ id }] = await untilStatuses('lists', 'completed');
      await call('POST', `operations/${id}/resend`, {});
      await until(() => called('erp').length === calls);
    }
    await untilStatuses('parts', 'completed', 'completed');
  });

  it('is found by part of a field or of its cause, and shows the edited value of its dispatch’s field', async () => {
    const searchFields = [{ name: 'Customer', field: 'customer' }];
    const inbox = dispatch('inbox', [rule('all')], [['orders']], { searchFields });
    const orders = [route('orders', 'erp', { key: 'id' }), http('erp', '', 'end'), result('end')];
    await world.red.deploy(tab(httpIn('/in', 'inbox'), inbox, orders));
    world.target.answer = ({ customer }) => (customer === 'Müller GmbH' ? { status: 422, body: 'Is blocked' } : 200);
    await send({ id: 'A', customer: 'Müller GmbH' }, { id: 'B', customer: 'Meier' });
    await untilStatuses('orders', 'clarification', 'completed');
    const keysFor = async (text) => (await records(`route=orders&part=${text}`)).map(({ key }) => key);
    assert.deepEqual(await Promise.all(['MÜLLER', 'blocked'].map(keysFor)), [['A'], ['A']]);

    await reprocess(await openCase('orders'), { payload: { id: 'A', customer: 'Neu AG' } });
    const [edited] = await untilStatuses('orders', 'completed', 'completed');
    assert.deepEqual([edited.fields, await keysFor('Neu AG')], [{ Customer: 'Neu AG' }, ['A']]);
    // Without an open case, a field's name finds nothing.
    assert.deepEqual(await keysFor('customer'), []);
  });

  it('says that it had gone through when its resend is given up', async () => {
    const id = await world.behindRoute([http('a', 200, 'end')], { key: 'id' });
    await send({ id: 1 }, { id: 1 });
    const [, older] = await untilStatuses(id, 'completed', 'completed');
    await call('POST', `operations/${older.id}/resend`, {});
    await call('POST', `cases/${(await openCase(id)).id}/close`, {});
    const [{ explanation }] = await untilStatuses(id, 'completed', 'failed');
    assert.match(explanation.message, /had been sent\. Sent again by a person\. It had gone through before that\.$/);
  });
});
