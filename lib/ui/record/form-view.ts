import type { FormView } from '../../model/api/views/editing';
import { useContext } from '../app/context';
import { useFetched } from '../client/fetched';
import type { Live } from '../client/live';

/** A form works without titles and marks, so it does without them if they cannot be loaded. */
export function useFormView(caseId: () => number | undefined): Live<FormView> {
  const { api } = useContext();
  const plain: FormView = { clues: [] };
  return useFetched(async () => {
    const id = caseId();
    return id === undefined ? plain : api.get(`cases/${id}/form`).catch(() => plain);
  }, caseId);
}
