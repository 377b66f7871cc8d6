import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { examplesOf } from './sources.ts';

const folder = process.env.ERRATA_TEST_DATA;
const read = (path: string) => examplesOf(readFileSync(join(folder ?? '', path)));

const NUMBER = /^-?\d+(\.\d*[1-9])?$/;
const VERDICT = /^(yes|no)$/;
const TEXT = /\S/;

(folder ? describe : describe.skip)('released files import without a mapping', () => {
  test.each<[string, number, RegExp]>([
    ['gsm8k/test.jsonl', 1319, NUMBER],
    ['gsm8k/train.jsonl', 7473, NUMBER],
    ['svamp/SVAMP.json', 1000, NUMBER],
    ['multiarith/MultiArith.json', 600, NUMBER],
    ['asdiv/ASDiv.xml', 2305, /^(?!.* \()/],
    ['hotpotqa/hotpot_dev_v1_simplified.json', 7405, TEXT],
    ['hotpotqa/hotpot_dev_distractor_v1_100.json', 103, TEXT],
    ['strategyqa/train.json', 2061, VERDICT],
    ['strategyqa/dev.json', 229, VERDICT],
    ['strategyqa/bigbench_task.json', 2290, VERDICT],
    ['sports/bigbench_task.json', 1000, VERDICT],
    ['sports/bbh_sports_understanding.json', 250, VERDICT],
    ['nat/gsm8k/test.json', 1319, NUMBER],
    ['nat/ASDiv/test_one_answer.jsonl', 2023, NUMBER],
    ['nat/SVAMP/test.jsonl', 1000, NUMBER],
    ['nat/MultiArith/test.jsonl', 596, NUMBER],
    ['nat/hotpotqa/dev_random_500.json', 500, TEXT],
    ['nat/hotpotqa/train_random_8000.json', 8000, TEXT],
    ['nat/strategyqa/test_random_500.jsonl', 500, VERDICT],
    ['nat/strategyqa/train.jsonl', 1290, VERDICT],
  ])('%s', async (path, count, form) => {
    const references = (await read(path)).flatMap((example) => example.content.references);
    expect(references).toHaveLength(count);
    expect(references.filter((reference) => !form.test(reference))).toEqual([]);
  });

  test("HotpotQA's answers stay as they are", async () => {
    const path = 'hotpotqa/hotpot_dev_v1_simplified.json';
    const released = JSON.parse(readFileSync(join(folder ?? '', path), 'utf8')) as { answer: string }[];
    expect((await read(path)).map((example) => example.content.references[0])).toEqual(
      released.map(({ answer }) => answer.trim()),
    );
  });

  test("BIG-Bench Hard's sports questions are among BIG-bench's, word for word", async () => {
    const all = new Set((await read('sports/bigbench_task.json')).map(({ content }) => JSON.stringify(content)));
    const hard = await read('sports/bbh_sports_understanding.json');
    expect(hard.filter(({ content }) => !all.has(JSON.stringify(content)))).toEqual([]);
  });
});
