import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scoreReply } from '../../evaluators/answers/score-reply.ts';
import { calculate, calculator } from '../../evaluators/tools/calculator.ts';

const settings = { seed: 1, numRuns: 1000 };

function isScoredRight(text: string, reference: string): boolean {
  return (
    scoreReply('NUMBER', { text, truncated: false }, { question: '', references: [reference] }).outcome === 'CORRECT'
  );
}

function demonstrate(solution?: string): { thought: string; argument: string }[] {
  return calculator().demonstrate!({ question: '', references: [], solution });
}

test.each([
  ['0.1 + 0.2', '0.3'],
  ['1/3*3', '1'],
  ['2^64', '18446744073709551616'],
  ['1/1024', '0.0009765625'],
  ['2/3', '0.666666666667'],
  ['10^15/3', '333333333333333.3333'],
  ['1 + 1/(3*10^20)', '1.00000000000'],
  ['-2^2', '-4'],
  ['2**3**2', '512'],
  ['2^-2', '0.25'],
  ['(-1)^(10^30+1)', '-1'],
  ['(-8)^(1/3)', '-2'],
  ['1.005^360', '6.02257521226'],
  ['-7//2', '-4'],
  ['10%3', '1'],
  ['10 % -3', '-2'],
  ['10 mod 4', '2'],
  ['1,200 % (1,100)', '100'],
  ['mod(700,300)', '100'],
  ['20%', '0.2'],
  ['20% of 50', '10'],
  ['20% x 50', '10'],
  ['20% (50)', '10'],
  ['50% - 3', '-2.5'],
  ['100 + 10%', '100.1'],
  ['5!', '120'],
  ['1,000+5', '1005'],
  ['max(1,000)', '1000'],
  ['max(1,500)', '500'],
  ['max(1,500, 20)', '1500'],
  ['min($1,500,$2,500)', '1500'],
  ['max(1,000,2,000)', '2000'],
  ['max((1,500),2)', '1500'],
  ['sqrt(1,600)', '40'],
  ['round(1,234.5)', '1235'],
  ['$5 × 3 ÷ 2 − 1 =', '6.5'],
  ['3x4', '12'],
  ['3 X -4', '-12'],
  ['2(3+4)', '14'],
  ['6/2(1+2)', '9'],
  ['[1+2](3)4', '36'],
  ['3 1/2 * 2', '7'],
  ['3½', '3.5'],
  ['5²', '25'],
  ['1.5e3', '1500'],
  ['"2+2"', '4'],
  ['2π', '6.28318530718'],
  ['√(4/9) * 3', '2'],
  ['math.sqrt(2)', '1.41421356237'],
  ['sqrt(2)^2 - 2', '0'],
  ['floor(sqrt(3)^2)', '3'],
  ['ceil(-1.5)', '-1'],
  ['int(-1.5)', '-1'],
  ['round(-2.5)', '-3'],
  ['round(2.675,2)', '2.68'],
  ['round(1250, -2)', '1300'],
  ['log(e)', '1'],
  ['log(8,2)', '3'],
  ['log10(1000)', '3'],
  ['(1 + 1e-60)^1e60', '2.71828182846'],
  ['sin(pi)', '0'],
  ['cos(60°)', '0.5'],
  ['degrees(atan(1))', '45'],
  ['comb(52,5)', '2598960'],
  ['perm(5,2)', '20'],
  ['gcd(12,18)', '6'],
  ['lcm(4,6,10)', '60'],
  ['mean(1,2,6)', '3'],
])('%s is %s', (expression, observation) => {
  expect(calculate(expression)).toEqual({ observation });
});

