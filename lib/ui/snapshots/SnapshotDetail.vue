<script setup lang="ts">
import { computed, ref } from 'vue';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { useLive } from '../client/live';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Notice from '../parts/Notice.vue';
import ChangeList from './ChangeList.vue';
import { useRestore } from './restore';
import RestoreOutcome from './RestoreOutcome.vue';
import { useCanvas } from './review';
import SnapshotOrigin from './SnapshotOrigin.vue';

const { id } = defineProps<{ id: number }>();
const { api, t } = useContext();
const canvas = useCanvas();
const once = { repeat: () => false };
const live = useLive(() => api.get(`snapshots/${id}`), once);
const snapshot = live.data;
const newest = useLive(() => api.get('snapshots', { limit: 1 }), once);
/** Snapshots are numbered without gaps. */
const others = computed(() => {
  const last = newest.data.value?.items[0]?.id ?? id;
  return Array.from({ length: last }, (_, index) => last - index).filter((other) => other !== id);
});

/** The snapshot to compare with, or 0 for none. Changes always run from the earlier one to the later. */
const other = ref(id - 1);
const pair = computed(() => ({ from: Math.min(id, other.value), to: Math.max(id, other.value) }));
const comparison = useLive(() => api.get(`snapshots/${pair.value.to}/changes`, { from: pair.value.from }), {
  ...once,
  dependsOn: () => other.value,
});

const { run, busy, error } = useAction();
const { state, restore } = useRestore(canvas);
const start = (cut?: boolean): Promise<boolean> => run(async () => snapshot.value && restore(snapshot.value, cut));
</script>

<template>
  <div class="sheet-body stack loose">
    <LoadState :live="live" />
    <template v-if="snapshot">
      <div class="row spread">
        <div class="row"><SnapshotOrigin :snapshot="snapshot" full /></div>
        <button v-if="canvas && state?.step !== 'asking'" :aria-busy="busy" @click="start()">
          <Icon name="repeat" />{{ t('snapshot.restore') }}
        </button>
      </div>
      <Notice v-if="error" colour="red">{{ error }}</Notice>
      <RestoreOutcome v-else-if="state" :state="state" :busy="busy" @confirm="start" @cancel="state = undefined" />

      <section v-if="others.length" class="stack tight">
        <div class="row spread">
          <h3>
            {{
              other ? t('snapshot.between', { from: String(pair.from), to: String(pair.to) }) : t('snapshot.changes')
            }}
          </h3>
          <label class="row muted">
            {{ t('snapshot.compare') }}
            <select v-model="other">
              <option v-if="id === 1" :value="0">–</option>
              <option v-for="each in others" :key="each" :value="each">
                {{ t('detail.snapshot', { id: String(each) }) }}
              </option>
            </select>
          </label>
        </div>
        <p v-if="!other" class="muted">{{ t('snapshot.first') }}</p>
        <template v-else>
          <LoadState :live="comparison" />
          <ChangeList
            v-if="comparison.data.value?.changes.length"
            :changes="comparison.data.value.changes"
            :label="t('snapshot.changes')"
          />
          <p v-else-if="comparison.data.value" class="muted">{{ t('snapshot.same') }}</p>
        </template>
      </section>
      <section v-if="snapshot.contents.length" class="stack tight">
        <h3>{{ t('snapshot.contents') }}</h3>
        <ChangeList :changes="snapshot.contents" :label="t('snapshot.contents')" />
      </section>
    </template>
  </div>
</template>
