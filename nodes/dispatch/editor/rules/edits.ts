// The changes that the panel makes to its rule list.
import { outputsOf, type Rule } from '../../../../lib/model/config/rules';
import { RED } from '../../../editor/red';
import { isCatchAll, text } from '../node';
import type { PanelState } from '../state';

/** `wish` or else a numbered name. Never that of a deleted output, whose wires a new one would inherit. */
export function freeOutput(state: PanelState, wish: string, forRule?: string): string {
  const others = state.rules.get().filter(({ id }) => id !== forRule);
  const taken = new Set(outputsOf([...state.initialRules, ...others]));
  let name = wish;
  for (let number = outputsOf(others).length + 1; !name || taken.has(name); number++) {
    name = text('rules.output', { number });
  }
  return name;
}

/** A new rule goes above a closing catch-all, below which it could never match. */
export function addRule(state: PanelState, kind: 'rule' | 'catchAll'): Rule {
  const rules = state.rules.get();
  const name = kind === 'rule' ? '' : text('rules.catchAllName');
  const when: Rule['when'] = kind === 'rule' ? [[{ field: '', op: 'eq', value: '' }]] : [];
  const rule = { id: RED.nodes.id(), name, to: freeOutput(state, name), when };
  const position = kind === 'rule' ? rules.findLastIndex((other) => !isCatchAll(other)) + 1 : rules.length;
  state.rules.set(rules.toSpliced(position, 0, rule));
  return rule;
}

/** If this renames an output, the saved tests that expect it follow. */
export function replaceRule(state: PanelState, rule: Rule): void {
  const before = state.rules.get();
  const after = before.map((other) => (other.id === rule.id ? rule : other));
  const former = before.find(({ id }) => id === rule.id)?.to;
  state.rules.set(after);
  if (!after.some(({ to }) => to === former) && !before.some(({ to }) => to === rule.to)) {
    state.tests.set(state.tests.get().map((test) => (test.to === former ? { ...test, to: rule.to } : test)));
  }
}

export function moveRule(state: PanelState, id: string, index: number): void {
  const rules = state.rules.get();
  const moved = rules.filter((rule) => rule.id === id);
  state.rules.set(rules.filter((rule) => rule.id !== id).toSpliced(Math.max(index, 0), 0, ...moved));
}

/** Routes that were to be wired for it pass to another rule with the same output. */
export function removeRule(state: PanelState, { id, to }: Rule): void {
  const rules = state.rules.get().filter((rule) => rule.id !== id);
  const heir = rules.find((rule) => rule.to === to);
  const plan = state.plan.get();
  const wanted = plan.wanted.flatMap((target) => {
    if (target.rule !== id) return [target];
    return heir ? [{ ...target, rule: heir.id }] : [];
  });
  state.plan.set({ ...plan, wanted });
  state.rules.set(rules);
}
