import { defineAsyncComponent, type AsyncComponentLoader, type Component } from 'vue';
import NotLoaded from './NotLoaded.vue';

/** Its script is fetched when it is first shown. */
export const onDemand = <Loaded extends Component>(loader: AsyncComponentLoader<Loaded>): Loaded =>
  defineAsyncComponent({ loader, errorComponent: NotLoaded });
