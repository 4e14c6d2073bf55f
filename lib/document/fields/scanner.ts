import { excerpt, problem, ProblemError, type Problem } from '../../model/problems/problem';

export function malformedField(field: string, cause: Problem): ProblemError {
  return new ProblemError(problem('routing', 'malformed-field', { field: excerpt(field, 100) }, [cause]));
}

/** A position in a field's text, shared by the field parsers. */
export class Scanner {
  private at = 0;

  constructor(private readonly text: string) {}

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Moves past what the sticky pattern matches here, if it does. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0];
    this.at += taken?.length ?? 0;
    return taken;
  }

  expect(pattern: RegExp): string {
    return this.take(pattern) ?? this.fail();
  }

  fail(cause?: Problem): never {
    const text = excerpt(this.text.slice(this.at), 20);
    const here = this.done ? problem('routing', 'ends-early') : problem('routing', 'unexpected-text', { text });
    throw malformedField(this.text, cause ?? here);
  }
}
