import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { Dataset } from '../../src/datasets/dataset.ts';
import { examplesAt } from '../../src/datasets/example-store.ts';
import { stagedEpisodes, stagePredictions } from '../../src/evaluations/predictions/stage-predictions.ts';
import type { TeamContext } from '../../src/platform/graphql/context.ts';
import { valueOf } from '../support/api.ts';
import { completion, fakeEndpoint, sums, termOf } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
const inline = (...outputs) => ({
  predictions: outputs.map((output, index) => ({ exampleKey: String(index), output })),
});
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');
const sourceOf = async (given) => (typeof given === 'string' ? { fileId: await it.operator.upload(given) } : given);
const submitted = async (dataset, given, more = {}) =>
  it.operator.submit(dataset, await sourceOf(given), undefined, more);

async function refused(dataset, given, more = {}) {
  const model = await it.operator.register({ external: {} });
  const input = { datasetId: dataset.id, modelId: model.id, source: await sourceOf(given), ...more };
  return (await it.operator.refusal('submitPredictions', input)).message;
}

test('predictions are read as live replies are, missing ones are NO_ANSWER, and the newest stands', async () => {
  const [dataset, model] = [await it.operator.dataset(sums(4)), await it.operator.register({ external: {} })];
  await it.operator.submit(dataset, inline('1', '2', '3', '4'), model);
  const evaluation = await it.operator.submit(dataset, inline('<think>9</think>So **1**.', 'It is 7', ''), model);

  expect(await it.operator.results(evaluation)).toEqual([
    { outcome: 'CORRECT', answer: '1' },
    { outcome: 'INCORRECT', answer: '7' },
    { outcome: 'NO_ANSWER', answer: null },
    { outcome: 'NO_ANSWER', answer: null },
  ]);
  expect(evaluation.notices[0].message).toMatch(/^1 of 4 examples have no prediction/);
  expect(
    (await it.operator.leaderboard([dataset], 'entries { nodes { selfReported score { value } } }')).entries.nodes,
  ).toEqual([{ selfReported: true, score: { value: 0.25 } }]);
  expect(
    (await it.operator.refusal('startEvaluation', { datasetId: dataset.id, modelId: model.id })).message,
  ).toContain('submitPredictions');
});

test.each([
  ['id,prediction\n0,1\n9,1\nx,1\n', /line 3: "9"; line 4: "x"/],
  ['id,prediction\n0,1\n1,1\n0,2\n', /second time: line 4: "0"/],
  ['id,prediction\n0,1\n,1\n', /line 3: there is no key/],
  ['id,question,answer\n0,Q,1\n', /mapping\.output/],
  ['id,output,response\n0,1,2\n', /could each be the output/],
  ['prediction\n1\n', /mapping\.key/],
])('the file %j is refused by name, and nothing is stored', async (text, cause) => {
  const [dataset, model] = [await it.operator.dataset(sums(2)), await it.operator.register({ external: {} })];
  const input = { datasetId: dataset.id, modelId: model.id, source: { fileId: await it.operator.upload(text) } };
  expect((await it.operator.refusal('submitPredictions', input)).message).toMatch(cause);
  expect((await it.operator.get(`{ evaluations(modelId: "${model.id}") { nodes { id } } }`)).nodes).toEqual([]);
});

test.each(['JSONL', 'CSV', 'PARQUET'])(
  "an evaluation's %s export, submitted, gets the same results",
  async (format) => {
    const dataset = await it.operator.dataset(sums(600).map((example, index) => ({ ...example, key: `-${index}` })));
    const replies = [
      (sum) => `=${sum}`,
      () => '-7',
      () => 'Hm.',
      (sum) => completion({ content: `So far ${sum} and` }, 'length'),
    ];
    const live = await it.operator.evaluate(
      dataset,
      await it.operator.model(await fakeEndpoint((request) => replies[termOf(request) % 4](termOf(request) + 1))),
    );
    const bytes = await it.operator.download(
      (await it.operator.evaluation(live, `exportPath(format: ${format})`)).exportPath,
    );
    const again = await it.operator.submit(dataset, { fileId: await it.operator.upload(bytes) });

    expect(valueOf(live)).toBe(0.25);
    expect(await it.operator.results(again)).toEqual(await it.operator.results(live));
  },
);

