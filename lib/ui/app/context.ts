import { inject, ref, shallowRef, type InjectionKey, type Ref, type ShallowRef } from 'vue';
import { isGranted, type Permission } from '../../model/api/permissions';
import type { BulkView, RouteName, SessionView, SummaryView } from '../../model/api/views';
import { createApi, type Api } from '../client/api';
import { createWords, type Words } from '../words/words';
import type { Host } from './host';
import type { Place } from './place';

/** What the components of one mounted app share. Two widgets on a page have two of these. */
export interface ViewContext extends Words {
  host: Host;
  place: Place;
  api: Api;
  session: ShallowRef<SessionView | undefined>;
  summary: ShallowRef<SummaryView | undefined>;
  /** Counts the user's write requests. After each, everything on screen is reloaded. */
  actions: Ref<number>;
  /** Counts the requests that got 401. After each, the session is reloaded. */
  refusals: Ref<number>;
  /** The bulk action that the user has started last. */
  startedBulk: ShallowRef<BulkView | undefined>;
  /** On that route or, without one, on any. */
  can: (permission: Permission, route?: string) => boolean;
  routes: () => RouteName[];
  isShowing: () => boolean;
}

export const CONTEXT: InjectionKey<ViewContext> = Symbol('dispatch');

export function createContext(host: Host, place: Place, element: HTMLElement): ViewContext {
  const words = createWords(host.languages);
  const session = shallowRef<SessionView>();
  const summary = shallowRef<SummaryView>();
  const actions = ref(0);
  const refusals = ref(0);
  return {
    ...words,
    host,
    place,
    session,
    summary,
    actions,
    refusals,
    startedBulk: shallowRef(),
    api: createApi(host, words, { acted: () => actions.value++, refused: () => refusals.value++ }),
    can(permission, route) {
      const grants = session.value;
      const teams =
        route === undefined
          ? grants?.teams.map(({ name }) => name)
          : summary.value?.routes.filter(({ id }) => id === route).map(({ team }) => team);
      return grants !== undefined && [null, ...(teams ?? [])].some((team) => isGranted(grants, permission, team));
    },
    routes: () => summary.value?.routes ?? [],
    isShowing: () => !document.hidden && element.getClientRects().length > 0,
  };
}

export function useContext(): ViewContext {
  const context = inject(CONTEXT);
  if (!context) throw new Error('A view was mounted without its context');
  return context;
}
