// Flows with maps that look up entries, in front of a target that books what it is sent.
const { withCalls } = require('./call-flows');
const { node } = require('./flows');

/** A map that keeps the record, and puts the value for each `from` in its place. */
const lookUp = (id, to, fields, properties) =>
  node(id, 'dispatch-map', {
    name: id,
    keep: true,
    fields: fields.map((field) => ({ to: field.from, ...field })),
    to,
    ...properties,
  });

/** Each test has tables of its own: `world.table`, and `world.other`. */
function withTables(title, declare, only) {
  withCalls(
    title,
    (world, kind) => {
      let count = 0;
      beforeEach(() => Object.assign(world, { table: `codes ${++count}`, other: `ids/${count}` }));
      const pathOf = (table = world.table) => `tables/${encodeURIComponent(table)}`;
      const list = (entries) => Object.entries(entries).map(([key, value]) => ({ key, value }));
      declare(
        Object.assign(world, {
          pathOf,
          save: (entries, table) => world.call('POST', `${pathOf(table)}/entries`, { entries: list(entries) }),
          async entries(table, query = '') {
            const { items } = await world.red.get(`${pathOf(table)}/entries?${query}`);
            return Object.fromEntries(items.map(({ key, value }) => [key, value]));
          },
          trail: async (table) => (await world.red.get(`${pathOf(table)}/trail`)).items,
          groups: async () => (await world.red.get(`cases/groups?route=${world.route}`)).items,
        }),
        kind,
      );
    },
    only,
  );
}

module.exports = { lookUp, withTables };
