import { problem, ProblemError, type Problem } from '../model/problems/problem';

/** A mistake in one of a map's fields. */
export class FieldMistake extends ProblemError {
  constructor(
    readonly index: number,
    to: string,
    readonly mistake: Problem,
  ) {
    super(problem('flow', 'map-field-mistake', { number: index + 1, to }, [mistake]));
  }

  /** Lays the problems that `work` throws at that field's door. */
  static at<Result>(index: number, to: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof ProblemError ? new FieldMistake(index, to, error.problem) : error;
    }
  }
}
