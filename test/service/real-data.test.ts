import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { fakeEndpoint } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const data = process.env.ERRATA_TEST_DATA;
const it = useService();

(data ? describe : describe.skip)('real data', () => {
  test("GSM8K's four published systems get their known scores in one leaderboard, and again without a call", async () => {
    const dataset = await it.operator.import({
      fileId: await it.operator.upload(readFileSync(`${data}/gsm8k/test.jsonl`)),
    });
    const rows = readFileSync(`${data}/outputs/gsm8k-gpt3-solutions.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const byQuestion = new Map(rows.map((row) => [row.question.trim(), row]));
    const endpoint = await fakeEndpoint(
      ({ model, messages }) => byQuestion.get(messages.at(-1).content)[model].solution,
    );
    const systems = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'];
    const models = await Promise.all(systems.map((name) => it.operator.model(endpoint, { modelName: name }, { name })));
    for (const _ of ['first', 'again']) await Promise.all(models.map((model) => it.operator.evaluate(dataset, model)));

    const { entries } = await it.operator.leaderboard(
      [dataset],
      'entries { nodes { model { name } score { value } } }',
    );
    expect(entries.nodes.map(({ model, score }) => [model.name, Math.round(score.value * 1319)])).toEqual([
      ['175b_verification', 742],
      ['6b_verification', 515],
      ['175b_finetuning', 458],
      ['6b_finetuning', 286],
    ]);
    expect(endpoint.requests).toHaveLength(4 * 1319);
  });
});
