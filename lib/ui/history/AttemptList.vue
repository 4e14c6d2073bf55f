<script setup lang="ts">
import type { AttemptView } from '../../model/views';
import { useContext } from '../app/context';
import { COLOURS } from '../parts/colours';
import DetailLink from '../parts/DetailLink.vue';
import Moment from '../parts/Moment.vue';
import NodeLink from '../parts/NodeLink.vue';
import Reply from '../parts/Reply.vue';
import CallList from './CallList.vue';
import PathLink from './PathLink.vue';

defineProps<{ attempts: AttemptView[] }>();
const { t, duration, shortMoment } = useContext();

/** A success that a later failure has taken back must not stay green. */
const outcomeOf = ({ outcome, late }: AttemptView): AttemptView['outcome'] =>
  late?.error && (outcome === 'completed' || outcome === 'skipped') ? 'clarify' : outcome;
</script>

<template>
  <ol class="timeline" :aria-label="t('attempts')">
    <li v-for="each in attempts" :key="each.attempt" :class="COLOURS[outcomeOf(each)]">
      <p class="row spread">
        <strong>{{ t('attempt.name', { number: each.attempt }) }} · {{ t(`state.${outcomeOf(each)}`) }}</strong>
        <span class="muted small">
          <template v-if="each.snapshot"><DetailLink :id="each.snapshot" kind="snapshot" /> · </template>
          <Moment :at="each.startedAt" full />
          <template v-if="each.endedAt">
            · {{ duration(Date.parse(each.endedAt) - Date.parse(each.startedAt)) }}</template
          >
        </span>
      </p>
      <p v-if="each.error">{{ each.error.message }}</p>
      <p v-if="each.node">
        <span class="muted">{{ t('node.failing') }}: </span>
        <NodeLink :id="each.node.id" :name="each.node.name || each.node.type" />
      </p>
      <Reply v-if="each.reply && !each.error?.message.includes(each.reply.text)" :reply="each.reply" />
      <CallList v-if="each.calls.length" :calls="each.calls" :omitted="each.omittedCalls" />
      <p v-if="each.late" :class="{ muted: !each.late.error }">
        {{ t('attempt.late', { time: shortMoment(each.late.at), outcome: t(`state.${each.late.outcome}`) }) }}
        {{ each.late.error?.message }}
      </p>
      <PathLink v-if="each.path.length" :path="each.path" />
    </li>
  </ol>
</template>
