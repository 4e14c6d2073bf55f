<script setup lang="ts">
import { computed, reactive } from 'vue';
import type { TimelineEvent, TimelineView } from '../../model/api/views';
import { useContext } from '../app/context';
import DetailLink from '../parts/DetailLink.vue';
import Moment from '../parts/Moment.vue';
import AttemptFacts from './AttemptFacts.vue';
import EditMade from './EditMade.vue';
import { colourOf, headingOf } from './events';
import { explanationOf } from './explanation';

const { timeline } = defineProps<{ timeline: TimelineView }>();
const { t, duration, shortMoment } = useContext();

/** Each difference loads two records of any size, so only the latest edits show theirs unasked. */
const EDITS_SHOWN = 3;
const edits = computed(() => timeline.events.filter((event) => event.type === 'case' && event.action === 'edited'));
const asked = reactive(new Set<number>());
const showsEdit = (event: TimelineEvent): boolean =>
  asked.has(event.operation) || edits.value.slice(-EDITS_SHOWN).includes(event);

/** Where the record went several ways, an event must say on which it happened. */
const isBranched = computed(() => timeline.current.length > 1);
const hasSeveralKeys = computed(() => new Set(timeline.current.map(({ key }) => key)).size > 1);
function branchOf({ type, routeName, key }: TimelineEvent): string {
  const isInHeading = type === 'arrived' || type === 'routed' || type === 'moved';
  return [!isInHeading && routeName, hasSeveralKeys.value && key].filter(Boolean).join(' · ');
}

function repeatsError(cause: string, index: number): boolean {
  const before = timeline.events[index - 1];
  return before?.type === 'attempt' && before.attempt.error?.message === cause;
}

/** What an attempt's step waited for, unless the next event says so. */
function pastWait(index: number): string | undefined {
  const [event, next] = timeline.events.slice(index, index + 2);
  const wait = event?.type === 'attempt' ? event.attempt.step?.wait : undefined;
  const isTold = wait?.code === 'waited-for-approval' || (next?.type === 'pending' && next.status === 'waiting');
  return isTold ? undefined : wait?.message;
}

const identityOf = (event: TimelineEvent): string =>
  [
    event.type,
    event.operation,
    event.at,
    event.type === 'attempt' ? event.attempt.attempt : '',
    headingOf(event, t),
  ].join();
</script>

<template>
  <p v-if="timeline.beginsElsewhere" class="muted small">{{ t('timeline.beginsElsewhere') }}</p>
  <ol class="timeline" :aria-label="t('timeline')">
    <li v-for="(event, index) in timeline.events" :key="identityOf(event)" :class="colourOf(event)">
      <p class="row spread">
        <span>
          <strong>{{ headingOf(event, t) }}</strong>
          {{ 'user' in event && event.user ? t('by', { user: event.user }) : '' }}
          <template v-if="event.type === 'case' && event.action === 'opened'">
            · <DetailLink :id="event.case" kind="case" />{{ ' ' }}
          </template>
          <template v-if="event.type === 'cancelled' && event.by">
            · <DetailLink :id="event.by" kind="operation" />{{ ' ' }}
          </template>
          <span v-if="isBranched" class="muted">{{ branchOf(event) }}</span>
        </span>
        <span v-if="event.type !== 'pending'" class="muted small">
          <template v-if="event.type === 'attempt' && event.attempt.endedAt">
            {{ duration(Date.parse(event.attempt.endedAt) - Date.parse(event.at)) }} ·
          </template>
          <Moment :at="event.at" full />
        </span>
      </p>
      <p v-if="'rule' in event && event.rule" class="muted">
        {{ t('operation.byRule', { rule: event.ruleName || event.rule }) }}
      </p>
      <AttemptFacts v-if="event.type === 'attempt'" :attempt="event.attempt" />
      <p v-if="pastWait(index)" class="muted">{{ pastWait(index) }}</p>
      <p v-if="'cause' in event && event.cause && !repeatsError(event.cause, index)">{{ event.cause }}</p>
      <p v-if="'explanation' in event && event.explanation && event.status !== 'completed'">
        {{ explanationOf({ nextAttemptAt: null, waitsUntil: null, ...event }, { t, shortMoment }) }}
      </p>
      <blockquote v-if="'note' in event && event.note">{{ event.note }}</blockquote>
      <template v-if="event.type === 'case' && event.action === 'edited' && event.replacement">
        <EditMade
          v-if="showsEdit(event)"
          :case-id="event.case"
          :original="event.operation"
          :replacement="event.replacement"
        />
        <p v-else>
          <button class="link" @click="asked.add(event.operation)">{{ t('event.showEdit') }}</button>
        </p>
      </template>
    </li>
  </ol>
  <p v-if="timeline.partial" class="muted small">{{ t('timeline.partial') }}</p>
</template>
