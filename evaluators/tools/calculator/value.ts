import { Decimal } from 'decimal.js';
import Fraction from 'fraction.js';
import { Rejection } from './rejection.ts';

export interface Value {
  fraction: Fraction;
  /** False once an irrational number, or a fraction too long to keep, has gone into it. */
  isExact: boolean;
}

/** Bounds every number on the way to a result, and with it the time that one operation takes. */
export const MAX_DIGITS = 400;
/** The digits of an approximation that rounding errors are taken to leave alone. */
export const TRUSTED_DIGITS = 40;
export const Real = Decimal.clone({ precision: TRUSTED_DIGITS + 10 });

export const LIMIT = 10n ** BigInt(MAX_DIGITS);

export function exact(numerator: bigint, denominator = 1n): Value {
  return bounded(new Fraction(numerator, denominator), true);
}

export function bounded(fraction: Fraction, isExact: boolean): Value {
  const value = { fraction, isExact };
  return fraction.n < LIMIT && fraction.d < LIMIT ? value : approximate(toReal(value));
}

export function approximate(real: Decimal): Value {
  if (real.isNaN()) throw new Rejection('The result is not a real number.');
  if (!real.isFinite() || real.e >= MAX_DIGITS) throw outOfRange('large');
  if (real.e < -MAX_DIGITS) throw outOfRange('small');
  return { fraction: decimalFraction(real.toFixed()), isExact: false };
}

export function toReal({ fraction: { s, n, d } }: Value): Decimal {
  return new Real(String(s * n)).div(String(d));
}

/** Without its rounding error, for operations that jump: the floor of `sqrt(2)^2` is 2. */
export function settled(value: Value): Fraction {
  return value.isExact ? value.fraction : decimalFraction(toReal(value).toSD(TRUSTED_DIGITS).toFixed());
}

export function wholeNumber(value: Value, operation: string): bigint {
  const { s, n, d } = settled(value);
  if (d !== 1n) throw new Rejection(`${operation} needs a whole number.`);
  return s * n;
}

export function decimalFraction(digits: string): Fraction {
  const [whole, places = ''] = digits.split('.');
  return new Fraction(BigInt(whole + places), 10n ** BigInt(places.length));
}

export function outOfRange(side: 'large' | 'small'): Rejection {
  return new Rejection(`The result is too ${side}: the limit is 10^${side === 'small' ? '-' : ''}${MAX_DIGITS}.`);
}
