/** One field set to one value, in the records of many cases. */
export interface Correction {
  /** As rules write it, such as `lines[*].unit` or `/Order/Line/Unit`. */
  field: string;
  /** It takes the type that the field has in each record. */
  value: string;
  /** Only where the field has this value. The empty text also stands for a field that is missing. */
  only?: string;
  /** The teams of whoever corrects, unless they see all. Records with data of other teams are left alone. */
  teams?: readonly string[];
}