test.each([
  ['', 'empty'],
  ['1/0', 'zero'],
  ['5 % 0', 'zero'],
  ['0^-1', 'zero'],
  ['tan(pi/2)', 'zero'],
  ['sqrt(-1)', 'not a real'],
  ['asin(2)', 'not a real'],
  ['ln(0)', 'positive'],
  ['2.5!', 'whole number'],
  ['(-1)!', 'negative'],
  ['9^9^9', 'too large'],
  ['100000!', 'too large'],
  ['1e999999999', 'too large'],
  ['exp(1e300)', 'too large'],
  ['comb(10^30, 10^20)', 'too large'],
  ['0.5^9^9', 'too small'],
  ['sin(1e99)', 'angle'],
  ['2x + 3', '"x"'],
  ['5 apples', '"apples"'],
  ['constructor(1)', '"constructor"'],
  ['process.exit()', '"."'],
  ['1+1=2', '"="'],
  ['(1+2', 'bracket'],
  ['1+2)', '")"'],
  ['1+', 'missing after "+"'],
  ['1 2', 'operator'],
  ['1,5', '","'],
  ['sqrt 4', 'brackets'],
  ['pow(2)', '2 arguments'],
  ['('.repeat(60), 'nested'],
  ['-'.repeat(60), 'nested'],
  ['1+'.repeat(501), 'longer'],
])('%s is rejected: %s', (expression, reason) => {
  expect(calculate(expression)).toEqual({ observation: expect.stringContaining(reason), isRejected: true });
});

test('significantDigits rounds every result', async () => {
  const tool = calculator({ significantDigits: 3 });
  const results = await Promise.all(['2/3', '12345', '-0.0012350', '9.999', '100', '0'].map((text) => tool.call(text)));
  expect(results.map(({ observation }) => observation)).toEqual(['0.667', '12300', '-0.00124', '10', '100', '0']);
  expect(() => calculator({ significantDigits: 0 })).toThrow(RangeError);
});

describe('properties', () => {
  /** Not reduced, with a positive denominator; null after a division by zero. */
  type Ratio = [bigint, bigint] | null;
  interface Term {
    text: string;
    precedence: number;
    ratio: Ratio;
  }

  const over = (n: bigint, d: bigint): Ratio => (d === 0n ? null : d < 0n ? [-n, -d] : [n, d]);
  const floored = (n: bigint, d: bigint): bigint => n / d - (n % d !== 0n && n < 0n !== d < 0n ? 1n : 0n);
  const OPERATIONS: Record<string, (a: bigint, b: bigint, c: bigint, d: bigint) => Ratio> = {
    '+': (a, b, c, d) => over(a * d + c * b, b * d),
    '-': (a, b, c, d) => over(a * d - c * b, b * d),
    '*': (a, b, c, d) => over(a * c, b * d),
    '/': (a, b, c, d) => over(a * d, b * c),
    '//': (a, b, c, d) => (c === 0n ? null : [floored(a * d, b * c), 1n]),
    '%': (a, b, c, d) => (c === 0n ? null : over(a * d - c * b * floored(a * d, b * c), b * d)),
  };
  const bracketed = ({ text, precedence }: Term, least: number): string => (precedence < least ? `(${text})` : text);

  const literal = fc
    .tuple(fc.integer({ min: -20_000, max: 20_000 }), fc.nat(2), fc.boolean())
    .map(([digits, places, useGrouping]): Term => ({
      text: (digits / 10 ** places).toLocaleString('en-US', { useGrouping }),
      precedence: digits < 0 ? 3 : 4,
      ratio: [BigInt(digits), 10n ** BigInt(places)],
    }));
  const raised = fc.tuple(literal, fc.integer({ min: -2, max: 3 })).map(([base, exponent]): Term => {
    const [n, d] = base.ratio!.map((part) => part ** BigInt(Math.abs(exponent))) as [bigint, bigint];
    return { text: `${bracketed(base, 4)}^${exponent}`, precedence: 3, ratio: exponent < 0 ? over(d, n) : [n, d] };
  });
  function term(depth: number): fc.Arbitrary<Term> {
    if (depth === 0) return fc.oneof(literal, raised);
    const operand = fc.oneof(literal, term(depth - 1));
    return fc.tuple(operand, fc.constantFrom(...Object.keys(OPERATIONS)), operand).map(([left, sign, right]) => {
      const precedence = sign === '+' || sign === '-' ? 1 : 2;
      return {
        text: `${bracketed(left, precedence)} ${sign} ${bracketed(right, precedence + 1)}`,
        precedence,
        ratio: left.ratio && right.ratio && OPERATIONS[sign]!(...left.ratio, ...right.ratio),
      };
    });
  }

  test('agrees with rational arithmetic: exactly where the decimal ends, else to every digit shown', () => {
    const property = fc.property(term(3), ({ text, ratio }) => {
      const { observation, isRejected } = calculate(text);
      expect(isRejected ?? false).toBe(ratio === null);
      if (!ratio) return;
      const [n, d] = ratio;
      const [whole, places = ''] = observation.split('.');
      const error = BigInt(whole + places) * d - n * 10n ** BigInt(places.length);
      const ends = (n * 10n ** 500n) % d === 0n;
      expect(2n * (error < 0n ? -error : error)).toBeLessThan(ends ? 1n : d);
    });
    fc.assert(property, settings);
  });

  test('an answer copied from a quotient is scored right', () => {
    const property = fc.property(fc.bigInt(-(10n ** 20n), 10n ** 20n), fc.bigInt(1n, 10n ** 15n), (n, d) => {
      expect(isScoredRight(`finish[${calculate(`${n}/${d}`).observation}]`, `${n}/${d}`)).toBe(true);
    });
    fc.assert(property, settings);
  });

  const PIECES = [
    ...'0 1 2 9 .5 1e399 1e-399 ,000 , . + - * / // ^ % ! ( ) ) $ x = ° √ ½ ² pi e of mod'.split(' '),
    ...'sqrt ln log exp sin tan asin acos atan round floor max gcd lcm comb perm'.split(' ').map((name) => `${name}(`),
    ' ',
  ];
  const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.string({ unit: fc.constantFrom(...PIECES) }));

  test('any text gets a number or a short rejection that can be stored', () => {
    const property = fc.property(anyText, (text) => {
      const { observation, isRejected } = calculate(text);
      expect(observation).toMatch(isRejected ? /^[^\p{Cc}\p{Cs}]{1,120}$/u : /^-?\d+(?:\.\d+)?$/);
    });
    fc.assert(property, { ...settings, numRuns: 10_000 });
  });

  test('any solution shows only calls that are accepted', () => {
    const property = fc.property(anyText, fc.nat(2), (text, result) => {
      const calls = demonstrate(`${text} 1+1 = ${result}`);
      expect(calls.filter(({ argument }) => calculate(argument).isRejected)).toEqual([]);
    });
    fc.assert(property, settings);
  });
});

