// The panel's Replay tab. Each time it comes into view, it replays the rules as they stand in the panel.
import type { ReplayRequest } from '../../../lib/model/snapshot-views';
import { element, notice } from '../../editor/controls';
import { RED } from '../../editor/red';
import { editorHost, loadViews } from '../../sidebar/editor/host';
import { text } from './node';
import type { PanelState, Watched } from './state';
import type { Targets } from './targets';
import { rulesOrName } from './trial';

export function showReplay(state: PanelState, targets: Watched<Targets>): void {
  const tab = $('#dispatch-tab-replay');
  let unmount: (() => void) | undefined;

  function request(): ReplayRequest {
    const unwired = [...targets.get().byOutput].filter(([, ends]) => ends.length === 0).map(([output]) => output);
    const rules = rulesOrName(state.node, state.rules.get());
    return { node: state.node.id, rules, settings: { ...state.options.get() }, unwired };
  }

  async function show(): Promise<void> {
    const views = await loadViews();
    const place = element('div', 'dispatch-replay');
    unmount?.();
    tab.empty().append(place);
    unmount = views.mountReplay(place[0] as HTMLElement, editorHost(), request());
  }

  function leave(): void {
    unmount?.();
    RED.events.off('editor:close', leave);
  }

  RED.events.on('editor:close', leave);
  tab.on('dispatch:shown', () => {
    show().catch(() => tab.empty().append(notice('error', text('form.unreachable'))));
  });
}
