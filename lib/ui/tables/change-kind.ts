import type { EntryChangeView } from '../../model/api/views/tables';
import type { Colour } from '../parts/colours';

export type Difference = Pick<EntryChangeView, 'key' | 'before' | 'value'>;

export function kindOf({ before, value }: Difference): { name: 'added' | 'changed' | 'deleted'; colour: Colour } {
  if (value === null) return { name: 'deleted', colour: 'red' };
  return before === null ? { name: 'added', colour: 'green' } : { name: 'changed', colour: 'blue' };
}
