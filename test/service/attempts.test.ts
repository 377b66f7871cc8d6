import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';

const it = useService();
const data = process.env.ERRATA_TEST_DATA;
const importFile = async (text, more = {}) => it.operator.import({ fileId: await it.operator.upload(text) }, more);
const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const figuresOf = async ({ name }) =>
  (
    await it.operator.get(
      `{ dataset(name: "${name}") { trajectoryStatistics { episodes modelTurns metrics { name value } actionErrors { count } } } }`,
    )
  ).trajectoryStatistics;

const lookUp = {
  type: 'function',
  function: {
    name: 'look_up',
    description: 'Finds.',
    parameters: { type: 'object', properties: { id: { type: 'number', description: 'Which.' } }, required: ['id'] },
  },
};
const conversations = [
  {
    messages: [
      { role: 'user', content: '=1?' },
      {
        role: 'assistant',
        content: '',
        tool_calls: [{ id: 'a', type: 'function', function: { name: 'guess', arguments: '{"id":1}' } }],
        weight: 0,
      },
      { role: 'tool', content: 'No.', tool_call_id: 'a' },
      { role: 'assistant', content: 'It is 1.', weight: 1 },
    ],
    tools: [lookUp],
  },
  {
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: 'Hello there. All well?', weight: 1 },
    ],
    tools: null,
  },
];

test("OpenAI's messages import as attempts, and export with their weights", async () => {
  const dataset = await importFile(jsonLines(conversations));
  const exported = String(await it.operator.download(`/datasets/${dataset.id}/export?format=chat`));

  expect([dataset.kind, dataset.answerType]).toEqual(['ATTEMPTS', 'OPEN']);
  expect((await it.operator.examples(dataset, 'question attempt { steps }'))[1]).toEqual({
    question: 'Hi',
    attempt: { steps: ['Hello there.', 'All well?'] },
  });
  expect(await figuresOf(dataset)).toMatchObject({
    modelTurns: 2,
    actionErrors: [{ count: 0 }, { count: 1 }, { count: 0 }],
  });
  expect(
    exported
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(conversations);
});

describe.each([
  ['attempts', jsonLines(conversations)],
  ['passages', 'id,title,text\n-1,,"=A1, and more"\nb,Owls,They hoot.\n'],
  [
    'queries with tools',
    JSON.stringify([{ query: 'Rain?', api_list: [{ category_name: 'W', tool_name: 'Sky', api_name: 'Rain' }] }]),
  ],
])('%s', (_, text) => {
  test.each(['jsonl', 'csv', 'parquet'])('keep their digest through %s', async (format) => {
    const { id, digest, kind } = await importFile(text);
    expect(await importFile(await it.operator.download(`/datasets/${id}/export?format=${format}`))).toMatchObject({
      digest,
      kind,
    });
  });
});

test('trajectories that name their question by id need the questions, and an unknown id is named', async () => {
  const questions = await it.operator.dataset([{ key: 'q1', question: 'Is it?', references: ['yes'] }]);
  const rows = ['q1', 'q2'].map((id) => ({
    id,
    info: { reward: true },
    conversations: [{ role: 'assistant', content: 'Action: finish[no]' }],
  }));
  const refusal = async (more) =>
    (
      await it.operator.refusal('importDataset', {
        name: 't',
        source: { fileId: await it.operator.upload(jsonLines(rows)) },
        ...more,
      })
    ).message;

  expect(await refusal({})).toContain('questionsDatasetId');
  expect(await refusal({ questionsDatasetId: questions.id })).toMatch(/line 2.*"q2"/);
  expect((await importFile(jsonLines([rows[0]]), { questionsDatasetId: questions.id })).notices[0].code).toBe(
    'LABELS_DIFFER_FROM_SCORER',
  );
});

(data ? describe : describe.skip)('real data', () => {
  const file = (path) => readFileSync(`${data}/${path}`);

  test("NAT's trajectories import with all their turns, and the scorer agrees with their rewards", async () => {
    const questions = await importFile(file('nat/strategyqa/train.jsonl'));
    const both = await Promise.all(
      ['positive', 'negative'].map((side) =>
        importFile(file(`nat/strategyqa/strategyqa_gpt-3.5_${side}.json`), { questionsDatasetId: questions.id }),
      ),
    );
    const figures = await Promise.all(both.map(figuresOf));
    const [positive, negative] = figures.map(({ metrics, episodes }) => Math.round(metrics[0].value * episodes));

    expect(figures.map(({ episodes, modelTurns }) => [episodes, modelTurns])).toEqual([
      [1070, 2587],
      [1263, 3191],
    ]);
    expect((positive + 1263 - negative) / 2333).toBeGreaterThanOrEqual(0.995);
  });

  test("ToolBench's queries and HotpotQA's paragraphs import", async () => {
    const queries = await importFile(file('toolbench/solvable_queries/test_instruction/G3_instruction.json'));
    const paragraphs = await importFile(file('hotpotqa/hotpot_dev_distractor_v1_100.json'), { kind: 'PASSAGES' });
    expect([queries.exampleCount, queries.answerType, paragraphs.exampleCount]).toEqual([61, 'OPEN', 1021]);
  });
});
