import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { PAPER_ERROR_TYPES } from '../../evaluators/labels.ts';
import { climbs } from '../../evaluators/ladder.ts';
import { metrics } from '../../evaluators/metrics/registry.ts';
import { Totals } from '../../evaluators/metrics/totals.ts';
import { scoreEpisode } from '../../evaluators/score-episode.ts';
import { agreementOf } from '../../evaluators/statistics/agreement.ts';
import { fromScores } from '../../evaluators/statistics/observations.ts';
import { seededRandom } from '../../evaluators/statistics/random.ts';
import { winnerOf } from '../../evaluators/strategies/self-consistency.ts';
import { readVerdict } from '../../evaluators/verdicts/read-verdict.ts';

function measured(rows) {
  const totals = new Totals(rows.length);
  for (const { truth, verdict } of rows) {
    const question = { question: 'Q', references: [], attempt: { messages: [], steps: [], ...truth } };
    totals.add(
      scoreEpisode('OPEN', question, { messages: [], answerAt: null, ending: 'finished', detection: {}, verdict }),
    );
  }
  return Object.fromEntries(totals.metrics().map((metric) => [metric.name, metric]));
}

const mean = (values) =>
  values.length > 0 ? values.reduce((sum, value) => sum + Number(value), 0) / values.length : undefined;
const types = fc.subarray([...PAPER_ERROR_TYPES]);
const step = fc.integer({ min: 1, max: 2 });
const row = fc
  .record({ present: types, named: types, at: step, said: step, probability: fc.integer({ min: 0, max: 4 }) })
  .map(({ present, named, at, said, probability }) => ({
    truth: {
      hasError: present.length > 0,
      errors: present.map((type) => ({ type })),
      firstWrongStep: present.length > 0 ? at : undefined,
    },
    verdict: {
      hasError: named.length > 0,
      errorProbability: probability / 4,
      ...(named.length > 0 && { errorTypes: named, firstWrongStep: said }),
    },
  }));

test('every judgment metric equals its slow definition', () => {
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 40, size: 'max' }), (rows) => {
    const [flawed, clean] = [true, false].map((side) => rows.filter(({ truth }) => truth.hasError === side));
    const right = (some) => mean(some.map(({ truth, verdict }) => truth.hasError === verdict.hasError));
    const [onErrors, onClean] = [right(flawed), right(clean)];
    const onStep = mean(flawed.map(({ truth, verdict }) => truth.firstWrongStep === verdict.firstWrongStep));
    const hasBoth = flawed.length > 0 && clean.length > 0;
    const gaveAny = rows.some(({ verdict }) => verdict.hasError);
    const f1s = PAPER_ERROR_TYPES.flatMap((type) => {
      const present = rows.filter(({ truth }) => truth.errors.some((error) => error.type === type));
      const named = rows.filter(({ verdict }) => verdict.errorTypes?.includes(type));
      return present.length + named.length > 0
        ? (2 * present.filter((each) => named.includes(each)).length) / (present.length + named.length)
        : [];
    });
    const expected = {
      JUDGMENT_ACCURACY: right(rows),
      JUDGMENT_ACCURACY_ON_ERRORS: onErrors,
      JUDGMENT_ACCURACY_ON_CLEAN: onClean,
      JUDGMENT_BALANCED_ACCURACY: hasBoth ? (onErrors! + onClean!) / 2 : undefined,
      MAJORITY_BASELINE: Math.max(flawed.length, clean.length) / rows.length,
      FIRST_WRONG_STEP_F1: hasBoth && gaveAny ? (2 * onStep! * onClean!) / (onStep! + onClean! || 1) : undefined,
      ERROR_TYPE_MACRO_F1: gaveAny ? mean(f1s) : undefined,
      JUDGMENT_AUROC: mean(
        flawed.flatMap((a) =>
          clean.map((b) => (1 + Math.sign(a.verdict.errorProbability - b.verdict.errorProbability)) / 2),
        ),
      ),
    };
    const values = Object.entries(measured(rows)).map(([name, { value }]) => [name, value]);
    const known = Object.entries(expected)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, expect.closeTo(value!, 9)]);
    expect(Object.fromEntries(values)).toEqual(Object.fromEntries(known));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("AUROC's interval covers the true area about 95% of the time", () => {
  const random = seededRandom(1);
  // The square root of a uniform number beats a uniform one two times in three.
  const trial = () =>
    Array.from({ length: 120 }, (_, index) => ({
      truth: { hasError: index < 40 },
      verdict: { hasError: false, errorProbability: random() ** (index < 40 ? 0.5 : 1) },
    }));
  const covered = Array.from({ length: 100 }, () => measured(trial()).JUDGMENT_AUROC).map(
    ({ lower, upper }) => lower! < 2 / 3 && upper! > 2 / 3,
  );
  expect(mean(covered)).toBeGreaterThanOrEqual(0.89);
});

