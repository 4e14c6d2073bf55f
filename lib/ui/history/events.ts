// The colour and the heading of each kind of event in a timeline.
import type { AttemptView, TimelineEvent } from '../../model/api/views';
import type { TrailEntry } from '../../model/cases/cases';
import { confirmationOf } from '../clarification/question/question';
import { COLOURS, type Colour } from '../parts/colours';
import type { Words } from '../words/words';

const CASE_COLOURS: Partial<Record<TrailEntry['action'], Colour>> = {
  opened: 'orange',
  resolved: 'green',
  closed: 'red',
  deferred: 'grey',
  assigned: 'grey',
  commented: 'grey',
  superseded: 'grey',
};

/** A success that a later failure has taken back must not stay green. */
const outcomeOf = ({ outcome, late }: AttemptView): AttemptView['outcome'] =>
  late?.error && (outcome === 'completed' || outcome === 'skipped') ? 'clarify' : outcome;

export function colourOf(event: TimelineEvent): Colour {
  if (event.type === 'attempt') return COLOURS[outcomeOf(event.attempt)];
  if (event.type === 'case') return event.skipped === undefined ? (CASE_COLOURS[event.action] ?? 'blue') : 'grey';
  if (event.type === 'cancelled') return 'grey';
  return 'status' in event ? COLOURS[event.status] : 'blue';
}

export function headingOf(event: TimelineEvent, t: Words['t']): string {
  switch (event.type) {
    case 'arrived':
    case 'routed':
    case 'moved':
      return t(`event.${event.type}`, { route: event.routeName });
    case 'matched':
    case 'resent':
    case 'released':
    case 'cancelled':
      return t(`event.${event.type}`);
    case 'attempt': {
      const outcome = outcomeOf(event.attempt);
      const { step, attemptAtStep } = event.attempt;
      const success = step ? t('attempt.reached', { step: step.name }) : t('attempt.succeeded');
      // Its record may only wait for the entry, and have no case.
      const failure = event.attempt.error?.code === 'entry-missing' ? t('attempt.lackedEntry') : t(`state.${outcome}`);
      const word = outcome === 'completed' ? success : failure;
      return attemptAtStep > 1 ? `${t('attempt.name', { number: attemptAtStep })} · ${word}` : word;
    }
    case 'case':
      if (event.action === 'opened') return t(event.code === 'approval' ? 'event.approvalAsked' : 'event.caseOpened');
      if (event.action === 'closed' && event.code === 'approval') return t('trail.rejected');
      if (event.action === 'confirmed') return t(`trail.${confirmationOf(event.code)}`);
      if (event.to === null) return t('trail.released');
      if (event.action !== 'resolved') return t(`trail.${event.action}`, { user: event.to ?? '' });
      return t(event.skipped === undefined ? 'event.caseResolved' : 'event.caseSkipped');
    case 'ended':
    case 'pending':
      return t(`state.${event.status}`);
  }
}
