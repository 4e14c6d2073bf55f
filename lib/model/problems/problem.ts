// A problem is stored as a code with parameters, and put into words only when shown, in the reader's language.
import { catalogues, type CatalogueKey } from '../../locales/catalogues';
import { interpolate } from './interpolate';

/** Where it probably has to be fixed: at the sender, in the rules, the target system, the flow, or the installation. */
export type ProblemClass = 'data' | 'routing' | 'target' | 'flow' | 'system';

/** The key of a sentence in `lib/locales`. */
export type ProblemCode = CatalogueKey;

export interface Problem {
  code: ProblemCode;
  class: ProblemClass;
  /** The key of its sentence, where that is not its code. */
  wording?: ProblemCode;
  params?: Record<string, string | number>;
  /** Further sentences that follow the first. */
  because?: Problem[];
}

export type Language = keyof typeof catalogues;

export function problem(
  kind: ProblemClass,
  code: ProblemCode,
  params?: Problem['params'],
  because?: Problem[],
): Problem {
  return { code, class: kind, ...(params && { params }), ...(because && { because }) };
}

export function describe(
  { code, wording = code, params = {}, because = [] }: Problem,
  language: Language = 'en-US',
): string {
  // A problem that another version has stored may have a code that this one does not know.
  const sentence = (catalogues[language][wording] as string | undefined) ?? code;
  const own = interpolate(sentence, params);
  // A quotation from a reply may lack its full stop.
  const join = (text: string, next: string): string => `${text}${/[\p{L}\p{N}]$/u.test(text) ? '.' : ''} ${next}`;
  return because.map((cause) => describe(cause, language)).reduce(join, own);
}

export class ProblemError extends Error {
  readonly code: ProblemCode;

  constructor(readonly problem: Problem) {
    super(describe(problem));
    this.code = problem.code;
  }

  /** Any other error becomes the `detail` of a problem with the given code. */
  static from(error: unknown, code: ProblemCode = 'internal-fault'): ProblemError {
    return error instanceof ProblemError
      ? error
      : new ProblemError(problem('system', code, { detail: messageOf(error) }));
  }
}

/** Undefined if `read` meets a problem. Any other error is a fault, and is thrown on. */
export function unlessProblem<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Cuts text from a record or a reply to a length fit for a sentence. */
export function excerpt(text: string, length = 200): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' && message ? message : String(error);
}
