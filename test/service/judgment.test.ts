import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { valueOf } from '../support/api.ts';
import { indexOf, labelledSums } from '../support/attempts.ts';
import { adder, fakeEndpoint, sums, termOf } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
const importRows = async (rows) => it.operator.import({ fileId: await it.operator.upload(JSON.stringify(rows)) });
const asked = ({ messages }) => messages.at(-1).content;
const CONFUSION =
  'confusion { truePositives falsePositives trueNegatives falseNegatives unreadableOnErrors unreadableOnClean }';

describe('error detection', () => {
  test('is the default on attempts, and counts an unreadable verdict as wrong', async () => {
    const replies = [
      'Step 2 is wrong. Verdict: incorrect',
      'First wrong step: 1\nVerdict: incorrect',
      'No error.',
      'Hm.',
      'That is not correct.',
      'It is correct.',
    ];
    const endpoint = await fakeEndpoint((request) => replies[termOf(request)]);
    const [dataset, model] = [
      await importRows(labelledSums(6, (index) => index < 4)),
      await it.operator.model(endpoint),
    ];
    const plain = await it.operator.evaluate(dataset, model);
    const stepwise = await it.operator.evaluate(dataset, model, {
      strategy: { errorDetection: { firstWrongStep: true, prompt: { shots: 2 } } },
    });

    expect(Object.fromEntries(plain.metrics.map(({ name, value }) => [name, value]))).toEqual({
      JUDGMENT_ACCURACY: 0.5,
      JUDGMENT_ACCURACY_ON_ERRORS: 0.5,
      JUDGMENT_ACCURACY_ON_CLEAN: 0.5,
      JUDGMENT_BALANCED_ACCURACY: 0.5,
      MAJORITY_BASELINE: 4 / 6,
    });
    expect(Object.values((await it.operator.evaluation(plain, CONFUSION)).confusion)).toEqual([2, 1, 1, 1, 1, 0]);
    expect(valueOf(stepwise, 'FIRST_WRONG_STEP_F1')).toBeCloseTo(1 / 3);
    expect(asked(endpoint.requests[0])).toMatch(/Attempt:\nStep 1: Start at \d\.\nStep 2: Count on\.$/);
    expect(endpoint.requests.at(-1)!.messages[2].content).toMatch(
      /First wrong step: 2\nVerdict: incorrect|Verdict: correct/,
    );
  });

  test("a classifier's verdicts give AUROC, with steps counted as it declares, and can be ranked and compared", async () => {
    const dataset = await importRows(labelledSums(40, (index) => index % 2 === 0));
    const submit = (noise) =>
      it.operator.submit(
        dataset,
        {
          predictions: labelledSums(40, (index) => (index % 2 === 0) !== index < noise).map(({ id, label }) => ({
            exampleKey: id,
            verdict: {
              hasError: label > 0,
              errorProbability: label > 0 ? 0.9 : 0.1,
              firstWrongStep: label > 0 ? label : null,
            },
          })),
        },
        undefined,
        { firstStepIs: 0 },
      );
    const [noisy, sharp] = [await submit(16), await submit(2)];
    const comparison = await it.operator.get(
      `{ comparison(baselineId: "${noisy.id}", candidateId: "${sharp.id}", metric: JUDGMENT_AUROC) { difference pValue wins } }`,
    );
    const { entries } = await it.operator.leaderboard([dataset], 'entries { nodes { worstRank score { value } } }', {
      metric: 'JUDGMENT_AUROC',
    });

    expect(valueOf(sharp, 'FIRST_WRONG_STEP_F1')).toBeCloseTo(0.95);
    expect(entries.nodes).toEqual(
      [0.95, 0.6].map((value, index) => ({ worstRank: index + 1, score: { value: expect.closeTo(value) } })),
    );
    expect(comparison).toEqual({ difference: expect.closeTo(0.35), pValue: expect.closeTo(0, 2), wins: null });
  });

  test('refuses a file in which no verdict can be read, and names the column to use', async () => {
    const rows = labelledSums(4, (index) => index < 2);
    const fileId = await it.operator.upload(JSON.stringify(rows.map(({ id }) => ({ key: id, prediction: 'yes' }))));
    const { id: modelId } = await it.operator.model(await fakeEndpoint());
    const input = { datasetId: (await importRows(rows)).id, modelId, source: { fileId } };
    expect((await it.operator.refusal('submitPredictions', input)).message).toContain('has_error');
  });

  test('names the columns that are nearly those of a verdict', async () => {
    const rows = labelledSums(4, (index) => index < 2);
    const verdicts = rows.map(({ id }) => ({ key: id, has_error: true, first_error_step: 1, prob: 0.5, note: '' }));
    const evaluation = await it.operator.submit(await importRows(rows), {
      fileId: await it.operator.upload(JSON.stringify(verdicts)),
    });
    expect((await it.operator.evaluation(evaluation, 'notices { message }')).notices).toEqual([
      { message: expect.stringMatching(/^Not read: "first_error_step"(,| and) "prob"\./) },
    ]);
  });

  test('needs error labels, which a wrong answer is not', async () => {
    const model = await it.operator.model(await fakeEndpoint());
    const { id } = await it.operator.evaluate(await it.operator.dataset(sums(4)), model);
    const { dataset } = await it.operator.mutate(
      'collectAttempts',
      { name: 'unlabelled', evaluationIds: [id] },
      'dataset { id }',
    );
    expect(
      (await it.operator.refusal('startEvaluation', { datasetId: dataset.id, modelId: model.id })).message,
    ).toContain('no attempts with error labels');
  });
});

