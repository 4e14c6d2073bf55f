<!-- What an erasure leaves, and why. -->
<script setup lang="ts">
import type { ErasureResultView } from '../../model/api/views';
import { useContext } from '../app/context';
import Notice from '../parts/Notice.vue';
import StateBadge from '../parts/StateBadge.vue';

defineProps<{ result: ErasureResultView }>();
const { t } = useContext();
</script>

<template>
  <Notice v-if="result.left > result.unsure" colour="orange">
    {{
      t(result.unfinished.length ? 'erase.unfinished' : 'erase.elsewhere', {
        count: result.left - result.unsure,
      })
    }}
    <p v-for="each in result.unfinished" :key="each.operation" class="row">
      <span>{{ each.case ? t('detail.case', { id: String(each.case) }) : `#${each.operation}` }}</span>
      <span>{{ each.routeName }}</span>
      <StateBadge :state="each.status" />
    </p>
  </Notice>
  <Notice v-if="result.sharedKeys.length" colour="orange">
    {{ t('erase.shared') }}
    <ul class="erased small">
      <li v-for="(each, index) in result.sharedKeys" :key="index">
        <span class="muted">{{ each.routeName }}</span>
        {{ each.key }} · {{ t('erase.operations', { count: each.operations }) }}
      </li>
    </ul>
  </Notice>
  <Notice v-if="result.doubtful.length" colour="orange">
    {{ t('erase.doubtful') }}
    <ul class="erased small">
      <li v-for="each in result.doubtful" :key="each.operation">
        <span class="muted">{{ each.routeName }}</span> #{{ each.operation }}
      </li>
    </ul>
  </Notice>
  <Notice v-if="result.keptKeys.length" colour="blue">
    {{ t('erase.kept', { count: result.keptKeys.length }) }}
    <ul class="erased small">
      <li v-for="(each, index) in result.keptKeys" :key="index">
        <span class="muted">{{ each.routeName }}</span> {{ each.key }}
      </li>
    </ul>
  </Notice>
</template>
