export const FIELD_TYPES = ['string', 'number', 'integer', 'boolean'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

/** What a route's schema says about a record or a part of it, as far as a form needs it. */
export interface FieldGuide {
  title?: string;
  types?: FieldType[];
  choices?: { value: string | number | boolean; title?: string }[];
  /** Of a group. */
  fields?: (FieldGuide & { name: string })[];
  /** Of a list. */
  item?: FieldGuide;
}
