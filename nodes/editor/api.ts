import type { PathFor, ResponseAt } from '../../lib/model/api/responses';
import type { ErrorView } from '../../lib/model/api/views';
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
export function callApi<Path extends PathFor<'GET'>>(
  path: Path | `${Path}?${string}`,
): Promise<ResponseAt<'GET', Path>>;
export function callApi<Path extends PathFor<'POST'>>(path: Path, body: object): Promise<ResponseAt<'POST', Path>>;
export function callApi(path: string, body?: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    void $.ajax({
      url: `dispatch/api/${path}`,
      headers: { 'Accept-Language': language() },
      dataType: 'json',
      ...(body && { method: 'POST', contentType: 'application/json', data: JSON.stringify(body) }),
      success: resolve,
      error: (request) => reject(new ApiError(causeOf(request), request.status)),
    });
  });
}
