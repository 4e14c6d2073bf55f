import { catalogues } from '../../locales/catalogues';
import type { ReportCause, ReportView } from '../../model/api/views/report';
import { interpolate } from '../../model/problems/interpolate';
import type { Language, ProblemCode } from '../../model/problems/problem';
import { FigureSum, type CauseName } from '../../model/work/figures';
import type { Report } from '../../store/queries/report';
import type { Context } from '../context';
import type { Days } from '../filters/days';

/** The cause's sentence, with a gap for whatever differs between records. */
function sentenceOf([code, wording, status, node, name]: CauseName, language: Language): string {
  const sentence = (catalogues[language][(wording ?? code) as ProblemCode] as string | undefined) ?? code;
  const target = catalogues[language]['report-target'];
  const known = { status, node, target, table: name, step: name, field: name };
  return interpolate(sentence, known, String, '…').replace(/: …\.?$/, '.');
}

function causesOf({ id, name, causes }: Report['routes'][number], dates: string[], language: Language): ReportCause[] {
  return Array.from(causes, ([text, byDay]) => {
    const cause = JSON.parse(text) as CauseName;
    const [code, , status, node] = cause;
    const days = [...byDay].sort(([a], [b]) => a - b).map(([day, cases]) => ({ date: dates[day] ?? '', cases }));
    const cases = days.reduce((sum, day) => sum + day.cases, 0);
    return { route: id, routeName: name, code, message: sentenceOf(cause, language), status, node, cases, days };
  });
}

export async function reportView(
  { timeZone, dates, bounds }: Days,
  route: string | undefined,
  { services, language }: Context,
): Promise<ReportView> {
  const { total, days, routes } = await services.engine.read('report', { bounds, route });
  routes.sort((a, b) => b.total.records - a.total.records || a.name.localeCompare(b.name));
  const nothing = new FigureSum().summary;
  return {
    from: dates[0] ?? '',
    to: dates.at(-1) ?? '',
    timeZone,
    total,
    days: dates.map((date, day) => ({ date, ...(days.get(day) ?? nothing) })),
    routes: routes.map((own) => ({
      route: own.id,
      routeName: own.name,
      total: own.total,
      days: [...own.days].sort(([a], [b]) => a - b).map(([day, summary]) => ({ date: dates[day] ?? '', ...summary })),
    })),
    causes: routes
      .flatMap((own) => causesOf(own, dates, language))
      .sort((a, b) => b.cases - a.cases || a.message.localeCompare(b.message)),
  };
}
