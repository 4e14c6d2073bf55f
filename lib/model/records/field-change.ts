/** One field of a record, before and after an edit. It has no value where it is not there. */
export interface FieldChange {
  path: (string | number)[];
  before?: string | number | boolean | null;
  after?: string | number | boolean | null;
}
