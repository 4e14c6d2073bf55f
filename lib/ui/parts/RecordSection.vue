<script setup lang="ts">
import { computed } from 'vue';
import type { RecordView } from '../../model/api/views';
import { useContext } from '../app/context';
import { download } from '../client/download';
import CodeBlock from './CodeBlock.vue';
import Icon from './Icon.vue';
import { recordBytes, recordText } from './record-text';

const { record, name } = defineProps<{ record: RecordView; name: string; title: string }>();
const { t } = useContext();
const text = computed(() => recordText(record));
const extras = computed(() => (['headers', 'properties'] as const).filter((part) => Object.keys(record[part]).length));
const extensions = { json: 'json', xml: 'xml', text: 'txt', bytes: 'bin' };

function save(): void {
  const content = record.format === 'bytes' ? recordBytes(record) : text.value;
  download(`${name}.${extensions[record.format]}`, new Blob([content], { type: 'application/octet-stream' }));
}
</script>

<template>
  <section class="stack tight">
    <div class="row spread">
      <h3>{{ title }}</h3>
      <button v-if="!record.withheld" type="button" class="link small" @click="save">
        <Icon name="download" />{{ t('record.download') }}
      </button>
    </div>
    <p v-if="record.format === 'bytes'" class="muted">{{ t('record.bytes') }}</p>
    <p v-if="record.withheld" class="muted">{{ t('record.withheld') }}</p>
    <CodeBlock v-else-if="text" :text="text" :format="record.format" :label="title" />
    <p v-else class="muted">{{ t('record.empty') }}</p>
    <details v-for="part in extras" :key="part">
      <summary>{{ t(`record.${part}`) }}</summary>
      <CodeBlock :text="JSON.stringify(record[part], null, 2)" format="json" :label="t(`record.${part}`)" />
    </details>
  </section>
</template>
