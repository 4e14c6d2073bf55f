import { messageOf } from '../../../lib/model/problems/problem';

const TYPING_PAUSE = 250;

export interface Question {
  now(): void;
  /** Waits for a pause in the typing. */
  soon(): void;
}

/** A question to the server that is asked again and again. An answer that a newer question has overtaken is dropped. */
export function latest<Answer>(
  ask: () => Promise<Answer>,
  answered: (answer: Answer) => void,
  failed: (cause: string) => void,
): Question {
  let timer: number | undefined;
  let newest = 0;
  const askAfter = (delay: number): void => {
    const own = ++newest;
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      ask().then(
        (answer) => own === newest && answered(answer),
        (error: unknown) => own === newest && failed(messageOf(error)),
      );
    }, delay);
  };
  return { now: () => askAfter(0), soon: () => askAfter(TYPING_PAUSE) };
}
