<script setup lang="ts">
import { computed } from 'vue';
import type { ReportView } from '../../model/api/views/report';
import Bars, { highestOf } from '../parts/Bars.vue';
import { dayText } from './periods';

type Day = ReportView['days'][number];

export interface Series {
  name: string;
  colour: string;
  /** What the legend shows. */
  total: string;
  /** How high its part of a day's bar is, and what that bar's tooltip says of it. */
  height: (day: Day) => number;
  text: (day: Day) => string;
}

const { days, series } = defineProps<{
  title: string;
  days: Day[];
  series: Series[];
  format: (value: number) => string;
}>();

const bars = computed(() =>
  days.map((day) => {
    const parts = series.map(({ colour, height }) => ({ colour, value: height(day) })).filter(({ value }) => value > 0);
    const title = [dayText(day.date), ...series.map(({ name, text }) => `${name}: ${text(day)}`)].join('\n');
    return { key: day.date, parts, title };
  }),
);
</script>

<template>
  <figure class="chart card day-chart" :aria-label="title">
    <h2>{{ title }}</h2>
    <figcaption>
      <span v-for="{ name, colour, total } in series" :key="name" class="total">
        <span class="muted small"><span class="dot" :class="colour" />{{ name }}</span>
        <strong>{{ total }}</strong>
      </span>
    </figcaption>
    <div class="muted small scale">{{ format(highestOf(bars)) }}</div>
    <Bars :bars="bars" :class="{ dense: days.length > 92 }" />
    <div class="row spread muted small axis">
      <span v-for="(day, index) in [days[0], days.at(-1)]" :key="index">{{ day && dayText(day.date) }}</span>
    </div>
  </figure>
</template>
