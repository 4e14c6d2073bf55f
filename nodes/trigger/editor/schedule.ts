import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import 'cronstrue/locales/de';
import { isBlank } from '../../../lib/model/config/node-settings';
import { element, fillSelect, inputText, notice } from '../../editor/controls/controls';
import { formText, language, textsOf } from '../../editor/texts';
import { isGiven } from '../../editor/validation/validators';

const text = textsOf('dispatch-trigger');

export function timezoneProblem(zone: unknown): string | undefined {
  try {
    new Date().toLocaleString('en', { timeZone: String(zone).trim() });
    return undefined;
  } catch {
    return text('timezone.invalid', { zone: String(zone) });
  }
}

export function scheduleProblem(schedule: unknown): string | undefined {
  try {
    return new Cron(String(schedule).trim()).nextRun() ? undefined : text('schedule.never');
  } catch {
    return text('schedule.invalid');
  }
}

/** Blank for the few patterns that can be run but not put into words. */
export function scheduleInWords(schedule: string): string {
  try {
    return cronstrue.toString(schedule, { locale: language() === 'de' ? 'de' : 'en', use24HourTimeFormat: true });
  } catch {
    return '';
  }
}

function nextTimes(schedule: string, zone: string): JQuery[] {
  const known = isGiven(zone) && !timezoneProblem(zone);
  const timeZone = known ? zone.trim() : Intl.DateTimeFormat().resolvedOptions().timeZone;
  const format = new Intl.DateTimeFormat(language(), {
    timeZone,
    dateStyle: 'full',
    timeStyle: 'medium',
    hourCycle: 'h23',
  });
  return [
    element('div', '', `${text(known ? 'schedule.next' : 'schedule.nextOnServer', { zone: timeZone })}:`),
    element('ul').append(
      new Cron(schedule, { timezone: timeZone }).nextRuns(3).map((time) => element('li', '', format.format(time))),
    ),
  ];
}

export function showSchedule(timezone: string | undefined): void {
  const input = $('#node-input-schedule').attr('placeholder', formText('example', { example: '0 6 * * 1-5' }));
  const zones = [...new Set(['', 'UTC', ...Intl.supportedValuesOf('timeZone')])];
  const select = fillSelect($('#node-input-timezone'), zones, (zone) => zone || text('timezone.server'), timezone);

  input.add(select).on('input change', () => {
    const schedule = inputText(input).trim();
    const words = $('#dispatch-schedule-words').empty();
    const times = $('#dispatch-next-times').empty();
    const problem = isGiven(schedule) && scheduleProblem(schedule);
    if (problem) words.append(notice('error', problem));
    else if (!isGiven(schedule)) words.text(text(isBlank(schedule) ? 'schedule.none' : 'schedule.environment'));
    else {
      words.append(element('strong', '', scheduleInWords(schedule)));
      times.append(nextTimes(schedule, inputText(select)));
    }
  });
}
