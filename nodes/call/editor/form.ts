// The call's open form.
import { CHOICES, isBlank, keyFields, SETTINGS } from '../../../lib/model/config/node-settings';
import { rememberRows } from '../../../lib/model/work/remember';
import { fillSelect, inputText } from '../../editor/controls/controls';
import { fieldProperty, withPlaceholderList } from '../../editor/controls/field-input';
import { showRemember } from '../../editor/remember/rows';
import { replyFields } from '../../editor/reply-rules/fields';
import { replyRulesEditor } from '../../editor/reply-rules/list';
import { replyRulesOf } from '../../editor/reply-rules/node';
import { headersOf, showHeaders } from '../../editor/sections/headers';
import { showKey, takeKey } from '../../editor/sections/key-fields';
import { formText } from '../../editor/texts';
import { explainFindings } from '../../editor/validation/findings';
import { fieldsBefore, promiseOf, surroundingsOf } from './surroundings';
import './form.css';
import {
  automaticEffect,
  connectionOf,
  methodOf,
  readStatuses,
  statusesOf,
  text,
  TEXT_SETTINGS,
  type CallNode,
} from './node';
import { findingsOf } from './validation';

const DEFAULTS = SETTINGS['dispatch-call'];
const input = (name: string): JQuery => $(`#node-input-${name}`);

/** A folded section opens if anything in it is set. */
function unfold(call: CallNode): void {
  const isSet = (name: (typeof TEXT_SETTINGS)[number]): boolean =>
    !isBlank(call[name]) && call[name] !== DEFAULTS[name];
  const sections = {
    request: isSet('body') || headersOf(call.headers).length > 0,
    repeats: isSet('effect') || isSet('check') || isSet('checkField'),
    reply: isSet('into') || statusesOf(call).length > 0 || replyRulesOf(call).length > 0,
    remember: rememberRows(call.remember).length > 0,
    batch: !isBlank(call.eachResult) || keyFields(call.resultKey).length > 0,
  };
  for (const [name, isUsed] of Object.entries(sections)) $(`#dispatch-call-${name}`).prop('open', isUsed);
}

/** Node-RED's own entry for none has the value `_ADD_`. */
function chooseOnlyConnection(): void {
  const offered = input('connection').find('option:not([value="_ADD_"])');
  if (offered.length === 1) input('connection').val(inputText(offered)).trigger('change');
}

function urlInWords(call: CallNode): string {
  const base = connectionOf(call)?.url;
  const path = call.path?.trim();
  if (!base || !path) return text('path.hint');
  if (path.startsWith(base)) return path;
  const root = base.replace(/\?.*/, '');
  return path.startsWith('?') ? root + path : `${root.replace(/\/+$/, '')}/${path.replace(/^\//, '')}`;
}

function bodyInWords(method: string): string {
  if (method === 'GET' || method === 'HEAD') return text('body.none', { method });
  return text(method === 'DELETE' ? 'body.delete' : 'body.hint');
}

/** Returns the function that takes, on saving, the settings that Node-RED does not read from an input itself. */
export function openForm(call: CallNode): () => Partial<CallNode> {
  const surroundings = surroundingsOf(call);
  const fields = fieldsBefore(surroundings);
  const ofReply = replyFields(call.id);
  const expect = $('#dispatch-expect').val(statusesOf(call).join(', '));

  if (isBlank(call.connection)) chooseOnlyConnection();
  fillSelect(input('method'), CHOICES.method, (method) => method, call.method);
  fillSelect(input('effect'), CHOICES.effect, (effect) => text(`effect.${effect}`), call.effect);
  for (const name of ['path', 'check']) withPlaceholderList(input(name), fields);
  for (const name of ['body', 'into'] as const)
    input(name)
      .val(call[name] || DEFAULTS[name])
      .typedInput({ types: ['msg'] });
  input('checkField')
    .addClass('dispatch-code')
    .attr('placeholder', formText('example', { example: 'items[0].id' }));
  const readHeaders = showHeaders($('#dispatch-headers'), call.headers, fields);
  const rules = replyRulesEditor(call, $('#dispatch-reply-rules'), ofReply);
  const readRemember = showRemember(call, fields);
  fieldProperty('eachResult', '$.results', ofReply);
  showKey('resultKey', call.resultKey, ofReply);
  input('nextPage')
    .addClass('dispatch-code')
    .attr('placeholder', formText('example', { example: '@odata.nextLink' }));
  $('#dispatch-call-paging').prop('hidden', !surroundings.readsSource && isBlank(call.nextPage));
  unfold(call);

  explainFindings(() => {
    const settings = Object.fromEntries(TEXT_SETTINGS.map((name) => [name, inputText(input(name))]));
    const typed: CallNode = { ...call, ...settings, expect: readStatuses(inputText(expect)) };
    $('#dispatch-call-url').text(urlInWords(typed));
    $('#dispatch-call-promise').text(promiseOf(typed, surroundings));
    $('#dispatch-call-body').text(bodyInWords(methodOf(typed)));
    const effect = text(`effect.${surroundings.readsSource ? 'reads' : automaticEffect(typed)}`);
    input('effect').find('[value=auto]').text(text('effect.auto', { effect }));
    return findingsOf(typed);
  });

  return () => ({
    headers: readHeaders(),
    expect: readStatuses(inputText(expect)),
    remember: readRemember(),
    resultKey: takeKey('resultKey'),
    ...(rules.changed && { replyRules: rules.rules }),
  });
}
