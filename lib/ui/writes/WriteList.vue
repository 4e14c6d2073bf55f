<!-- What a record has sent to its targets, and what became of each call. -->
<script setup lang="ts">
import type { WriteView } from '../../model/api/views';
import { useContext } from '../app/context';
import Moment from '../parts/Moment.vue';
import NodeLink from '../parts/NodeLink.vue';
import Reply from '../parts/Reply.vue';
import type { Colour } from '../parts/colours';
import RequestBlock from './RequestBlock.vue';

defineProps<{ writes: WriteView[] }>();
const { t } = useContext();

const COLOURS: Record<WriteView['status'], Colour> = {
  succeeded: 'green',
  failed: 'red',
  unknown: 'orange',
  unclear: 'orange',
};
</script>

<template>
  <section class="stack tight">
    <h3>{{ t('writes') }}</h3>
    <ol class="card lines calls" :aria-label="t('writes')">
      <li v-for="write in writes" :key="write.id">
        <p class="row">
          <span class="grow"><NodeLink :id="write.node" :name="write.name" /></span>
          <span class="badge" :class="COLOURS[write.status]">{{ t(`write.${write.status}`) }}</span>
          <Moment class="muted small" :at="write.sentAt" />
        </p>
        <p v-if="write.confirmedBy" class="muted small">{{ t(`write.confirmedBy.${write.confirmedBy}`) }}</p>
        <details v-if="write.request">
          <summary class="small">{{ t(write.reply ? 'request.withReply' : 'request') }}</summary>
          <div class="stack tight">
            <RequestBlock :request="write.request" :label="t('request')" />
            <Reply v-if="write.reply" :reply="write.reply" />
            <p class="muted small">
              {{ t('operation.idempotencyKey') }}: <code>{{ write.idempotencyKey }}</code>
            </p>
          </div>
        </details>
      </li>
    </ol>
    <slot />
  </section>
</template>
