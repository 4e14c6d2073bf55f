// Dashboard imports this module, and then looks for the component in a global named after the node type.
import type * as Vue from 'vue';
import type { Host } from '../app/host';
import { mount } from '../app/mount';
import { standaloneHost } from './standalone';

type WidgetSettings = { view: NonNullable<Host['home']> };

// Only this frame runs on Dashboard's Vue. The views bring their own, and so do not depend on Dashboard's version.
const { defineComponent, h, ref, watch } = (window as unknown as { Vue: typeof Vue }).Vue;

const DispatchWidget = defineComponent(
  (widget: { props: WidgetSettings }) => {
    const element = ref<HTMLElement>();
    watch(element, (frame, _, onCleanup) => {
      if (frame) onCleanup(mount(frame, { ...standaloneHost('widget'), home: widget.props.view }));
    });
    return () => h('div', { ref: element, key: widget.props.view });
  },
  { props: ['props'], inheritAttrs: false },
);

Object.assign(window, { 'ui-dispatch': { DispatchWidget } });
