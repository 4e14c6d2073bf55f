import type { ErrorView } from '../../../lib/model/views';
import { formText, language } from './texts';

/** The message is a sentence for the designer. The status is 0 if Node-RED did not answer. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

function causeOf({ status, responseJSON }: JQuery.jqXHR): string {
  if (status === 0) return formText('unreachable');
  if (status === 401) return formText('forbidden');
  return (responseJSON as Partial<ErrorView> | undefined)?.message ?? formText('refused', { status });
}

/** A GET, or a POST if there is a body. It goes through jQuery, to which the editor adds its login. */
export function callApi<Answer>(call: string, body?: object): Promise<Answer> {
  return new Promise((resolve, reject) => {
    void $.ajax({
      url: `dispatch/api/${call}`,
      headers: { 'Accept-Language': language() },
      dataType: 'json',
      ...(body && { method: 'POST', contentType: 'application/json', data: JSON.stringify(body) }),
      success: (answer: Answer) => resolve(answer),
      error: (request) => reject(new ApiError(causeOf(request), request.status)),
    });
  });
}
