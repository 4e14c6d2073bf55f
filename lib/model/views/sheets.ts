// The responses about rule sheets.
import { about, listOf, objectOf, shape, TEXT } from '../json-schema';
import type { Rule } from '../rules';

export const SHEET_RESPONSES = {
  'POST rules/import': shape({ rules: listOf(objectOf<Rule>()) }),
  'POST rules/export': shape({ text: about('CSV, with the byte order mark that Excel needs', TEXT) }),
};