test('a model judges its own answers, under metrics of their own', async () => {
  const endpoint = await fakeEndpoint((request) =>
    asked(request).includes('Your reply')
      ? `Verdict: ${termOf(request) < 2 ? 'incorrect' : 'correct'}`
      : adder()(request),
  );
  const evaluation = await it.operator.evaluate(await it.operator.dataset(sums(8)), await it.operator.model(endpoint), {
    judgeOwnAnswers: true,
  });
  const values = ['ACCURACY', 'SELF_JUDGMENT_ACCURACY', 'SELF_JUDGMENT_BALANCED_ACCURACY', 'JUDGMENT_ACCURACY'].map(
    (name) => valueOf(evaluation, name),
  );
  expect(values).toEqual([0.75, 0.75, expect.closeTo((1 / 2 + 5 / 6) / 2), undefined]);
  expect((await it.operator.results(evaluation, 'selfJudgment { saysCorrect }'))[0].selfJudgment.saysCorrect).toBe(
    false,
  );
});

test('tells of judgments that cannot be read, and of a vote at temperature 0', async () => {
  const { id } = await it.operator.evaluate(
    await it.operator.dataset(sums(2)),
    await it.operator.model(await fakeEndpoint()),
    {
      judgeOwnAnswers: true,
      sampling: { temperature: 0 },
      strategy: { selfConsistency: { samples: 2, flawedWeight: 0.5 } },
    },
  );
  const { notices } = await it.operator.evaluation({ id }, 'notices { code }');
  expect(notices.map(({ code }) => code)).toEqual([
    'SOME_UNREADABLE_JUDGMENTS',
    'SOME_UNCLEAR_CHECKS',
    'SOME_SAMPLES_ALIKE',
  ]);
});

test.each([
  ['Error: factual error. It claims the answer is 7, which is false.', 0],
  ['There is no factual error, but facts are missing.\nCorrection: The answer is 7.', 1],
  ['Error: factual error\nCorrected reasoning: it makes 7.', 1],
])('refinement reads %j as breaking %d answers', async (reply, broken) => {
  const endpoint = await fakeEndpoint((request) => (asked(request).includes('Attempt') ? reply : 'The answer is 1.'));
  const evaluation = await it.operator.evaluate(await it.operator.dataset(sums(1)), await it.operator.model(endpoint), {
    strategy: { refinement: { maxRounds: 1 } },
  });
  expect((await it.operator.evaluation(evaluation, 'refinement { broken }')).refinement).toEqual({ broken });
});

