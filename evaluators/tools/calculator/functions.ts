import type { Decimal } from 'decimal.js';
import {
  add,
  divide,
  exponential,
  factorial,
  floor,
  multiply,
  naturalLogarithm,
  negate,
  power,
  remainder,
} from './arithmetic.ts';
import { Rejection } from './rejection.ts';
import {
  approximate,
  bounded,
  exact,
  LIMIT,
  Real,
  settled,
  toReal,
  TRUSTED_DIGITS,
  type Value,
  wholeNumber,
} from './value.ts';

export interface MathFunction {
  /** The fewest and the most arguments. */
  arity: [number, number];
  /** Given a list of numbers, which commas divide more likely than they group thousands. */
  takesList: boolean;
  apply(...values: Value[]): Value;
}

const PI = approximate(Real.acos(-1));
// Reducing a larger angle would use up the digits that are trusted.
const MAX_ANGLE = 1e9;

export const CONSTANTS = new Map<string, Value>([
  ['pi', PI],
  ['e', approximate(Real.exp(1))],
]);

export const FUNCTIONS = new Map<string, MathFunction>(
  Object.entries({
    abs: unary((x) => ({ ...x, fraction: x.fraction.abs() })),
    floor: unary(floor),
    ceil: unary((x) => negate(floor(negate(x)))),
    trunc: unary(truncate),
    int: unary(truncate),
    round: { ...unary(round), arity: [1, 2] },
    sqrt: unary((x) => power(x, exact(1n, 2n))),
    cbrt: unary((x) => power(x, exact(1n, 3n))),
    pow: binary(power),
    mod: binary(remainder),
    exp: unary((x) => exponential(toReal(x))),
    ln: unary(logarithm),
    log: { ...unary(logarithm), arity: [1, 2] },
    log2: unary((x) => logarithm(x, exact(2n))),
    log10: unary((x) => logarithm(x, exact(10n))),
    sin: unary(sine),
    cos: unary(cosine),
    tan: unary((x) => divide(sine(x), cosine(x))),
    asin: unary((x) => approximate(trusted(x).asin())),
    acos: unary((x) => approximate(trusted(x).acos())),
    atan: unary((x) => approximate(trusted(x).atan())),
    radians: unary((x) => divide(multiply(x, PI), exact(180n))),
    degrees: unary((x) => divide(multiply(x, exact(180n)), PI)),
    factorial: unary(factorial),
    comb: binary((n, k) => selections('comb', n, k)),
    perm: binary((n, k) => selections('perm', n, k)),
    min: fold((a, b) => (b.fraction.lt(a.fraction) ? b : a)),
    max: fold((a, b) => (b.fraction.gt(a.fraction) ? b : a)),
    sum: fold(add),
    mean: list((...values) => divide(values.reduce(add), exact(BigInt(values.length)))),
    gcd: fold((a, b) => bounded(settled(a).gcd(settled(b)), a.isExact && b.isExact)),
    lcm: fold((a, b) => bounded(settled(a).lcm(settled(b)), a.isExact && b.isExact)),
  } satisfies Record<string, MathFunction>),
);

function unary(apply: MathFunction['apply']): MathFunction {
  return { arity: [1, 1], takesList: false, apply };
}

function binary(apply: MathFunction['apply']): MathFunction {
  return { arity: [2, 2], takesList: true, apply };
}

function list(apply: MathFunction['apply']): MathFunction {
  return { arity: [1, Infinity], takesList: true, apply };
}

function fold(combine: (a: Value, b: Value) => Value): MathFunction {
  return list((...values) => values.reduce((a, b) => combine(a, b)));
}

function truncate(x: Value): Value {
  return x.fraction.s < 0n ? negate(floor(negate(x))) : floor(x);
}

/** Halves go away from zero, as word problems expect. */
function round(x: Value, places = exact(0n)): Value {
  const scale = power(exact(10n), exact(wholeNumber(places, "round's second argument")));
  return divide(truncate(add(multiply(x, scale), exact(x.fraction.s, 2n))), scale);
}

function logarithm(x: Value, base?: Value): Value {
  if (x.fraction.lte(0)) throw new Rejection('A logarithm needs a positive number.');
  const natural = approximate(naturalLogarithm(x));
  return base ? divide(natural, logarithm(base)) : natural;
}

function sine(x: Value): Value {
  const angle = toReal(x);
  if (angle.abs().gt(MAX_ANGLE)) throw new Rejection('The angle is too large.');
  const result = angle.sin();
  // At a multiple of pi, only the error in pi is left.
  return approximate(result.e < angle.e - TRUSTED_DIGITS ? new Real(0) : result);
}

function cosine(x: Value): Value {
  return sine(add(x, divide(PI, exact(2n))));
}

function trusted(x: Value): Decimal {
  return toReal(x).toSD(TRUSTED_DIGITS);
}

function selections(name: 'comb' | 'perm', from: Value, taken: Value): Value {
  const [n, k] = [wholeNumber(from, name), wholeNumber(taken, name)];
  if (n < 0n || k < 0n) throw new Rejection(`${name} needs numbers that are not negative.`);
  if (k > n) return exact(0n);
  const steps = name === 'comb' && n - k < k ? n - k : k;
  let count = 1n;
  // The count at least doubles, so the limit on size soon ends a long loop.
  for (let step = 0n; step < steps && count < LIMIT; step++) {
    count = (count * (n - step)) / (name === 'comb' ? step + 1n : 1n);
  }
  return exact(count);
}
