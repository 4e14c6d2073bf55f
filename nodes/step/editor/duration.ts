// A duration is saved in seconds, and shown in the largest unit that gives a whole number.
import { isBlank, parseDecimal } from '../../../lib/model/config/node-settings';
import { fillSelect, inputText } from '../../editor/controls/controls';
import { language } from '../../editor/texts';
import { isAmbiguousNumber, isFromEnvironment } from '../../editor/validation/validators';
import { text } from './node';

const SECONDS_IN = { second: 1, minute: 60, hour: 3600, day: 86_400 };
type Unit = keyof typeof SECONDS_IN;
const UNITS = Object.keys(SECONDS_IN) as Unit[];

/** To the millisecond, since 1.1 × 3600 is not 3960 in floating point. */
const rounded = (amount: number): number => Math.round(amount * 1000) / 1000;

const unitFor = (seconds: number): Unit =>
  UNITS.findLast((unit) => seconds > 0 && seconds % SECONDS_IN[unit] === 0) ?? 'second';

const secondsOf = (saved: unknown, fallback: number): number =>
  isBlank(saved) ? fallback : parseDecimal(String(saved));

export function durationInWords(saved: unknown, fallback: number): string {
  const seconds = secondsOf(saved, fallback);
  if (!Number.isFinite(seconds)) return String(saved);
  const unit = unitFor(seconds);
  return (seconds / SECONDS_IN[unit]).toLocaleString(language(), { style: 'unit', unit, unitDisplay: 'long' });
}

/** Keeps the property's hidden input in step with an amount and a unit. What is no number is saved as typed. */
export function showDuration(property: 'seconds' | 'waitLimit', fallback: number): void {
  const saved = $(`#node-input-${property}`);
  const amount = $(`#dispatch-${property}`);
  const unit = $(`#dispatch-${property}-unit`).attr('aria-label', text('unit.label'));
  const factor = (): number => SECONDS_IN[inputText(unit) as Unit];
  const adapt = (): void => {
    const isVariable = isFromEnvironment(inputText(amount).trim());
    if (isVariable) unit.val('second');
    unit.prop('disabled', isVariable);
    amount.attr('placeholder', Number((fallback / factor()).toPrecision(6)));
  };

  const given = inputText(saved);
  const seconds = secondsOf(given, fallback);
  fillSelect(unit, UNITS, (name) => text(`unit.${name}`), unitFor(seconds));
  amount.val(isBlank(given) || factor() === 1 ? given : seconds / factor());
  adapt();
  amount.add(unit).on('input change', () => {
    adapt();
    const typed = inputText(amount).trim();
    const number = typed && !isAmbiguousNumber(typed) ? parseDecimal(typed) : NaN;
    const seconds = String(rounded(number * factor()));
    saved.val(Number.isFinite(number) ? seconds + (isAmbiguousNumber(seconds) ? '0' : '') : typed);
  });
}