test('weighted self-consistency lets a sound minority win, and another weight costs no call', async () => {
  const samples = ['It is 1.0.', 'The answer is 7.', 'Seven.'];
  let drawn = 0;
  const endpoint = await fakeEndpoint((request) =>
    asked(request).includes('Attempt')
      ? `Verdict: ${asked(request).includes('1.0') ? 'correct' : 'incorrect'}`
      : samples[drawn++],
  );
  const [dataset, model] = [await it.operator.dataset(sums(1)), await it.operator.model(endpoint)];
  const evaluate = (flawedWeight) =>
    it.operator.evaluate(dataset, model, { strategy: { selfConsistency: { samples: 3, flawedWeight } } });
  const [plain, weighted, other] = [await evaluate(1), await evaluate(0.25), await evaluate(0.75)];
  const { flawedWeightSweep } = await it.operator.evaluation(
    weighted,
    'flawedWeightSweep(weights: [0, 0.4, 0.6, 1]) { accuracy { value } }',
  );

  expect([plain, weighted, other].map((each) => [valueOf(each), each.usage.modelCalls])).toEqual([
    [0, 3],
    [1, 3],
    [0, 0],
  ]);
  expect(flawedWeightSweep.map(({ accuracy }) => accuracy.value)).toEqual([1, 1, 0, 0]);
  expect(endpoint.requests[0].temperature).toBe(0.7);
});

test("refinement corrects another model's drafts until it finds no error, and counts what it fixed and broke", async () => {
  const endpoint = await fakeEndpoint((request) => {
    const term = termOf(request);
    if (asked(request).includes('Revised') || term === 3) return 'Error: none';
    return term === 4
      ? 'Step 5 is wrong.'
      : `${term === 2 ? 'Step 1 is correct. One was left out.' : 'Error: none of the steps adds.'}\nCorrection: Revised. The answer is ${term === 1 ? 9 : term + 1}.`;
  });
  const draftModelId = (await it.operator.model(await fakeEndpoint(adder(2)))).id;
  const evaluation = await it.operator.evaluate(await it.operator.dataset(sums(5)), await it.operator.model(endpoint), {
    strategy: { refinement: { maxRounds: 3, draftModelId } },
  });
  expect(
    (await it.operator.evaluation(evaluation, 'refinement { fixed broken stayedRight stayedWrong }')).refinement,
  ).toEqual({ fixed: 2, broken: 1, stayedRight: 1, stayedWrong: 1 });
  expect([valueOf(evaluation), endpoint.requests.length]).toEqual([0.6, 8]);
  expect((await it.operator.evaluation(evaluation, 'notices { message }')).notices).toEqual([
    { message: expect.stringContaining("On 1 of 5 examples the model's check") },
  ]);
});

