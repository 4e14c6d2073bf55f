// Offers a step between two writing requests. The button only notes the wish, so Cancel has nothing to clean up.
import { button, element, notice } from '../../editor/controls/controls';
import { RED, type CanvasNode, type HistoryEvent } from '../../editor/red';
import { textsOf } from '../../editor/texts';
import { insertStep } from './insert-step';
import { repeatsBehind, type Repeat } from './repeats';
import './step-offer.css';

const text = textsOf('dispatch-route');

export interface StepOffer {
  /** Inserts the steps that were asked for. */
  save(): HistoryEvent[];
}

function offerFor({ id, first, second, remedy }: Repeat, wanted: Set<string>): JQuery {
  const row = element('div', 'dispatch-repeat').append(notice('warning', text('repeat.warning', { first, second })));
  const answer = element('div', 'dispatch-repeat-answer dispatch-muted').appendTo(row);
  if (typeof remedy === 'string') {
    answer.text(text(`repeat.obstacle.${remedy}`));
    return row;
  }
  function toggle(): void {
    if (!wanted.delete(id)) wanted.add(id);
    show();
    answer.find('button').trigger('focus');
  }
  function show(): void {
    answer.empty();
    if (!wanted.has(id)) answer.append(button('plus', text('repeat.insert'), toggle));
    else answer.append(button('undo', text('repeat.withdraw'), toggle), element('span', '', text('repeat.noted')));
  }
  show();
  return row;
}

function insertFor(route: CanvasNode, id: string): HistoryEvent[] {
  // A step that has just been inserted may have settled this one too, or stand in its way.
  const repeat = repeatsBehind(route).find((other) => other.id === id);
  if (!repeat) return [];
  const { first, second, remedy } = repeat;
  if (typeof remedy !== 'string') return remedy.flatMap((wires) => insertStep(wires, text('repeat.name', { first })));
  const refusal = `${text('repeat.notInserted', { first, second })} ${text(`repeat.obstacle.${remedy}`)}`;
  RED.notify(element('p', '', refusal), { type: 'warning', timeout: 15_000 });
  return [];
}

export function offerSteps(route: CanvasNode, place: JQuery): StepOffer {
  const wanted = new Set<string>();
  place.append(repeatsBehind(route).map((repeat) => offerFor(repeat, wanted)));
  return {
    save() {
      const history = [...wanted].flatMap((id) => insertFor(route, id));
      if (history.length > 0) RED.view.redraw(true);
      return history;
    },
  };
}
