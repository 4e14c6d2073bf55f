// npm run soak -- [--kills 100] [--seed 1] [--postgres]
const { parseArgs } = require('node:util');
const { emptySchema } = require('../support/store/postgres');
const { soak } = require('./support/soak');

async function main() {
  const { values } = parseArgs({
    options: {
      kills: { type: 'string', default: '100' },
      seed: { type: 'string', default: '1' },
      postgres: { type: 'boolean' },
    },
  });
  const store = values.postgres ? await emptySchema(undefined, { takeover: 3 }) : undefined;
  const onKill = (kill, acknowledged) =>
    console.log(`Kill ${kill}: all ${acknowledged} acknowledged orders are stored`);
  try {
    console.table(await soak({ kills: Number(values.kills), seed: values.seed, database: store?.location, onKill }));
  } finally {
    await store?.remove();
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
