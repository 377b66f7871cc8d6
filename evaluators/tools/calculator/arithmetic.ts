import type { Decimal } from 'decimal.js';
import type Fraction from 'fraction.js';
import { Rejection } from './rejection.ts';
import {
  approximate,
  bounded,
  exact,
  MAX_DIGITS,
  outOfRange,
  settled,
  toReal,
  TRUSTED_DIGITS,
  type Value,
  wholeNumber,
} from './value.ts';

const NOISE = 10n ** BigInt(TRUSTED_DIGITS);
// An exact power may overshoot the limit this far before it is checked.
const MAX_POWER_BITS = BigInt(MAX_DIGITS * 8);

export function negate({ fraction, isExact }: Value): Value {
  return { fraction: fraction.neg(), isExact };
}

export function add(a: Value, b: Value): Value {
  const sum = a.fraction.add(b.fraction);
  if (a.isExact && b.isExact) return bounded(sum, true);
  // What is left when approximations cancel is rounding error.
  const cancels = sum.n * a.fraction.d * NOISE < a.fraction.n * sum.d;
  return bounded(cancels ? sum.mul(0) : sum, false);
}

export function subtract(a: Value, b: Value): Value {
  return add(a, negate(b));
}

export function multiply(a: Value, b: Value): Value {
  return bounded(a.fraction.mul(b.fraction), a.isExact && b.isExact);
}

export function divide(a: Value, b: Value): Value {
  if (b.fraction.n === 0n) throw new Rejection('Division by zero.');
  return bounded(a.fraction.div(b.fraction), a.isExact && b.isExact);
}

export function floor(value: Value): Value {
  const { s, n, d } = settled(value);
  const whole = exact(s < 0n ? -((n + d - 1n) / d) : n / d);
  return { ...whole, isExact: value.isExact || n / d < NOISE };
}

export function floorDivide(a: Value, b: Value): Value {
  return floor(divide(a, b));
}

/** Has the divisor's sign, as in Python, whose arithmetic models write. */
export function remainder(a: Value, b: Value): Value {
  const quotient = floorDivide(a, b);
  if (!quotient.isExact) throw new Rejection('The numbers are too long for an exact remainder.');
  return subtract(a, multiply(b, quotient));
}

export function power(base: Value, exponent: Value): Value {
  const { s, n, d } = settled(exponent);
  if (n === 0n) return exact(1n);
  if (base.fraction.n === 0n) return s < 0n ? divide(exact(1n), base) : base;
  if (base.fraction.s < 0n) {
    if (d % 2n === 0n || (d > 1n && !exponent.isExact)) throw new Rejection('The result is not a real number.');
    const size = power(negate(base), exponent);
    return n % 2n === 0n ? size : negate(size);
  }
  if (base.fraction.equals(1)) return base;

  const root = base.isExact && exponent.isExact ? exactRoot(base.fraction, d) : null;
  if (root && root.every((part) => bitLength(part) * n <= MAX_POWER_BITS || part === 1n)) {
    const [above, below] = [root[0] ** n, root[1] ** n];
    return s < 0n ? exact(below, above) : exact(above, below);
  }
  // The logarithm gives the size of the result before any work goes into its digits.
  const logarithm = naturalLogarithm(base).times(toReal(exponent));
  return exponential(logarithm);
}

export function exponential(exponent: Decimal): Value {
  if (exponent.abs().gt(MAX_DIGITS * 3)) throw outOfRange(exponent.isNegative() ? 'small' : 'large');
  return approximate(exponent.exp());
}

/** Of a positive value. */
export function naturalLogarithm(value: Value): Decimal {
  // Next to 1, rounding the value first would lose the digits that matter.
  const excess = toReal({ ...value, fraction: value.fraction.sub(1) });
  return excess.abs().lt(1e-25) ? excess.minus(excess.pow(2).div(2)) : toReal(value).ln();
}

export function factorial(value: Value): Value {
  const count = wholeNumber(value, 'A factorial');
  if (count < 0n) throw new Rejection('A factorial needs a number that is not negative.');
  if (count > MAX_DIGITS) throw outOfRange('large');
  let product = 1n;
  for (let factor = 2n; factor <= count; factor++) product *= factor;
  return exact(product);
}

function exactRoot({ n, d }: Fraction, degree: bigint): [bigint, bigint] | null {
  const [above, below] = [wholeRoot(n, degree), wholeRoot(d, degree)];
  return above === null || below === null ? null : [above, below];
}

function wholeRoot(value: bigint, degree: bigint): bigint | null {
  if (value === 1n || degree === 1n) return value;
  const bits = bitLength(value);
  if (degree >= bits) return null;
  // Newton's method, from above.
  let root = 1n << ((bits + degree - 1n) / degree);
  for (;;) {
    const next = ((degree - 1n) * root + value / root ** (degree - 1n)) / degree;
    if (next >= root) return root ** degree === value ? root : null;
    root = next;
  }
}

function bitLength(value: bigint): bigint {
  return BigInt(value.toString(2).length);
}
