// Offers to turn an HTTP Request into a call. The button only notes the wish, so Cancel has nothing to clean up.
import { SETTINGS } from '../../../../lib/model/config/node-settings';
import { connectionLabel } from '../../../connection/editor/node';
import { button, element, notice } from '../../../editor/controls/controls';
import type { CanvasNode } from '../../../editor/red';
import { differencesIn, translate, type Translation } from './as-call';
import { differencesAround } from './neighbours';
import { fittingConnection, pathOn } from './replace';
import { credentialsOf, text, type RequestNode } from './request';

function planInWords(request: RequestNode, translation: Translation): { plan: string; caveats: string[] } {
  const reused = fittingConnection(request, translation);
  const { url, auth, timeout } = reused ?? translation.connection;
  const words = {
    call: `${translation.call.method} ${pathOn({ url }, translation) || '/'}`,
    connection: reused ? connectionLabel(reused) : translation.connection.url,
    timeout: timeout || SETTINGS['dispatch-connection'].timeout,
  };
  const plan = text(reused ? 'offer.reuses' : 'offer.makes', words);
  if ((auth || 'none') === 'none' || (!reused && Object.values(translation.credentials).some(Boolean)))
    return { plan, caveats: [] };
  return { plan, caveats: [text(reused ? 'caveat.account' : 'caveat.secret', words)] };
}

/** `wanted` holds the requests that Done is to replace. */
export async function offerCall(
  place: JQuery,
  route: CanvasNode,
  request: RequestNode,
  wanted: Map<RequestNode, Translation>,
): Promise<void> {
  const translation = translate(request, await credentialsOf(request));
  const differences = [differencesIn(request, translation), differencesAround(route, request)];
  const [obstacle] = differences.flatMap(({ obstacles }) => obstacles);
  if (obstacle) {
    place.append(element('div', 'dispatch-muted', `${text('offer.none')} ${obstacle}`));
    return;
  }
  function toggle(): void {
    if (!wanted.delete(request)) wanted.set(request, translation);
    show();
    place.find('button').trigger('focus');
  }
  function show(): void {
    place.empty();
    if (!wanted.has(request)) return void place.append(button('exchange', text('offer.accept'), toggle));
    const { plan, caveats } = planInWords(request, translation);
    place.append(
      button('undo', text('offer.withdraw'), toggle),
      element('div', 'dispatch-muted', plan),
      [...caveats, ...differences.flatMap((each) => each.caveats)].map((caveat) => notice('warning', caveat)),
    );
  }
  show();
}
