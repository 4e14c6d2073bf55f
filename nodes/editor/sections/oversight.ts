// The properties that say who looks after a dispatch or route, and when they are told that its sender is silent.
import { isDoubtfulTeam } from '../../../lib/model/api/permissions';
import { element } from '../controls/controls';
import { input, row } from '../controls/rows';
import { explainSetting } from '../properties';
import type { CanvasNode, Validator } from '../red';
import { formText } from '../texts';
import { validator, validNumber } from '../validation/validators';

export interface OversightProperties {
  team?: string;
  expectEvery?: number | string;
}

export const validTeam: Validator<unknown> = validator((team) =>
  isDoubtfulTeam(team) ? formText('oneTeam') : undefined,
);

export const oversightValidators: Record<string, Validator<unknown>> = {
  team: validTeam,
  expectEvery: validNumber('notZeroOrMore', () => formText('expectEvery')),
};

export function showOversight(place: JQuery, node: CanvasNode & OversightProperties): void {
  place.append(
    element('div', 'dispatch-heading', formText('oversight')),
    row('team', 'users', input('node-input-team', node.team), formText('teamHint')),
    row(
      'expectEvery',
      'bell-o',
      input('node-input-expectEvery', String(node.expectEvery ?? '')),
      formText('expectEveryHint'),
    ),
  );
  for (const name of Object.keys(oversightValidators)) explainSetting(node.type, name);
}
