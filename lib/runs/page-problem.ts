import { problem, type Problem, type ProblemCode } from '../model/problems/problem';
import type { Result } from '../model/work/attempts';

/** The tracker words every failed call as the target's. */
const OF_SOURCE: Partial<Record<ProblemCode, ProblemCode>> = {
  unreachable: 'source-unreachable',
  'target-failed': 'source-failed',
  'target-refused': 'source-failed',
  'soap-fault': 'source-soap-fault',
  'cxml-status': 'source-cxml-status',
  'web-page': 'source-web-page',
  redirected: 'source-redirected',
};

const ofSource = ({ code, because, ...rest }: Problem): Problem => ({
  ...rest,
  code: OF_SOURCE[code] ?? code,
  ...(because && { because: because.filter((each) => each.code !== 'not-run').map(ofSource) }),
});

/** Why a page has failed, after `tries` requests for it. */
export function pageProblem(page: number, { outcome, problem: given }: Result, tries = 1): Problem {
  const cause = ofSource(given ?? problem('flow', 'source-ended-at-result'));
  if (outcome === 'unknown' || cause.code === 'waits-for-target') return cause;
  return problem(cause.class, 'page-failed', { page }, [
    cause,
    ...(tries > 1 ? [problem(cause.class, 'page-tried', { tries })] : []),
  ]);
}
