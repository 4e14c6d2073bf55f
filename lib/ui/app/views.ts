// Every view and every kind of detail. The menu, the URL and the widget follow from these two tables.
import type { Component } from 'vue';
import type { Permission } from '../../model/api/permissions';
import HistoryView from '../history/HistoryView.vue';
import type { IconName } from '../parts/icons';
import { onDemand } from './on-demand';
import type { DetailKind, ViewId } from './place';

export interface View {
  id: ViewId;
  icon: IconName;
  permission: Permission;
  component: Component;
}

export const VIEWS: readonly View[] = [
  { id: 'history', icon: 'clock', permission: 'dispatch.history.read', component: HistoryView },
  {
    id: 'clarification',
    icon: 'alert',
    permission: 'dispatch.clarification.read',
    component: onDemand(() => import('../clarification/ClarificationView.vue')),
  },
  {
    id: 'execution',
    icon: 'play',
    permission: 'dispatch.execution.read',
    component: onDemand(() => import('../execution/ExecutionView.vue')),
  },
  {
    id: 'tables',
    icon: 'table',
    permission: 'dispatch.tables.read',
    component: onDemand(() => import('../tables/TablesView.vue')),
  },
  {
    id: 'report',
    icon: 'chart',
    permission: 'dispatch.history.read',
    component: onDemand(() => import('../report/ReportView.vue')),
  },
  {
    id: 'snapshots',
    icon: 'branch',
    permission: 'flows.read',
    component: onDemand(() => import('../snapshots/SnapshotsView.vue')),
  },
];

/** Each takes the property `id`. */
export const DETAILS: Record<DetailKind, Component> = {
  operation: onDemand(() => import('../history/OperationDetail.vue')),
  case: onDemand(() => import('../clarification/detail/CaseDetail.vue')),
  snapshot: onDemand(() => import('../snapshots/SnapshotDetail.vue')),
  draft: onDemand(() => import('../snapshots/DraftReview.vue')),
};
