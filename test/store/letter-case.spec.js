const assert = require('node:assert/strict');
const { onEachDatabase } = require('../support/store/databases');
const { addRoute, openEngine } = require('../support/store/engine');

onEachDatabase('Part of a key', (store) => {
  it('is found in any letter case, also with a Turkish İ or a final sigma', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id' });
    const parts = {
      'İZMİR-777': ['İZMİR', 'ZMİR', 'izmir-777'],
      'ΚΟΣΜΟΣ-10010': ['ΚΟΣΜΟΣ-100', 'κοσμος-100', 'κοσμοσ-100'],
      'οδος-5': ['ΟΔΟΣ', 'δος'],
      'MÜLLER-1': ['üll', 'ÜLL'],
    };
    for (const id of Object.keys(parts)) await route.send({ id });
    for (const [key, texts] of Object.entries(parts)) {
      for (const filter of texts.flatMap((text) => [{ part: text }, { q: text }])) {
        const found = await engine.read('findOperations', { ...filter, limit: 10 });
        assert.deepEqual(
          found.map((each) => each.spelling ?? each.key),
          [key],
          JSON.stringify(filter),
        );
      }
    }
  });
});
