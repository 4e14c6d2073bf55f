// CPU microseconds a match, for the libraries alone: 1,000 rules of three conditions, first match.
const assert = require('node:assert/strict');
const { ZenEngine } = require('@gorules/zen-engine');
const { LogicEngine } = require('json-logic-engine');
const { Engine } = require('json-rules-engine');
const { compileRules } = require('../../../dist/lib/rules/rule-set');
const { cpuEach, interleave } = require('../measure');
const { order, picks, rules } = require('../workload');

const RULES = rules('three', 1000);
const valueOf = ({ op, value }) => (op === 'gt' ? Number(value) : value);

function ours() {
  const compiled = compileRules(RULES);
  return (value) => compiled.match({ document: { kind: 'json', value }, headers: {}, msg: {} }).selected[0].rule.id;
}

function jsonLogic() {
  const test = (condition) => ({
    [condition.op === 'gt' ? '>' : '===']: [{ var: condition.field }, valueOf(condition)],
  });
  return new LogicEngine().build({ if: [...RULES.flatMap(({ id, when }) => [{ and: when[0].map(test) }, id]), null] });
}

function zen() {
  const cell = (condition) => [
    condition.field,
    condition.op === 'gt' ? `> ${condition.value}` : `"${condition.value}"`,
  ];
  const content = {
    hitPolicy: 'first',
    inputs: RULES[0].when[0].map(({ field }) => ({ id: field, name: field, field })),
    outputs: [{ id: 'rule', name: 'rule', field: 'rule' }],
    rules: RULES.map(({ id, when }) => ({ _id: id, ...Object.fromEntries(when[0].map(cell)), rule: `"${id}"` })),
  };
  const node = (id, type, more) => ({ id, type, name: id, position: { x: 0, y: 0 }, ...more });
  const decision = new ZenEngine().createDecision({
    nodes: [node('in', 'inputNode'), node('table', 'decisionTableNode', { content }), node('out', 'outputNode')],
    edges: [
      { id: 'a', type: 'edge', sourceId: 'in', targetId: 'table' },
      { id: 'b', type: 'edge', sourceId: 'table', targetId: 'out' },
    ],
  });
  return async (value) => (await decision.evaluate(value)).result.rule;
}

function jsonRules() {
  const test = (condition) => ({
    fact: condition.field,
    operator: condition.op === 'gt' ? 'greaterThan' : 'equal',
    value: valueOf(condition),
  });
  const engine = new Engine(
    RULES.map(({ id, when }, index) => ({
      conditions: { all: when[0].map(test) },
      event: { type: id },
      priority: RULES.length - index,
    })),
  );
  engine.on('success', () => engine.stop());
  return async (value) => (await engine.run(value)).events[0].type;
}

async function matchers() {
  const cases = picks(RULES.length, 1000).map((index) => ({ value: order(index), id: `r${index}` }));
  const round = (match, count) => () =>
    cpuEach(count, async () => {
      for (let index = 0; index < count; index++) {
        const { value, id } = cases[index % cases.length];
        const found = match(value);
        if (found !== id) assert.equal(await found, id);
      }
    });
  const contenders = {
    dispatch: round(ours(), 300_000),
    'json-logic-engine': round(jsonLogic(), 5000),
    'zen-engine': round(zen(), 500),
    'json-rules-engine': round(jsonRules(), 50),
  };
  await interleave(contenders, 2);
  return interleave(contenders, 5);
}

module.exports = { matchers };
