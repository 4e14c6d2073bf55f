const { startTarget } = require('../support/servers/target');

/** A UUID in capitals, told from others by a number. */
const uuid = (number) => `ABCDEF${String(number).padStart(2, '0')}-12AB-4CDE-8FAB-0123456789AB`;

/**
 * Starts one server for all sources and targets of flows whose calls go to `${OUTSIDE}`, and name their node in the
 * header `x-call`. `sources` has the rows that a node reads. Any other node gets its body back, unless
 * `refusal(node, body)` gives another answer.
 */
async function startOutside() {
  const outside = await startTarget((body, { headers: { 'x-call': name } }) => {
    const rows = outside.sources[name];
    if (!rows) return outside.refusal(name, body) ?? { body };
    return { body: rows.filter(({ changed }) => body.since === null || changed >= body.since) };
  });
  const callsOf = (name) => outside.calls.filter(({ headers }) => headers['x-call'] === name);
  return Object.assign(outside, {
    env: { OUTSIDE: outside.url },
    sources: {},
    refusal: () => undefined,
    callsOf,
    bodiesOf: (name) => callsOf(name).map(({ body }) => body),
  });
}

module.exports = { startOutside, uuid };
