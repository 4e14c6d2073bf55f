// The soak's routes to a target that knows no idempotency key. On each, one branch books the customer, and another the
// order and then, behind a Split, its lines under the number that the target has given the order.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { call, fn, node, result, route, split } = require('../../support/flows/flows');
const { startTarget } = require('../../support/servers/target');

const LINES = [1, 2, 3];
const linesOf = (id) => `${JSON.stringify(LINES)}.map((line) => ({ id: ${id} + '.' + line, order: number }))`;

/** Call nodes, which ask the target whether a write has arrived. */
function checkedRoute(url) {
  const write = (name, to) =>
    node(`checked ${name}`, 'dispatch-call', {
      name,
      connection: 'books',
      path: `/${name}`,
      check: `/${name}?id={{id}}`,
      checkField: 'number',
      to,
    });
  return [
    // A check that finds nothing is believed only after the timeout.
    { id: 'books', type: 'dispatch-connection', name: 'Books', url, timeout: 3 },
    route('checked', ['checked customer', 'checked order'], { key: 'id' }),
    write('customer'),
    write('order', 'checked lines'),
    fn(
      'checked lines',
      `const { number } = msg.reply; msg.payload = ${linesOf('msg.payload.id')}; return msg;`,
      'checked split',
    ),
    split('checked split', 'checked line'),
    write('line'),
  ];
}

/** HTTP Request nodes, for which a person is asked. */
function askedRoute(url) {
  const write = (name, to) => call(`asked ${name}`, `${url}/${name}`, to, { ret: 'obj' });
  const lines = `const { number } = msg.payload; msg.headers = {}; msg.payload = ${linesOf('msg.dispatch.key')}; return msg;`;
  return [
    route('asked', 'asked brief', { key: 'id' }),
    fn('asked brief', 'msg.payload = { id: msg.payload.id }; return msg;', ['asked customer', 'asked order']),
    write('customer', 'asked end'),
    write('order', 'asked lines'),
    fn('asked lines', lines, 'asked split'),
    split('asked split', 'asked line'),
    write('line', 'asked end'),
    result('asked end'),
  ];
}

/**
 * It books whatever it takes, however often. `moodOf(entry)` gives a number from 0 to 1 for each write: 1% are refused,
 * 5% get a 503, 1% are cut off before they are booked, and 3% after.
 */
async function startBooks(moodOf) {
  const books = new Map();
  const counts = { bookings: 0, cutOff: 0, found: 0, missing: 0 };
  const find = (path, id) => books.get(`${path} ${id}`) ?? [];

  function check({ pathname, searchParams }) {
    const [booking] = find(pathname, searchParams.get('id'));
    counts[booking ? 'found' : 'missing'] += 1;
    return booking ? { body: booking, headers: { 'content-type': 'application/json' } } : 404;
  }

  async function book(path, { id, order }) {
    const mood = moodOf(`${path} ${id}`);
    if (mood < 0.06) return mood < 0.01 ? 422 : 503;
    if (mood < 0.07) throw new Error('Cut off before it is booked');
    const booking = { number: ++counts.bookings, order };
    books.set(`${path} ${id}`, [...find(path, id), booking]);
    await sleep(mood * 10);
    if (mood >= 0.1) return { status: 201, body: booking, headers: { 'content-type': 'application/json' } };
    counts.cutOff += 1;
    throw new Error('Cut off after it is booked');
  }

  const target = await startTarget((body, { url }) => (body ? book(url, body) : check(new URL(url, target.url))));
  return Object.assign(target, { counts, find });
}

function accountForWrites(acknowledged, { find, counts }, { operations, cases }) {
  const orders = acknowledged.filter(({ way }) => way === 'checked' || way === 'asked');
  for (const name of ['checked', 'asked']) {
    const completed = operations.filter(({ route: id, status }) => id === name && status === 'completed');
    assert.equal(completed.length, orders.filter(({ way }) => way === name).length, name);
  }
  function onlyBooking(path, id) {
    const found = find(path, id);
    assert.equal(found.length, 1, `${path} ${id} was booked ${found.length} times`);
    return found[0];
  }
  for (const { id } of orders) {
    onlyBooking('/customer', id);
    const { number } = onlyBooking('/order', id);
    for (const line of LINES)
      assert.equal(onlyBooking('/line', `${id}.${line}`).order, number, `the order of ${id}.${line}`);
  }
  assert.equal(counts.bookings, orders.length * (2 + LINES.length), 'something else was booked');

  const questions = cases.filter(({ code }) =>
    ['outcome-unknown', 'request-changed', 'sent-before-edit'].includes(code),
  );
  const needless = questions.filter(({ route: id, code }) => id === 'checked' || code !== 'outcome-unknown');
  assert.deepEqual(needless, [], 'a person was asked what a check or the record could tell');
  return {
    'bookings without a key, none twice': counts.bookings,
    'of those, cut off by the target': counts.cutOff,
    'checks that found the write': counts.found,
    'checks that did not': counts.missing,
    'questions to a person': questions.length,
  };
}

module.exports = { accountForWrites, askedRoute, checkedRoute, startBooks };
