// A step as the editor holds it.
import { CHOICES } from '../../../lib/model/config/node-settings';
import type { SignalNode } from '../../editor/canvas/signals';
import { textsOf } from '../../editor/texts';

export interface StepNode extends SignalNode {
  wait?: string;
  seconds?: number | string;
  waitLimit?: number | string;
  show?: unknown;
  cancelWhen?: unknown;
  replyRules?: unknown;
  remember?: unknown;
}

export const text = textsOf('dispatch-step');

export const waitOf = ({ wait }: StepNode): string => wait || CHOICES.wait[0];
