<script setup lang="ts">
import { useContext } from '../app/context';
import { useLiveDetail } from '../client/live-detail';
import { COLOURS } from '../parts/colours';
import DetailLink from '../parts/DetailLink.vue';
import LoadState from '../parts/LoadState.vue';
import Moment from '../parts/Moment.vue';
import NodeLink from '../parts/NodeLink.vue';
import Notice from '../parts/Notice.vue';
import RecordSection from '../parts/RecordSection.vue';
import StateBadge from '../parts/StateBadge.vue';
import AttemptList from './AttemptList.vue';
import { reasonOf } from './reason';
import StuckNotice from './StuckNotice.vue';

const { id } = defineProps<{ id: number }>();
const { api, place, can, t, shortMoment } = useContext();
const live = useLiveDetail(
  id,
  () => api.get(`operations/${id}`),
  (page) => api.get('operations', page),
  ({ children }) => children.some(({ status }) => COLOURS[status] === 'blue'),
);
const operation = live.data;
</script>

<template>
  <div class="sheet-body stack loose">
    <LoadState :live="live" />
    <template v-if="operation">
      <div class="row headline">
        <strong>{{ operation.key ?? operation.routeName }}</strong>
        <StateBadge :state="operation.status" />
        <span class="muted">{{ reasonOf(operation, t) }}</span>
      </div>
      <template v-if="operation.status === 'clarification'">
        <StuckNotice v-if="operation.case && can('dispatch.clarification.read')" :case-id="operation.case" />
        <Notice v-else colour="orange">{{ t('operation.inClarification') }}</Notice>
      </template>
      <Notice v-else-if="operation.waitsFor" colour="blue">
        {{ t('operation.waitsFor') }} <DetailLink :id="operation.waitsFor" kind="operation" />
      </Notice>
      <Notice v-else-if="operation.status === 'retrying' && operation.nextAttemptAt" colour="blue">
        {{ t('operation.nextAttempt', { time: shortMoment(operation.nextAttemptAt) }) }}
      </Notice>

      <dl class="facts">
        <dt>{{ t('route') }}</dt>
        <dd><NodeLink :id="operation.route" :name="operation.routeName" /></dd>
        <template v-if="operation.rule">
          <dt>{{ t('operation.rule') }}</dt>
          <dd>
            {{ operation.ruleName || operation.rule }}
            <span v-if="operation.output" class="muted">→ {{ operation.output }}</span>
          </dd>
        </template>
        <dt>{{ t('operation.arrived') }}</dt>
        <dd><Moment :at="operation.createdAt" full /></dd>
        <dt>{{ t('operation.updated') }}</dt>
        <dd><Moment :at="operation.updatedAt" full /></dd>
        <template v-if="operation.run">
          <dt>{{ t('run') }}</dt>
          <dd>
            <button class="link" @click="place.go('history', { run: String(operation.run) })">
              {{ t('run.name', { id: String(operation.run) }) }}
            </button>
          </dd>
        </template>
        <template v-for="relation in ['parent', 'origin'] as const" :key="relation">
          <template v-if="operation[relation]">
            <dt>{{ t(`operation.${relation}`) }}</dt>
            <dd><DetailLink :id="operation[relation]" kind="operation" /></dd>
          </template>
        </template>
        <template v-if="operation.case">
          <dt>{{ t('view.clarification') }}</dt>
          <dd><DetailLink :id="operation.case" kind="case" /></dd>
        </template>
        <template v-if="operation.key">
          <dt>{{ t('key') }}</dt>
          <dd>
            <button class="link" @click="place.go('history', { key: operation.key })">
              {{ t('operation.sameKey') }}
            </button>
          </dd>
        </template>
      </dl>

      <section v-if="operation.children.length" class="stack tight">
        <h3>{{ t('operation.children') }}</h3>
        <ul class="card lines">
          <li v-for="child in operation.children" :key="child.id" class="row">
            <DetailLink :id="child.id" kind="operation" />
            <span class="grow"
              >{{ child.routeName }} <span class="muted">{{ child.key }}</span></span
            >
            <StateBadge :state="child.status" />
          </li>
        </ul>
      </section>
      <section v-if="operation.attemptLog.length" class="stack tight">
        <h3>{{ t('attempts') }}</h3>
        <AttemptList :attempts="operation.attemptLog" />
      </section>
      <RecordSection :record="operation.record" :title="t('record')" :name="`operation-${id}`" />
      <details>
        <summary>{{ t('technical') }}</summary>
        <dl class="facts">
          <template v-if="operation.reason"
            ><dt>{{ t('technical.code') }}</dt>
            <dd>
              <code>{{ operation.reason }}</code>
            </dd></template
          >
          <dt>{{ t('operation.idempotencyKey') }}</dt>
          <dd>
            <code>{{ operation.idempotencyKey }}</code>
          </dd>
          <dt>{{ t('technical.routeId') }}</dt>
          <dd>
            <code>{{ operation.route }}</code>
          </dd>
        </dl>
      </details>
    </template>
  </div>
</template>
