<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { ChangeView } from '../../model/snapshot-views';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { useLive } from '../client/live';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Notice from '../parts/Notice.vue';
import ChangeList from './ChangeList.vue';
import { useCanvas } from './review';
import SnapshotOrigin from './SnapshotOrigin.vue';

const { id } = defineProps<{ id: number }>();
const { api, place, t } = useContext();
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
const restored = shallowRef<{ any: boolean; gaps: string[]; rest: ChangeView[] }>();

async function restore(): Promise<void> {
  if (!canvas || !snapshot.value) return;
  const differences = async (): Promise<ChangeView[]> =>
    (await api.ask('draft/review', { flows: canvas.flows(), from: id })).changes;
  const changes = await differences();
  const differing = snapshot.value.nodes.filter((node) => changes.some((change) => change.node === node.id));
  restored.value = { any: differing.length > 0, gaps: canvas.restore(differing), rest: await differences() };
}
</script>

<template>
  <div class="sheet-body stack loose">
    <LoadState :live="live" />
    <template v-if="snapshot">
      <div class="row spread">
        <div class="row"><SnapshotOrigin :snapshot="snapshot" full /></div>
        <button v-if="canvas" :aria-busy="busy" @click="run(restore)">
          <Icon name="repeat" />{{ t('snapshot.restore') }}
        </button>
      </div>
      <Notice v-if="error" colour="red">{{ error }}</Notice>
      <div v-else-if="restored" class="stack tight">
        <Notice :colour="restored.any ? 'green' : 'grey'">
          {{ t(restored.any ? 'snapshot.restored' : 'snapshot.restored.same') }}
          <template v-if="restored.any" #actions>
            <button class="primary" @click="place.open('draft', 0)">{{ t('draft.review') }}</button>
          </template>
        </Notice>
        <Notice v-for="gap in restored.gaps" :key="gap" colour="orange">{{ gap }}</Notice>
        <template v-if="restored.rest.length"
          ><h3>{{ t('snapshot.rest') }}</h3>
          <ChangeList :changes="restored.rest" :label="t('snapshot.rest')"
        /></template>
      </div>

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
