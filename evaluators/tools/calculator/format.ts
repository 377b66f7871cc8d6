import type Fraction from 'fraction.js';
import { settled, toReal, type Value } from './value.ts';

const DIGITS = 12;
// The NUMBER scorer takes a rounded decimal for its fraction from two places on.
const MIN_PLACES = 4;

/** A plain decimal. An exponent would hide from the scorer how it was rounded. */
export function format(value: Value, significantDigits: number | null): string {
  const fraction = settled(value);
  const wholeDigits = toReal(value).e + 1;
  const ending = placesToEnd(fraction);
  if (significantDigits !== null)
    return trimmed(fixed(fraction, Math.min(significantDigits - wholeDigits, ending ?? 1000)));
  if (value.isExact && ending !== null) return fixed(fraction, ending);
  const rounded = fixed(fraction, Math.max(MIN_PLACES, DIGITS - wholeDigits));
  // The zeros that end a repeating fraction's digits show that it is not the shorter number.
  return value.isExact ? rounded : trimmed(rounded);
}

/** Null when the decimal repeats. */
function placesToEnd({ d }: Fraction): number | null {
  let [rest, twos, fives] = [d, 0, 0];
  for (; rest % 2n === 0n; rest /= 2n) twos++;
  for (; rest % 5n === 0n; rest /= 5n) fives++;
  return rest === 1n ? Math.max(twos, fives) : null;
}

/** Halves go away from zero. Negative places round to tens, hundreds and so on. */
function fixed({ s, n, d }: Fraction, places: number): string {
  const scale = 10n ** BigInt(Math.abs(places));
  const sign = s < 0n ? '-' : '';
  if (places <= 0) return sign + ((2n * n + d * scale) / (2n * d * scale)) * scale;
  const digits = String((2n * n * scale + d) / (2n * d)).padStart(places + 1, '0');
  return `${sign}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

function trimmed(decimal: string): string {
  return decimal.includes('.') ? decimal.replace(/\.?0+$/, '') : decimal;
}