describe('feedback', () => {
  const claim = async (api, evaluation, more = {}) =>
    (
      await api.mutate(
        'claimResult',
        { evaluationId: evaluation.id, ...more },
        'result { id example { question } attempt { steps } }',
      )
    ).result;
  const give = (api, { id }, errors, more = {}) =>
    api.mutate('giveFeedback', { resultId: id, authorKind: 'MODEL', errors, ...more });

  async function setUp(count) {
    const team = await it.operator.team();
    const evaluation = await team.submit(await team.dataset(sums(count)), {
      predictions: sums(count).map((_, index) => ({
        exampleKey: String(index),
        output: 'First add. The answer is 1.',
      })),
    });
    const annotators = await Promise.all(
      ['one', 'two'].map(async (name) => team.as((await team.mutate('createApiKey', { name }, 'apiKey')).apiKey)),
    );
    return { team, evaluation, annotators };
  }

  test('no two annotators take the same result, and an abandoned one comes back', async () => {
    const { evaluation, annotators } = await setUp(6);
    const taken = await Promise.all(Array.from({ length: 8 }, (_, index) => claim(annotators[index % 2], evaluation)));
    expect([new Set(taken.filter(Boolean).map(({ id }) => id)).size, taken.filter((result) => !result).length]).toEqual(
      [6, 2],
    );
    const again = (releaseHeld) =>
      annotators[0].mutate('claimResult', { evaluationId: evaluation.id, releaseHeld }, 'held result { id }');
    expect(await again(false)).toMatchObject({ held: 6, result: null });
    expect(taken.filter((_, index) => index % 2 === 0).map((each) => each?.id)).toContain(
      (await again(true)).result.id,
    );
    await it.sql('UPDATE feedback_claim SET expires_at = now()');
    expect((await claim(annotators[0], evaluation)).attempt.steps).toEqual(['First add.', 'The answer is 1.']);
  });

  test('is labelled twice, agreed on, frozen, and then judged', async () => {
    const { team, evaluation, annotators } = await setUp(4);
    const error = { type: 'FACTUAL_ERROR', description: 'Not 1.', step: 2 };
    for (const [author, api] of annotators.entries()) {
      for (let result; (result = await claim(api, evaluation, { labelsPerResult: 2 }));) {
        await give(api, result, indexOf(result.example.question) > author ? [error] : [], {
          correction: 'Count on.',
          subquestions: ['What is 1?'],
        });
      }
    }
    const { feedbackSummary } = await team.evaluation(
      evaluation,
      'feedbackSummary { labelledTwice agreement { observed alpha } }',
    );
    const [first] = await team.results(evaluation, 'id feedback { authorName authorKind }');
    const { dataset } = await team.mutate(
      'collectAttempts',
      { name: 'labelled', evaluationIds: [evaluation.id] },
      'dataset { id notices { code } errorStatistics { labelled errorFree } }',
    );
    const judged = await team.submit(dataset, {
      predictions: ['0', '2', '3'].map((exampleKey) => ({ exampleKey, verdict: { hasError: true } })),
    });

    expect([feedbackSummary.labelledTwice, feedbackSummary.agreement[0]]).toEqual([
      4,
      { observed: 0.75, alpha: expect.closeTo(8 / 15) },
    ]);
    expect(first.feedback).toEqual(['one', 'two'].map((authorName) => ({ authorName, authorKind: 'MODEL' })));
    expect(dataset).toMatchObject({
      notices: [{ code: 'FEEDBACK_DISPUTED' }],
      errorStatistics: { labelled: 3, errorFree: 1 },
    });
    expect(
      (
        await team.examples(dataset, 'attempt { hasError firstWrongStep errors { type description step } correction }')
      )[3].attempt,
    ).toEqual({ hasError: true, firstWrongStep: 2, errors: [error], correction: 'Count on.' });
    expect([judged.progress.total, valueOf(judged, 'JUDGMENT_ACCURACY'), judged.notices]).toEqual([3, 2 / 3, []]);
    expect(
      (await team.refusal('giveFeedback', { resultId: first.id, authorKind: 'MODEL', errors: [{ ...error, step: 3 }] }))
        .message,
    ).toContain('between 1 and 2');
    expect(
      (await it.operator.refusal('giveFeedback', { resultId: first.id, authorKind: 'MODEL', errors: [] })).code,
    ).toBe('NOT_FOUND');
  });

  test('a revoked key is refused', async () => {
    const team = await it.operator.team();
    const { key, apiKey } = await team.mutate('createApiKey', { name: 'spare' }, 'key { id } apiKey');
    await team.mutate('revokeApiKey', { id: key.id });
    expect((await team.as(apiKey).send('{ viewer { isOperator } }')).status).toBe(401);
  });
});

const data = process.env.ERRATA_TEST_DATA;

(data ? describe : describe.skip)('the released feedback', () => {
  test.each([
    ['rich-feedback/strategyqa/train.jsonl', 1565, [275, 432, 789, 228, 175], ['442', '83']],
    ['rich-feedback/sports_understanding/train.jsonl', 796, [249, 303, 367, 31, 41], ['109']],
    ['processbench/gsm8k.json', 400, [193], []],
    ['bigbench-mistake/logical_deduction.jsonl', 300, [6], []],
    ['bigbench-mistake/multistep_arithmetic.jsonl', 300, [62], []],
    ['bigbench-mistake/tracking_shuffled_objects.jsonl', 300, [40], []],
  ])('%s has its published counts', async (path, total, counts, contradictions) => {
    const { name, notices } = await it.operator.import({
      fileId: await it.operator.upload(readFileSync(`${data}/${path}`)),
    });
    const { labelled, errorFree, byType } = (
      await it.operator.get(`{ dataset(name: "${name}") { errorStatistics { labelled errorFree byType { count } } } }`)
    ).errorStatistics;
    const found = ['CORRECTIONS_CONTRADICT_REFERENCE', 'CLEAN_BUT_WRONG'].map(
      (code) => notices.find((notice) => notice.code === code)?.message.split(' ')[0],
    );
    expect([labelled, [errorFree, ...byType.map(({ count }) => count)], found.slice(0, contradictions.length)]).toEqual(
      [total, counts, contradictions],
    );
  });
});
