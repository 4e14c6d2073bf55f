const assert = require('node:assert/strict');
const { readDocument } = require('../../dist/lib/document/document');
const { catalogues } = require('../../dist/lib/locales/catalogues');
const { ProblemError } = require('../../dist/lib/model/problems/problem');
const { compileRules } = require('../../dist/lib/rules/rule-set');

function subjectOf(payload, { headers = {}, msg = {} } = {}) {
  return { document: readDocument(payload), headers, msg };
}

/** A rule of one AND group, each condition given as [field, op, value, ignoreCase]. Its output is its id. */
function rule(id, ...conditions) {
  const group = conditions.map(([field, op, value, ignoreCase]) => ({ field, op, value, ignoreCase }));
  return { id, to: id, when: group.length > 0 ? [group] : [] };
}

/** The result of one condition, on which matching and explaining must agree. */
function truthOf(condition, payload, context) {
  const rules = compileRules([{ to: 'out', when: [[condition]] }]);
  const subject = subjectOf(payload, context);
  const { selected, problem } = rules.match(subject);
  const truth = problem ? 'unreadable' : selected.length > 0;
  assert.equal(rules.explain(subject)[0].result, truth);
  return truth;
}

/** The codes of a problem and its causes, each of which must have its sentences. */
function codesOf({ code, because = [] }) {
  for (const sentences of Object.values(catalogues)) assert.ok(sentences[code], `no sentence for ${code}`);
  return [code, ...because.flatMap(codesOf)];
}

function refusalOf(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { codes: codesOf(error.problem), message: error.message, params: error.problem.params };
  }
  return assert.fail('nothing was refused');
}

module.exports = { codesOf, refusalOf, rule, subjectOf, truthOf };
