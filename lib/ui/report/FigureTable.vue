<script setup lang="ts">
import type { ReportFigures } from '../../model/api/views/report';
import { useContext } from '../app/context';
import { shareText } from './periods';

defineProps<{ title: string; heading: string; rows: { id: string; name: string; figures: ReportFigures }[] }>();
const { t, number, duration } = useContext();
</script>

<template>
  <section class="card">
    <header>
      <h2>{{ title }}</h2>
    </header>
    <div class="figure-table" tabindex="0" role="region" :aria-label="title">
      <table>
        <thead>
          <tr>
            <th>{{ heading }}</th>
            <th>{{ t('report.records') }}</th>
            <th>{{ t('state.completed') }}</th>
            <th>{{ t('report.automatic') }}</th>
            <th>{{ t('state.underWay') }}</th>
            <th>{{ t('state.clarification') }}</th>
            <th>{{ t('counted.failed') }}</th>
            <th>{{ t('counted.skipped') }}</th>
            <th>{{ t('report.median') }}</th>
            <th>{{ t('report.p95') }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ id, name, figures } in rows" :key="id">
            <th scope="row">{{ name }}</th>
            <td>{{ number(figures.records) }}</td>
            <td>{{ number(figures.completed) }}</td>
            <td>
              {{ number(figures.automatic) }}
              <span class="muted small">({{ shareText(figures.automatic, figures.records) }})</span>
            </td>
            <td>{{ number(figures.underWay) }}</td>
            <td>{{ number(figures.clarification) }}</td>
            <td>{{ number(figures.failed) }}</td>
            <td>{{ number(figures.skipped) }}</td>
            <td>{{ duration(figures.median) }}</td>
            <td>{{ duration(figures.p95) }}</td>
          </tr>
        </tbody>
      </table>
    </div>
  </section>
</template>
