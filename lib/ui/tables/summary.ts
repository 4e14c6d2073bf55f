import type { EditView } from '../../model/api/views/tables';
import type { Words } from '../words/words';

const KINDS = ['added', 'changed', 'deleted', 'unchanged'] as const;

/** “3 added, 1 changed. 9 records go on.” */
export function summaryOf(edit: EditView, t: Words['t'], tense: 'done' | 'planned'): string {
  const parts = KINDS.filter((kind) => edit[kind] > 0).map((kind) => t(`edit.${tense}.${kind}`, { count: edit[kind] }));
  const continued = edit.continued > 0 ? ` ${t('entry.continued', { count: edit.continued })}` : '';
  return `${parts.join(', ') || t('edit.nothing')}.${continued}`;
}