describe('demonstrate', () => {
  test('makes each thought from its line, without the result', () => {
    const solution =
      'Ana packs 48/2 = 24 boxes.\nShe has 24 boxes - 4 boxes = 20 boxes.\nHer pay is 60 because 20*3 = 60\n60/4=15';
    expect(demonstrate(solution)).toEqual([
      { thought: 'Ana packs 48/2 boxes.', argument: '48/2' },
      { thought: 'She has 24 boxes - 4 boxes.', argument: '24 - 4' },
      { thought: 'I need to work out 20*3.', argument: '20*3' },
      { thought: 'I need to work out 60/4.', argument: '60/4' },
    ]);
  });

  test.each([
    ['On day 2 he earns $1,200/week x 3 weeks = $3,600.', ['1200 * 3']],
    ['The tip is 20% of $50 = $10.', ['20% * 50']],
    ['That is 1/4 = 25% and 10/3 = 3.33 each.', ['1/4', '10/3']],
    ['It takes 2*3 + 4 = 6 + 4 = 10 days.', ['6 + 4']],
    ['She has 2 + 2 = 5 pens.', []],
    ['So 9m = 27 and m = 3.', []],
    [undefined, []],
  ])('%s shows %j', (solution, calls) => {
    expect(demonstrate(solution).map(({ argument }) => argument)).toEqual(calls);
  });
});

const directory = process.env.ERRATA_TEST_DATA;

(directory ? describe : describe.skip)('GSM8K', () => {
  function solutions(split: string): string[] {
    const lines = readFileSync(join(directory!, `gsm8k/${split}.jsonl`), 'utf8')
      .trim()
      .split('\n');
    return lines.map((line) => (JSON.parse(line) as { answer: string }).answer);
  }

  test('gives the result of every note in the test solutions', () => {
    const notes = solutions('test').flatMap((solution) => [...solution.matchAll(/<<([^=>]*)=([^>]*)>>/g)]);
    expect(notes).toHaveLength(4282);
    const wrong = notes.filter(([, expression, result]) => !isScoredRight(calculate(expression!).observation, result!));
    expect(wrong.map(([note]) => note)).toEqual([]);
  });

  test('nearly every training solution can serve as a shot', () => {
    const shown = solutions('train').map((solution) => demonstrate(solution.replace(/<<.*?>>|\n####.*/g, '')));
    expect(shown.filter((calls) => calls.length > 0).length / shown.length).toBeGreaterThan(0.975);
  });
});
