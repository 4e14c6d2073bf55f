<script setup lang="ts">
import { computed, ref } from 'vue';
import type { RunView } from '../../model/api/views';
import { countWaiting } from '../../model/work/operations';
import { useContext } from '../app/context';
import DetailLink from '../parts/DetailLink.vue';
import FormDialog from '../parts/FormDialog.vue';
import Moment from '../parts/Moment.vue';
import Notice from '../parts/Notice.vue';
import StateBadge from '../parts/StateBadge.vue';
import { stateOfRun } from './run-state';
import RunProgress from './RunProgress.vue';

const { run } = defineProps<{ run: RunView; linked?: boolean }>();
const { api, place, can, t } = useContext();
const cancelling = ref(false);
const isUnderWay = computed(() => !run.cancelled && (run.status === 'reading' || countWaiting(run.counts) > 0));
const name = computed(() => t('run.name', { id: String(run.id) }));
</script>

<template>
  <div class="stack tight" role="group" :aria-label="name">
    <div class="row">
      <strong>{{ name }}</strong>
      <StateBadge :state="stateOfRun(run)" />
      <span class="muted small run-facts">
        {{ run.routeName }}{{ run.triggerName ? ` (${run.triggerName})` : '' }} · {{ t(`run.type.${run.type}`) }} ·
        <Moment :at="run.startedAt" /> ·
        {{ run.user ? t('by', { user: run.user }) : t(`run.by.${run.startedBy}`) }}
      </span>
      <button v-if="isUnderWay && can('dispatch.execution.write', run.route)" class="link" @click="cancelling = true">
        {{ t('run.cancel') }}
      </button>
      <button
        v-if="linked && can('dispatch.history.read')"
        class="link"
        @click="place.go('history', { run: String(run.id) })"
      >
        {{ t('run.openInHistory') }}
      </button>
    </div>
    <RunProgress :run="run" />
    <p v-if="run.error && run.error.code !== 'run-cancelled'" class="ink red">
      {{ run.error.message }} <DetailLink v-if="run.case" :id="run.case" kind="case" />
    </p>
    <p v-for="doubt in run.doubts" :key="doubt.code" class="ink orange">{{ doubt.message }}</p>
    <p v-if="run.retry" class="muted">{{ run.retry.cause }} {{ t('run.retry') }} <Moment :at="run.retry.at" /></p>
    <p v-if="run.waitsBecause" class="muted">{{ run.waitsBecause }}</p>
    <Notice v-if="run.counts.vanished" colour="grey">
      {{ t('run.vanished', { count: run.counts.vanished }) }}
      <p class="key-list" tabindex="0">
        {{ run.vanishedKeys.join(', ') }}{{ run.counts.vanished > run.vanishedKeys.length ? ', …' : '' }}
      </p>
    </Notice>
    <Notice v-if="run.missingKeys.length" colour="orange">
      {{ t('run.missing', { count: run.missingKeys.length }) }}
      <p class="key-list" tabindex="0">{{ run.missingKeys.join(', ') }}</p>
    </Notice>
    <FormDialog
      v-if="cancelling"
      danger
      :title="t('run.cancel.title', { id: String(run.id) })"
      :confirm="t('run.cancel')"
      :decline="t('run.keep')"
      :submit="() => api.send('POST', `runs/${run.id}/cancel`)"
      @close="cancelling = false"
    >
      <p class="muted">{{ t('run.cancel.text') }}</p>
    </FormDialog>
  </div>
</template>