describe('files', () => {
  const [FIRST, SECOND] = sums(2).map(({ question }) => question);
  const assistant = (content) => ({ role: 'assistant', content });
  const answers = async (evaluation) => (await it.operator.results(evaluation)).map(({ answer }) => answer);

  test.each([
    [
      'an output beside the reference',
      lines({ id: 0, answer: '1', generated_text: 'It is 5' }, { id: 1, answer: '2', generated_text: '6' }),
      {},
    ],
    ['answer alone', 'id,answer,truncated\n0,5,no\n1,6,0\n', {}],
    ['lm-eval', lines(...[5, 6].map((n, id) => ({ doc_id: id, resps: [[`So ${n}`]], filtered_resps: ['9'] }))), {}],
    [
      'messages',
      lines(
        { id: 0, output: assistant('5') },
        { id: 1, output: [{ role: 'user', content: '9' }, assistant([{ type: 'text', text: '6' }])] },
      ),
      {},
    ],
    ['a message in a cell', `id,output\n0,"{'role': 'assistant', 'content': '5', 'n': 9}"\n1,6\n`, {}],
    ['keys that agree', 'id,question_id,output\n0,0.0,5\n 1 ,1,6\n', {}],
    ['a chosen key', 'id,question_id,output\n0,1,6\n1,0,5\n', { key: 'question_id' }],
    [
      'wrapped questions',
      lines(
        { id: 0, prompt: `Q: ${SECOND}\nA: 2\nQ: ${FIRST}\nA:`, output: '5' },
        { id: 1, prompt: 'Reworded', output: '6' },
      ),
      {},
    ],
    ['questions alone', `question,output\n${SECOND.toUpperCase()},6\n${FIRST},5\n`, {}],
    ['order', 'output\n5\n6\n', { key: '' }],
    ['texts by key', '{"1":"6","0":5}', {}],
  ])('%s', async (_, text, mapping) => {
    expect(await answers(await submitted(await it.operator.dataset(sums(2)), text, { mapping }))).toEqual(['5', '6']);
  });

  test.each([
    [lines({ id: 0, answer: '1', said: '5' }), {}, /"answer" may be the reference.*mapping\.output/],
    [lines({ id: 0, resps: ['1', '2'] }), {}, /line 1: "resps" holds a list/],
    [lines({ id: 0, output: { role: 'user', content: '1' } }), {}, /line 1: .*not the assistant's/],
    ['id,question_id,output\n0,1,5\n', {}, /line 2: "id" is "0" but "question_id" is "1"/],
    [`id,question,output\n0,${SECOND},2\n`, {}, /another's question: line 2: "0"/],
    [lines({ id: 0, prompt: `Question: ${SECOND}\nAnswer:`, output: '2' }), {}, /another's question: line 1/],
    ['question,output\nWhy?,2\n', {}, /none or several: line 2/],
    [`question,output\n${FIRST},2\n${FIRST},2\n`, {}, /second time: line 3/],
    ['output\n5\n', { key: '' }, /2 examples, but it has 1/],
    ['output\n5\n6\n7\n', { key: '' }, /2 examples, but it has more/],
    [',output\n0,5\n', {}, /pandas' index/],
    ['id,output,truncated\n0,5,maybe\n', {}, /line 2: "truncated" holds "maybe"/],
    ['id;output\n0;1.200\n', {}, /line 2: .*mapping\.decimalMark/],
    ['id;output\n0;1,250\n', {}, /line 2: .*mapping\.decimalMark/],
    [`id,output\n${'0,1\n'.repeat(2500)}`, {}, /Reading stopped after 1000 records/],
    ['id,has_error\n0,1\n', {}, /line 2: a verdict is only for a dataset of ATTEMPTS/],
  ])('refusal %#', async (text, mapping, cause) => {
    expect(await refused(await it.operator.dataset(sums(2)), text, { mapping })).toMatch(cause);
  });

  test('between semicolons, other outputs or the mapping settle the decimal mark', async () => {
    const dataset = await it.operator.dataset(
      ['1200', '3.5'].map((answer) => ({ question: 'Q', references: [answer] })),
    );
    expect(valueOf(await submitted(dataset, 'id;output\n0;1.200\n1;3,5\n'))).toBe(1);
    expect(valueOf(await submitted(dataset, 'id;output\n0;1.200\n', { mapping: { decimalMark: 'COMMA' } }))).toBe(0.5);
  });

  test('the exact key is tried first, also in a dataset export with outputs added', async () => {
    const keys = [' a ', 'a', '1.0', '1', '-2'];
    const dataset = await it.operator.dataset(sums(5).map((example, index) => ({ ...example, key: keys[index] })));
    const exported = String(await it.operator.download(`/datasets/${dataset.id}/export?format=csv`));
    const text = exported
      .trimEnd()
      .split(/\r?\n/)
      .map((line, index) => `${line},${index || 'output'}\n`);
    expect(valueOf(await submitted(dataset, text.join('')))).toBe(1);
  });

  test('keys that are only positions get a notice', async () => {
    const dataset = await it.operator.import(await sourceOf('id,question,answer\n1,A?,1\n1,B?,2\n'));
    expect((await submitted(dataset, inline('1', '2'))).notices).toMatchObject([{ code: 'KEYS_ARE_POSITIONS' }]);
  });

  test('a null output is a missing one', async () => {
    const dataset = await it.operator.dataset(sums(3));
    const json = lines({ id: 0, output: '1' }, { id: 1, output: null }, { id: 2 });
    for (const source of [inline('1', null, undefined), json, 'id,output\n0,1\n1,\n2,\n'])
      expect((await submitted(dataset, source)).notices[0].message).toMatch(/^2 of 3 examples have no prediction/);
  });

  test('fields that first come after the sample are not passed over', async () => {
    const dataset = await it.operator.dataset(sums(1004));
    const early = Array.from({ length: 1000 }, (_, id) => ({ id, output: '0' }));
    const flags = [
      { truncated: true },
      { finish_reason: 'MAX_TOKENS' },
      { stop_reason: 'max_tokens' },
      { stop_reason: 1 },
    ];
    const late = flags.map((flag, index) => ({ id: 1000 + index, output: 'So far 0 and', ...flag }));
    const results = await it.operator.results(await submitted(dataset, lines(...early, ...late)));
    expect(results.slice(1000).map(({ outcome }) => outcome)).toEqual([
      'TRUNCATED',
      'TRUNCATED',
      'TRUNCATED',
      'INCORRECT',
    ]);
    expect(await refused(dataset, lines(...early, { id: 1000, response: '1' }))).toMatch(/line 1001: "response"/);
  });

  const data = process.env.ERRATA_TEST_DATA;
  (data ? describe : describe.skip)('released outputs', () => {
    test("GPT-3's released GSM8K solutions are matched by question", async () => {
      const dataset = await it.operator.import(await sourceOf(readFileSync(`${data}/gsm8k/test.jsonl`, 'utf8')));
      const text = readFileSync(`${data}/outputs/gsm8k-gpt3-solutions.jsonl`, 'utf8');
      const evaluation = await submitted(dataset, text, { mapping: { output: '175b_verification.solution' } });
      expect(Math.round(valueOf(evaluation) * 1319)).toBe(742);
    });
  });
});

describe('verdicts', () => {
  const attempt = { messages: [{ role: 'ASSISTANT', content: 'a\nb\nc' }], steps: ['a', 'b', 'c'], hasError: true };
  const rows = sums(2).map((example, key) => ({
    ...example,
    key: String(key),
    choices: null,
    solution: null,
    tags: {},
    attempt,
  }));
  const attempts = async () => it.operator.import(await sourceOf(lines(...rows)));
  const given = (...verdicts) => ({
    predictions: verdicts.map((verdict, key) => ({ exampleKey: String(key), verdict })),
  });

  async function staged(predictions, firstStepIs) {
    const [{ id }, source, { database }] = [await attempts(), await sourceOf(predictions), it.service.platform];
    return database.transaction(async (transaction) => {
      const dataset = await transaction.findOneByOrFail(Dataset, { id });
      const context = { database, caller: { teamId: dataset.teamId } } as TeamContext;
      await stagePredictions(context, transaction, dataset, { source, firstStepIs });
      return stagedEpisodes(transaction, await examplesAt(transaction, id, [0, 1]));
    });
  }
  const wrong = {
    hasError: true,
    errorProbability: 0.75,
    firstWrongStep: 3,
    errorTypes: ['FACTUAL_ERROR', 'MISSING_FACTS'],
  };
  const sound = { hasError: false, errorProbability: 0 };

  test.each([
    [given(wrong, sound), 1],
    [given({ ...wrong, firstWrongStep: 2 }, sound), 0],
    [lines({ id: 0, verdict: wrong }, { id: 1, verdict: { ...sound, firstWrongStep: null } }), 1],
    ['id,Has Error,error_probability,FirstWrongStep,error-types\n0,1,.75,3.0,"FE, missing facts"\n1,FALSE,0,-1,\n', 1],
    [`id;error_probability;first_wrong_step;error_types\n0;0,75;2;['FE', 'MF']\n1;0;;\n`, 0],
  ])('source %# is staged with steps counted from 1', async (source, firstStepIs) => {
    expect(await staged(source, firstStepIs)).toEqual(
      [wrong, sound].map((verdict) => ({ messages: [], answerAt: null, ending: 'finished', verdict })),
    );
  });

  test.each([
    [given({ hasError: true, errorProbability: 1.5 }), 1, /predictions\[0\]: .*not between 0 and 1/],
    [given(wrong, { hasError: false }), 1, /predictions\[1\]: there is no error probability/],
    [given(wrong), 0, /no step 3 among the attempt's 3, counted from 0/],
    [given(wrong), 2, /firstStepIs must lie between 0 and 1/],
    ['id,first_wrong_step\n0,0\n', 1, /line 2: there is no step 0.*firstStepIs/],
    ['id,has_error,first_wrong_step\n0,false,2\n', 1, /line 2: .*no error, yet names a wrong step/],
    ['id,has_error,error_types\n0,0,LI\n', 1, /line 2: .*no error, yet names error types/],
    ['id,has_error,error_types\n0,1,XX\n', 1, /line 2: "XX" is no error type/],
    ['id,error_probability\n0,0.5\n', 1, /line 2: .*Give has_error/],
    ['id,verdict\n0,yes\n', 1, /line 2: "verdict" must be an object/],
    ['id,output,has_error\n0,Yes,1\n', 1, /line 2: there is both an output and a verdict/],
  ])('refusal %#', async (source, firstStepIs, cause) => {
    expect(await refused(await attempts(), source, { firstStepIs })).toMatch(cause);
  });
});

test('every shared case gets its outcome through the API', async () => {
  const cases = readFileSync('test/cases/answers.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const answerType of new Set(cases.map((each) => each.answerType))) {
    const ofType = cases.filter((each) => each.answerType === answerType);
    const dataset = await it.operator.dataset(
      ofType.map(({ reference }) => ({ question: 'Which?', references: [reference] })),
      { answerType },
    );
    const results = await it.operator.results(
      await it.operator.submit(dataset, inline(...ofType.map(({ output }) => output))),
      'outcome',
    );
    expect(results).toEqual(ofType.map(({ outcome }) => ({ outcome })));
  }
});

describe('re-scoring', () => {
  const RESCORING = `fromVersion toVersion changedCount previousMetrics { value } evaluation { metrics { value } }
    changes { nodes { previousOutcome previousAnswer result { outcome answer } } }`;

  /** Leaves the evaluation as a scorer that could not read its first reply would have. */
  async function age({ id }) {
    await it.sql(
      `UPDATE result SET outcome = 'NO_ANSWER', answer = NULL, observations = '{"ACCURACY":[0,1]}' WHERE evaluation_id = $1 AND position = 0`,
      [id],
    );
    await it.sql(
      `UPDATE evaluation SET scorer_version = 0, metrics = '[{"name":"ACCURACY","value":0.5}]' WHERE id = $1`,
      [id],
    );
  }

  test('lists what changed, calls no model, and brings the evaluation back to its leaderboard', async () => {
    const endpoint = await fakeEndpoint((request) => String(termOf(request) + 1));
    const dataset = await it.operator.dataset(sums(2));
    const old = await it.operator.evaluate(dataset, await it.operator.model(endpoint));
    await age(old);
    await it.operator.submit(dataset, inline('1'));
    const excluded = async () =>
      (await it.operator.leaderboard([dataset], 'exclusions { nodes { reason } }')).exclusions.nodes;
    expect(await excluded()).toEqual([{ reason: 'OTHER_SCORER' }]);

    const { rescoring } = await it.operator.mutate('rescoreEvaluation', { id: old.id }, `rescoring { ${RESCORING} }`);
    expect(rescoring).toMatchObject({
      fromVersion: 0,
      changedCount: 1,
      previousMetrics: [{ value: 0.5 }],
      evaluation: { metrics: [{ value: 1 }] },
    });
    expect(rescoring.changes.nodes).toEqual([
      { previousOutcome: 'NO_ANSWER', previousAnswer: null, result: { outcome: 'CORRECT', answer: '1' } },
    ]);
    expect(
      (await it.operator.mutate('rescoreEvaluation', { id: old.id }, 'rescoring { changedCount }')).rescoring
        .changedCount,
    ).toBe(0);
    expect((await it.operator.evaluation(old, `rescorings { ${RESCORING} }`)).rescorings).toEqual([rescoring]);
    expect([await excluded(), endpoint.requests.length]).toEqual([[], 2]);
  });

  test("a dataset's team re-scores its whole leaderboard, and another team only its own part", async () => {
    const [host, guest] = [await it.operator.team(), await it.operator.team()];
    const dataset = await host.dataset(sums(2), { visibility: 'PUBLIC' });
    const submit = async (api) =>
      api.submit(dataset, inline('1', '2'), await api.register({ external: {} }, { visibility: 'PUBLIC' }));
    const both = [await submit(host), await submit(guest)];
    async function rescoredBy(api) {
      await Promise.all(both.map(age));
      return (
        await api.mutate('rescoreLeaderboard', { datasetIds: [dataset.id] }, 'rescorings { evaluation { id } }')
      ).rescorings.map(({ evaluation }) => evaluation.id);
    }
    expect(await rescoredBy(guest)).toEqual([both[1].id]);
    expect(await rescoredBy(host)).toEqual([both[1].id, both[0].id]);
  });
});
