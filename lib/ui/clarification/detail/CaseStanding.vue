<!-- What has become of the record of a case that is no longer open. -->
<script setup lang="ts">
import { computed } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { isAboutRun } from '../../../model/cases/cases';
import { useContext } from '../../app/context';
import DetailLink from '../../parts/DetailLink.vue';
import Notice from '../../parts/Notice.vue';
import type { Colour } from '../../parts/colours';
import { decisionOf } from '../actions/decision';
import { skipReason } from '../cause/skip-reason';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { place, t } = useContext();

const resent = computed(() => detail.trail.findLast((entry) => entry.action === 'resent' && entry.case === detail.id));
const standing = computed((): [Colour, string] | undefined => {
  const { status, next, skipped, reprocessedAs } = detail;
  if (status === 'open') return undefined;
  if (isAboutRun(detail.error.code))
    return status === 'closed' ? undefined : ['grey', t(status === 'resolved' ? 'shrunk.settled' : 'case.failedAgain')];
  if (resent.value) return ['grey', t('case.is.resent')];
  const decision = decisionOf(detail);
  if (decision) return ['grey', t(`case.is.${decision}`)];
  if (detail.nextHidden) return ['orange', t('case.is.withOtherTeam')];
  if (next) return detail.advanced ? ['grey', t('case.is.advanced')] : ['orange', t('case.failedAgain')];
  if (skipped === 'cancelled') return ['grey', skipReason(skipped, t)];
  if (skipped !== null) return ['grey', `${t('case.is.skipped')} ${skipReason(skipped, t)}`];
  if (status === 'closed' && reprocessedAs) return ['grey', t('case.is.givenUp')];
  return [status === 'reprocessing' ? 'blue' : status === 'resolved' ? 'green' : 'grey', t(`case.is.${status}`)];
});
</script>

<template>
  <Notice v-if="standing" :colour="standing[0]">
    {{ standing[1] }}
    <template v-if="detail.next && !detail.nextHidden" #actions>
      <button @click="place.open('case', detail.next)">{{ t('case.openNext') }}</button>
    </template>
    <template v-else-if="resent?.operation" #actions><DetailLink :id="resent.operation" kind="operation" /></template>
  </Notice>
</template>
