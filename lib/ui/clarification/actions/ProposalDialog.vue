<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { ProposalView } from '../../../model/api/views/snapshots';
import { useContext } from '../../app/context';
import type { Canvas } from '../../app/host';
import { useFetched } from '../../client/fetched';
import FormDialog from '../../parts/FormDialog.vue';
import LoadState from '../../parts/LoadState.vue';
import MessageCount from '../../snapshots/MessageCount.vue';

const { id, canvas } = defineProps<{ id: number; canvas: Canvas }>();
const { api, host, place, t } = useContext();
/** An output that is there already, a route to wire a new output to or, with neither, a new route. */
const choice = shallowRef<{ output?: string; route?: string }>();
const live = useFetched(
  () => api.ask(`cases/${id}/proposal`, { flows: canvas.flows(), ...choice.value }),
  () => choice.value ?? {},
);
/** The numbers depend on the target, and are away while they are counted again. The rest stays. */
const counted = live.data;
const proposal = shallowRef<ProposalView>();
const routes = computed(() => (proposal.value ? canvas.routesFor(proposal.value.node) : []));
const name = ref('');
const isNewRoute = computed(() => choice.value && !choice.value.output && !choice.value.route);
watch(counted, (found) => {
  if (!proposal.value) name.value = found?.rule.name ?? '';
  proposal.value = found ?? proposal.value;
});

function add(): Promise<void> {
  if (proposal.value && choice.value) {
    const { node, rule } = proposal.value;
    const { output, route } = choice.value;
    const named = { ...rule, name: name.value.trim(), to: output ?? rule.to };
    canvas.addRule(node, named, output === undefined ? { route, name: named.name || rule.to } : undefined);
    if (isNewRoute.value) {
      // If deployed with nothing wired to it, the new route would complete messages without doing anything.
      place.detail = null;
      host.revealNode?.(node);
    } else place.open('draft', 0);
  }
  return Promise.resolve();
}
</script>

<template>
  <FormDialog
    :title="t('proposal.create')"
    :confirm="t('proposal.add')"
    :submit="add"
    :incomplete="!counted || !choice"
  >
    <LoadState :live="live" />
    <template v-if="proposal">
      <blockquote class="spaced">{{ t('proposal.rule', { condition: proposal.condition }) }}</blockquote>
      <div v-if="counted" class="stack tight">
        <MessageCount :operations="counted.cleared" :colour="choice && counted.cleared.length ? 'green' : 'grey'">
          {{ t(choice ? 'proposal.clears' : 'proposal.matches', { count: counted.cleared.length }) }}
        </MessageCount>
        <MessageCount
          v-for="{ cause, operations } in counted.refused"
          :key="operations[0]"
          :operations="operations"
          colour="orange"
        >
          {{ t('proposal.refused', { count: operations.length, cause }) }}
        </MessageCount>
        <MessageCount v-if="counted.others.length" :operations="counted.others" colour="orange">
          {{ t('proposal.others', { count: counted.others.length, checked: counted.checked }) }}
        </MessageCount>
        <p v-else class="muted">{{ t('proposal.noOthers', { count: counted.checked }) }}</p>
      </div>
      <label class="field">{{ t('proposal.name') }}<input v-model="name" /></label>
      <label class="field">
        {{ t('proposal.target') }}
        <select v-model="choice" required>
          <option :value="undefined" disabled>{{ t('proposal.choose') }}</option>
          <optgroup v-if="routes.length" :label="t('proposal.routes')">
            <option v-for="route in routes" :key="route.id" :value="{ route: route.id }">{{ route.name }}</option>
          </optgroup>
          <optgroup v-if="proposal.outputs.length" :label="t('proposal.outputs')">
            <option v-for="output in proposal.outputs" :key="output" :value="{ output }">{{ output }}</option>
          </optgroup>
          <option :value="{}">{{ t('proposal.newRoute') }}</option>
        </select>
      </label>
      <p class="muted small">
        {{ t(isNewRoute ? 'proposal.newRoute.text' : 'proposal.text') }}
      </p>
    </template>
  </FormDialog>
</template>