test.each([
  [
    'Error types: factual error, missing facts\nFirst wrong step: **3**\nVerdict: incorrect',
    { hasError: true, errorTypes: ['FACTUAL_ERROR', 'MISSING_FACTS'], firstWrongStep: 3 },
  ],
  [
    'There is no factual error, but step 2 is wrong: it is irrelevant. Verdict: incorrect',
    { hasError: true, errorTypes: ['IRRELEVANT_FACTS'], firstWrongStep: 2 },
  ],
  [
    'Error types:\n- FE\n- missing facts\nVerdict: incorrect',
    { hasError: true, errorTypes: ['FACTUAL_ERROR', 'MISSING_FACTS'] },
  ],
  [
    'It is factually accurate but has missing facts. Verdict: incorrect',
    { hasError: true, errorTypes: ['MISSING_FACTS'] },
  ],
  ['First wrong step: 1? No. Verdict: correct', { hasError: false }],
])('reads %j', (text, verdict) => expect(readVerdict({ text, truncated: false })).toEqual(verdict));

test('a verdict that was cut off counts only with its label', () => {
  expect(
    ['The first step is correct, and', 'Verdict: correct. For'].map((text) => readVerdict({ text, truncated: true })),
  ).toEqual([null, { hasError: false }]);
});

test('the heaviest answer wins, and between equals the first sampled', () => {
  const ballots = [null, 'a', 'b', 'b'].map((vote) => ({ text: '', truncated: false, vote, isFlawed: vote === 'b' }));
  expect([1, 0.6, 0.5, 0].map((weight) => winnerOf(ballots, weight))).toEqual([2, 2, 1, 1]);
});

test('the Ladder does not move for one example, and does for a clear gain', () => {
  const right = (count) => fromScores(Array.from({ length: 100 }, (_, index) => Number(index < count)));
  expect([49, 50, 51, 55].map((count) => climbs(right(50), right(count), metrics.ACCURACY.estimand))).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test("agreement equals Krippendorff's definition over pairs of labels", () => {
  const differing = (labels) => labels.flatMap((a) => labels.filter((b) => a !== b)).length;
  fc.assert(
    fc.property(fc.array(fc.array(fc.boolean(), { maxLength: 4 })), (all) => {
      const items = all.filter(({ length }) => length > 1);
      const labels = items.flat();
      fc.pre(differing(labels) > 0);
      const observed = items.reduce((sum, item) => sum + differing(item) / (item.length - 1), 0) / labels.length;
      const expected = differing(labels) / (labels.length * (labels.length - 1));
      expect(agreementOf(all)).toEqual({
        observed: expect.closeTo(1 - observed, 9),
        alpha: expect.closeTo(1 - observed / expected, 9),
      });
    }),
    { seed: 1 },
  );
});

test.each([
  ['Step 1: Correct.\nStep 2: Incorrect.', 2],
  ['| Step 1 | Correct |\n| Step 2 | Incorrect |', 2],
  ['The statement in step 2 is factually incorrect.', 2],
  ['Steps 1 and 2 are both wrong.', 1],
  ['Step 1 is correct, step 3 is wrong.', 3],
  ['Step 3 wrongly uses the result of step 1.', 3],
  ['There is a mistake in the second step.', 2],
  ['First wrong step: The second step', 2],
  ['First wrong step: two', 2],
  ['The mistake in step 2 follows from a wrong fact in step 1.', 1],
  ['Step 1 has no error.', undefined],
])('finds the step in %j', (text, step) =>
  expect(readVerdict({ text: `${text}\nVerdict: incorrect`, truncated: false }).firstWrongStep).toBe(step),
);

test.each([
  [
    'Factual error: No\nMissing facts: Yes\nIrrelevant facts: No\nLogical inconsistency: No\nVerdict: incorrect',
    ['MISSING_FACTS'],
  ],
  ['**Error types:**\n- **Factual error:** No\n- **Missing facts:** Yes\nVerdict: incorrect', ['MISSING_FACTS']],
  ['Error types: factual, logical', ['FACTUAL_ERROR', 'LOGICAL_INCONSISTENCY']],
  ['Error types: FE, LI', ['FACTUAL_ERROR', 'LOGICAL_INCONSISTENCY']],
])('finds the types in %j', (text, types) => expect(readVerdict({ text, truncated: false }).errorTypes).toEqual(types));
