// Cases are grouped by what a person would have to do about them. So document types and error codes keep cases apart,
// and names, ids and amounts do not.
import { createHash } from 'node:crypto';
import { QUOTING } from '../../masking/quotes';
import { wordsOf } from '../../model/cases/cause-words';
import { entriesNamedBy } from '../../model/cases/missing-entries';
import type { NearMiss } from '../../model/config/rules';
import { describe, type Problem } from '../../model/problems/problem';
import type { CaseCause } from '../../model/work/attempts';
import type { Operation } from '../../model/work/operations';

/** As E1001, ORA-00942 or ERR_42. */
const ERROR_CODE = /^[A-Z][A-Z_]{0,11}-?\d{2,5}$/;
const BEFORE_A_CODE = /^(?:error|code|errorcode|error_code|fehler|fehlercode|status|rc|errno|sqlstate|sqlcode)$/i;
const BEFORE_AN_ID =
  /^(?:id|no|nr|number|nummer|ref|reference|referenz|trace|request|order|auftrag|bestellung|invoice|rechnung|article|artikel|item|product|produkt|sku|material|account|konto)$/i;
const BEFORE_A_NAME =
  /^(?:customer|client|supplier|vendor|user|company|partner|contact|recipient|mr|mrs|ms|kunde|kunden|kundin|lieferant|lieferanten|benutzer|firma|debitor|kreditor|empfänger|herr|frau)$/i;
const IN_A_NAME = /^(?:\p{Lu}|(?:&|von|van|de|der)$)/u;
const LEGAL_FORM = /^(?:GmbH|AG|KG|OHG|UG|SE|e\.K|Ltd|LLC|Inc|Corp|plc|SA|S\.A|SARL|BV|B\.V)$/;
const COMPARES_SIZE = new Set(['lt', 'lte', 'gt', 'gte']);

function withBlanks({ params, because, ...rest }: Problem): Problem {
  const blanks = Object.fromEntries(QUOTING.map((name) => [name, '']));
  return { ...rest, params: { ...params, ...blanks }, because: because?.map(withBlanks) };
}

/** The words of each name that ends in a legal form, such as “Meier & Söhne GmbH”. */
function companiesIn(words: string[]): string[] {
  return words.flatMap((word, end) => {
    if (!LEGAL_FORM.test(word)) return [];
    const before = words.findLastIndex(
      (each, index) => index < end && (!IN_A_NAME.test(each) || BEFORE_A_NAME.test(each)),
    );
    return words.slice(before + 1, end + 1);
  });
}

/** The words of a cause, less those that vary between records. */
function gist(cause: Problem, key: string | null, recordWords: string[] = []): string[] {
  const words = wordsOf(describe(withBlanks(cause)));
  const varying = new Set([...recordWords, ...companiesIn(words), ...(key && key.length > 2 ? wordsOf(key) : [])]);
  let inName = false;
  return words.filter((word, index) => {
    const before = words[index - 1] ?? '';
    inName = (inName || BEFORE_A_NAME.test(before)) && IN_A_NAME.test(word);
    if (inName || varying.has(word) || word.includes('@') || word === '&') return false;
    if (!/\d/.test(word)) return true;
    if (BEFORE_A_CODE.test(before)) return word.length <= 12;
    return ERROR_CODE.test(word) && !BEFORE_AN_ID.test(before) && !BEFORE_A_NAME.test(before);
  });
}

/** Unmatched refunds and unmatched returns need different rules. A long number is an id, though, and no type. */
function typesIn({ condition, found }: NearMiss): string[] {
  const varying = COMPARES_SIZE.has(condition.op) ? /\S*\d\S*/g : /\S*\d(?:[-./:]?\d){4}\S*/g;
  return found.map(({ value }) => value.replace(varying, ''));
}

export function causeGroup({ route, key }: Operation, { problem, reply, nearMiss, recordWords }: CaseCause): string {
  const missed = nearMiss && [nearMiss.condition.field, typesIn(nearMiss)];
  // One entry serves all routes.
  const [entry] = entriesNamedBy(problem);
  const traits = entry ?? [route, gist(problem, key, recordWords), reply?.status, missed];
  return createHash('sha256').update(JSON.stringify(traits)).digest('hex').slice(0, 16);
}
