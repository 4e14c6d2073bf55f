// Applies a map as its node does, with Node-RED's own JSONata and with tables that are plain objects.
const assert = require('node:assert/strict');
const { util } = require('@node-red/util');
const { Mapping } = require('../../dist/lib/mapping/mapping');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');
const { expressionsOf } = require('../../dist/nodes/runtime/jsonata');

const compile = (fields, settings) => new Mapping({ fields, ...settings }, expressionsOf({ util }, null));

async function apply(fields, payload, { tables = {}, msg, headers = {}, ...settings } = {}) {
  const lookUp = async (wanted) => wanted.map(({ table, key }) => tables[table]?.[key]);
  const { result, lacks, missing } = await compile(fields, settings).apply({ ...msg, payload }, headers, lookUp);
  return { result, missing, lacks: lacks.map(({ problem }) => inWords(problem)) };
}

/** The result of a record that must be complete. */
async function mapped(...given) {
  const { result, lacks, missing } = await apply(...given);
  assert.deepEqual([...lacks, ...missing], []);
  return result;
}

/** Fields from `{to: from}`, or `{to: {…}}`. */
const fieldsOf = (pairs) =>
  Object.entries(pairs).map(([to, source]) => ({ to, ...(typeof source === 'string' ? { from: source } : source) }));

module.exports = { apply, compile, fieldsOf, mapped };
