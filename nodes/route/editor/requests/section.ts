// The part of a route's form that lists the HTTP Request nodes behind it.
import { effectOfMethod } from '../../../../lib/model/config/call-settings';
import { CHOICES } from '../../../../lib/model/config/node-settings';
import { isJsonObject } from '../../../../lib/model/objects';
import { canvasLabelOf } from '../../../editor/canvas/wiring';
import { element, fillSelect, inputText, notice } from '../../../editor/controls/controls';
import { RED, type CanvasNode, type HistoryEvent } from '../../../editor/red';
import { textsOf } from '../../../editor/texts';
import { isFromEnvironment, validator } from '../../../editor/validation/validators';
import type { Translation } from './as-call';
import { offerCall } from './offer';
import { replaceRequest } from './replace';
import { isRequest, mayWrite, methodOf, text, type RequestNode } from './request';
import './section.css';
import { waysFrom } from './ways';

export interface RequestProperties {
  repeat?: string;
  effects?: unknown;
}

export interface RequestsSection {
  /** Replaces the requests that were asked for. Call it once, on saving. */
  save(): { effects: unknown; history: HistoryEvent[] };
}

const callText = textsOf('dispatch-call');

export const validEffects = validator((effects) => {
  const isEffect = (effect: unknown): boolean =>
    CHOICES.effect.some((known) => known === effect) || isFromEnvironment(effect);
  return isJsonObject(effects) && Object.values(effects).every(isEffect) ? undefined : text('badEffects');
});

function effectLabel(request: RequestNode, effect: string): string {
  if (effect !== 'auto') return callText(`effect.${effect}`);
  const method = methodOf(request);
  if (method === 'use' || isFromEnvironment(method)) return text('byMethod');
  const automatic = effectOfMethod(method.toUpperCase());
  return callText('effect.auto', { effect: callText(`effect.${automatic}`) });
}

export function showRequests(route: CanvasNode & RequestProperties): RequestsSection {
  const requests: RequestNode[] = [...new Set(waysFrom(route).map(({ node }) => node))].filter(isRequest);
  const saved = isJsonObject(route.effects) ? route.effects : {};
  const effects = new Map(Object.entries(saved).map(([id, effect]) => [id, String(effect)]));
  const wanted = new Map<RequestNode, Translation>();
  const repeat = fillSelect($('#node-input-repeat'), CHOICES.repeat, (each) => text(`repeat.${each}`), route.repeat);

  function rowFor(request: RequestNode): JQuery {
    const name = canvasLabelOf(request);
    const row = element('div', 'dispatch-request').attr({ role: 'group', 'aria-label': name });
    const method = methodOf(request) === 'use' ? 'msg.method' : methodOf(request);
    row.append(element('div').append(element('strong', '', name), ' ', element('span', 'dispatch-muted', method)));
    if (mayWrite(request) || effects.has(request.id)) {
      const select = element('select').attr('aria-label', callText('effect.label')).appendTo(row);
      fillSelect(select, CHOICES.effect, (effect) => effectLabel(request, effect), effects.get(request.id));
      select.on('change', () => effects.set(request.id, inputText(select)));
    }
    void offerCall(element('div', 'dispatch-call-offer').appendTo(row), route, request, wanted);
    return row;
  }

  // A copy of a flow has new ids, so its route's choices name the original's nodes.
  const isBehind = (key: string): boolean => requests.some(({ id }) => id === key);
  const hasStrays = ![...effects.keys()].every(isBehind);
  const list = $('#dispatch-requests').append(hasStrays ? notice('warning', text('strays')) : [], requests.map(rowFor));
  const explain = (): void => {
    const isAlways = inputText(repeat) === 'always';
    list.find('select').prop('disabled', isAlways);
    $('#dispatch-repeat-hint').text(text(isAlways ? 'hint.always' : 'hint.safe'));
  };
  repeat.on('change', explain);
  explain();
  $('#dispatch-requests-section').prop('open', requests.length > 0 || hasStrays || inputText(repeat) !== 'safe');

  function effectAsCall(request: RequestNode): string {
    const effect = effects.get(request.id) ?? 'auto';
    return inputText(repeat) === 'always' && effect !== 'reads' && mayWrite(request) ? 'repeatable' : effect;
  }

  return {
    save() {
      const history = [...wanted].flatMap(([request, as]) => replaceRequest(request, as, effectAsCall(request)));
      if (history.length > 0) RED.view.redraw(true);
      for (const { id } of wanted.keys()) effects.delete(id);
      const chosen = [...effects].filter(([id, effect]) => effect !== 'auto' && isBehind(id));
      const isKept = isFromEnvironment(route.effects) && chosen.length === 0;
      return { effects: isKept ? route.effects : Object.fromEntries(chosen), history };
    },
  };
}
