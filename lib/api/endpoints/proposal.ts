// Proposes a rule for the unmatched cases that share a cause, and reports which stored messages it would match.
import { documentOf } from '../../document/document';
import type { Subject } from '../../document/field';
import type { Engine } from '../../engine/engine';
import { subjectOf } from '../../intake/intake';
import { MASK, Masks } from '../../masking/masks';
import { recordView } from '../../masking/record';
import { shape } from '../../model/json-schema';
import { problem, ProblemError } from '../../model/problem';
import { outputsOf, type Rule } from '../../model/rules';
import { isSecretParameter } from '../../model/secrets';
import { DEFAULT_REPLAY_LIMIT, type ProposalView } from '../../model/snapshot-views';
import type { Case, StoredRecord } from '../../model/work';
import { proposeRule } from '../../rules/propose';
import { clears, messagesOf } from '../../snapshots/replay';
import type { Trial } from '../../snapshots/trial';
import { ConfigurationWords } from '../../snapshots/words';
import { decode } from '../../store/encoding';
import type { Context } from '../context';
import { FLOWS, requestFor, trialOf } from '../draft-input';
import { endpoint } from '../endpoint';

const MOST_SAMPLES = 200;
const MOST_SAMPLED_TEXT = 8 * 1024 * 1024;

/** The proposed rule is shown and saved in the flows, so it is built from masked records. */
function masked(record: StoredRecord): { subject: Subject; size: number } {
  const masks = new Masks();
  const { payload, headers, properties } = recordView(record, masks);
  const request = record.request && {
    params: masks.hide(record.request.params),
    query: masks.hide(record.request.query, isSecretParameter),
  };
  const shown = { payload, headers, properties, request, readAs: record.readAs };
  return { subject: subjectOf({ record: shown, document: documentOf(shown) }), size: JSON.stringify(shown).length };
}

/** The records of this case and of the newest ones with the same cause, less those that the draft already matches. */
async function samples(engine: Engine, item: Case, own: StoredRecord, draft: Trial): Promise<Subject[]> {
  const subjects: Subject[] = [];
  let total = 0;
  const add = (record: StoredRecord): void => {
    if (draft.judge(record).rules.length > 0) return;
    const { subject, size } = masked(record);
    subjects.push(subject);
    total += size;
  };
  add(own);
  const { route, causeGroup } = item;
  for await (const { operation, record } of messagesOf(engine, { route, causeGroup }, MOST_SAMPLES)) {
    if (total > MOST_SAMPLED_TEXT) break;
    if (operation.id !== item.operation) add(record);
  }
  return subjects;
}

function ruleFor(draft: Trial, subjects: Subject[]): Rule {
  if (subjects.length === 0) throw new ProblemError(problem('routing', 'draft-matches-already'));
  // In a flow, a sender's `${NAME}` would be replaced from the environment.
  const usable = (value: string): boolean => !value.includes(MASK) && !/^\s*\$[{(]/.test(value);
  const rule = proposeRule(draft.rules, subjects, usable) ?? proposeRule(draft.rules, subjects.slice(0, 1), usable);
  if (!rule) throw new ProblemError(problem('routing', 'nothing-to-propose'));
  return rule;
}

async function propose(id: number, flows: object[], context: Context): Promise<ProposalView> {
  const { services, language } = context;
  const { engine } = services;
  const found = await engine.read('caseWithRecord', id);
  if (!found) throw new ProblemError(problem('data', 'case-not-found', { id }));
  const { route, causeGroup, code } = found.item;
  if (code !== 'no-match') throw new ProblemError(problem('data', 'case-has-matched', { id }));
  const node = services.configurationOf(flows).find((each) => each.id === route && each.type === 'dispatch');
  if (!node) throw new ProblemError(problem('data', 'dispatch-not-in-draft'));

  const draft = trialOf(services, node);
  const rule = ruleFor(draft, await samples(engine, found.item, decode<StoredRecord>(found.record), draft));
  const { rules } = node;
  if (!rules) throw new ProblemError(problem('routing', 'rules-not-editable'));
  const extended = trialOf(services, node, { ...requestFor(node), rules: [...rules, rule] });
  const takes = ({ rules: taking }: { rules: Rule[] }): boolean => taking.some((each) => each.id === rule.id);

  const condition = new ConfigurationWords(language).when(rule);
  const view: ProposalView = {
    node: node.canvas.id,
    rule,
    condition,
    outputs: outputsOf(rules),
    checked: 0,
    cleared: [],
    others: [],
  };
  const ofCause = new Set<number>();
  for await (const { operation } of messagesOf(engine, { route, causeGroup }, DEFAULT_REPLAY_LIMIT))
    ofCause.add(operation.id);
  for await (const { operation, record } of messagesOf(engine, { route, open: true }, DEFAULT_REPLAY_LIMIT)) {
    const verdict = extended.judge(record);
    if (takes(verdict) && clears(operation, verdict)) view.cleared.push(operation.id);
  }
  for await (const { operation, record } of messagesOf(engine, { route }, DEFAULT_REPLAY_LIMIT)) {
    view.checked += 1;
    if (!ofCause.has(operation.id) && takes(extended.judge(record))) view.others.push(operation.id);
  }
  return view;
}

export const proposalEndpoints = [
  endpoint('POST cases/:id/proposal', {
    summary: 'Propose a last rule for an unmatched case and those with the same cause. Nothing is changed.',
    access: [['flows.write', 'dispatch.clarification.read', 'dispatch.history.read']],
    body: shape({ flows: FLOWS }),
    handle: ({ params, body }, context) => propose(params.id, body.flows, context),
  }),
];
