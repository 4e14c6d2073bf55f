// Findings that depend on several inputs of a form, or on the canvas.
import { notice, type NoticeLevel } from '../controls/controls';

export interface Finding {
  /** Names the element that shows it: `data-findings="<about>"`. */
  about: string;
  level: NoticeLevel;
  text: string;
}

export const finding = (about: string, text: string | undefined | false, level: NoticeLevel = 'error'): Finding[] =>
  text ? [{ about, level, text }] : [];

/** What the node's marker says. A warning is for the open form only. */
export const errorsIn = (findings: Finding[]): string[] =>
  findings.filter(({ level }) => level === 'error').map(({ text }) => text);

/** Shows each finding in its place in the open form, as the form is filled in. */
export function explainFindings(find: () => Finding[]): void {
  const form = $('.dispatch-form');
  const explain = (): void => {
    form.find('[data-findings]').empty();
    for (const { about, level, text } of find()) form.find(`[data-findings="${about}"]`).append(notice(level, text));
  };
  form.on('input change keyup', explain);
  explain();
}
