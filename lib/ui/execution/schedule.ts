import cronstrue from 'cronstrue';
import 'cronstrue/locales/de';
import type { TriggerView } from '../../model/api/views';
import type { Words } from '../words/words';

export function triggerInWords({ schedule, timezone }: TriggerView, { language, t }: Words): string {
  if (!schedule) return t('trigger.manual');
  const zone = timezone ? ` (${timezone})` : '';
  try {
    return cronstrue.toString(schedule, { locale: language.slice(0, 2), use24HourTimeFormat: true }) + zone;
  } catch {
    // The scheduler accepts a few forms that have no wording.
    return schedule + zone;
  }
}
