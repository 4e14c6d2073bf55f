const { trial } = require('./measure');
const { faster } = require('./rows');

async function* mapping() {
  const { map, change } = await trial('mapping', 'mapping');
  yield faster('A map of 30 fields with 20 lines, against Change with the same JSONata', map, change, 5);
}

module.exports = { mapping };
