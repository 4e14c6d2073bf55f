import { RED } from '../editor/red';
import { textsOf } from '../editor/texts';
import { editorHost, loadViews } from './editor/host';
import './editor/sidebar.css';

const TAB = 'dispatch';
const text = textsOf('dispatch-sidebar');

function addTab(): () => void {
  const host = editorHost();
  const content = $('<div class="dispatch-sidebar">');
  const link = $('<a class="red-ui-footer-button dispatch-console-link" target="_blank">')
    .attr('href', new URL('dispatch/', host.adminRoot).href)
    .append('<i class="fa fa-external-link"></i> ', $('<span>').text(text('console')));
  let unmount: (() => void) | undefined;

  async function load(): Promise<void> {
    const views = await loadViews();
    unmount = views.mount(content[0] as HTMLElement, host);
  }

  // The views are fetched only for someone who looks at them.
  const firstSight = new IntersectionObserver((sightings) => {
    if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
    firstSight.disconnect();
    load().catch(() => content.append($('<p role="alert">').text(text('notLoaded'))));
  });
  firstSight.observe(content[0] as HTMLElement);

  RED.actions.add('dispatch:show-dispatch-tab', () => RED.sidebar.show(TAB));
  RED.sidebar.addTab({
    id: TAB,
    label: 'dispatch',
    name: 'Dispatch',
    iconClass: 'fa fa-inbox',
    action: 'dispatch:show-dispatch-tab',
    content,
    toolbar: $('<div>').append(link),
  });

  return () => {
    firstSight.disconnect();
    unmount?.();
    RED.sidebar.removeTab(TAB);
    RED.actions.remove('dispatch:show-dispatch-tab');
  };
}

let removeTab: (() => void) | undefined;

RED.plugins.registerPlugin('dispatch-sidebar', {
  onadd: () => (removeTab = addTab()),
  onremove: () => removeTab?.(),
});
