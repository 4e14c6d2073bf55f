import type { Host, Tray } from '../../../lib/ui/app/host';
import type * as Views from '../../../lib/ui/hosts/sidebar';
import { RED } from '../../editor/red';
import { editorCanvas } from './canvas';

const TRAY_WIDTH = 680;

/** A tray takes a moment to slide out, and the editor loses track of one that opens meanwhile. */
let lastTrayGone = Promise.resolve();

async function openTray(title: string, dismissed: () => void): Promise<Tray> {
  await lastTrayGone;
  const body = document.createElement('div');
  body.className = 'dispatch-tray';
  let opener = document.activeElement;
  opener = opener?.shadowRoot?.activeElement ?? opener;

  await new Promise<void>((show) => {
    RED.tray.show({
      title,
      width: TRAY_WIDTH,
      focusElement: false,
      buttons: [{ text: RED._('common.label.done'), class: 'primary', click: dismissed }],
      open: (tray) => void tray.find('.red-ui-tray-body').append(body),
      show,
    });
  });

  function close(): void {
    lastTrayGone = new Promise<void>((gone) => RED.tray.close(gone)).then(() =>
      (opener as HTMLElement | null)?.focus(),
    );
  }
  return { body, close };
}

/** A node that runs inside a subflow has the id `<instance>-<node>`. Returns the ids to try, innermost first. */
function canvasIds(id: string): string[] {
  const parts = id.split('-');
  const inner = parts.map((_, index) => parts.slice(index).join('-'));
  const outer = parts.map((_, index) => parts.slice(0, index).join('-'));
  const isInstance = (each: string): boolean => RED.nodes.node(each)?.type.startsWith('subflow:') ?? false;
  const instance = outer.find(isInstance);
  return instance ? [...inner, instance] : [id];
}

function revealNode(id: string): boolean {
  const found = canvasIds(id).find((each) => RED.nodes.node(each));
  if (found) RED.view.reveal(found);
  return found !== undefined;
}

/** A selection cannot span tabs, so this is the part of the path that lies on its first tab. */
function revealPath(ids: string[]): boolean {
  const nodes = ids.flatMap(canvasIds).flatMap((id) => RED.nodes.node(id) ?? RED.nodes.junction(id) ?? []);
  const first = nodes.find(({ type }) => type !== 'junction');
  if (!first) return false;
  RED.view.reveal(first.id, false);
  RED.view.select({ nodes: [...new Set(nodes.filter(({ z }) => z === first.z))] });
  return true;
}

const adminRoot = (): URL => new URL(RED.settings.apiRootUrl || '.', document.baseURI);

export const loadViews = (): Promise<typeof Views> =>
  import(new URL('dispatch/sidebar.js', adminRoot()).href) as Promise<typeof Views>;

export function editorHost(): Host {
  return {
    kind: 'sidebar',
    adminRoot: adminRoot(),
    languages: [RED.i18n.lang()],
    token: () => RED.settings.get<{ access_token: string }>('auth-tokens')?.access_token,
    openTray,
    revealNode,
    revealPath,
    canvas: editorCanvas(() => lastTrayGone),
  };
}
