// Dashboard imports this module, and then looks for the component in a global named after the node type.
import type * as Vue from 'vue';
import type { Host } from '../app/host';
import { mount } from '../app/mount';
import { standaloneHost } from './standalone';

type WidgetSettings = { view: NonNullable<Host['home']>; height: number | string | null };

// Only this frame runs on Dashboard's Vue. The views bring their own, and so do not depend on Dashboard's version.
const { defineComponent, h, ref, watch } = (window as unknown as { Vue: typeof Vue }).Vue;

const DispatchWidget = defineComponent(
  (widget: { props: WidgetSettings }) => {
    const element = ref<HTMLElement>();
    watch(element, (frame, _, onCleanup) => {
      if (frame) onCleanup(mount(frame, { ...standaloneHost('widget'), home: widget.props.view }));
    });
    const scrolling = { gridRow: '1 / -1', height: '100%', overflow: 'auto' };
    return () =>
      h('div', { ref: element, key: widget.props.view, style: Number(widget.props.height) ? scrolling : {} });
  },
  { props: ['props'], inheritAttrs: false },
);

Object.assign(window, { 'ui-dispatch': { DispatchWidget } });
