import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { AnswerType } from '../../../evaluators/answers/registry.ts';
import { type Score, scoreReply } from '../../../evaluators/answers/score-reply.ts';

const directory = process.env.ERRATA_TEST_DATA;

function readJson<T>(path: string): T {
  return JSON.parse(readFileSync(join(directory!, path), 'utf8')) as T;
}

function readLines<T>(path: string): T[] {
  const lines = readFileSync(join(directory!, path), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line) as T);
}

function score(type: AnswerType, text: string, reference: string, question = ''): Score {
  return scoreReply(type, { text, truncated: false }, { question, references: [reference] });
}

function isCorrect({ outcome }: Score): boolean {
  return outcome === 'CORRECT';
}

(directory ? describe : describe.skip)('published outputs', () => {
  test.each([
    ['6b_finetuning', 286],
    ['6b_verification', 515],
    ['175b_finetuning', 458],
    ['175b_verification', 742],
  ] as const)('GSM8K %s scores %i, row for row as labelled', (system, total) => {
    type Row = Record<'question' | 'ground_truth', string> &
      Record<typeof system, { solution: string; is_correct: boolean }>;
    const rows = readLines<Row>('outputs/gsm8k-gpt3-solutions.jsonl');
    const verdicts = rows.map((row) =>
      isCorrect(score('NUMBER', row[system].solution, row.ground_truth.split('A: ').at(-1)!, row.question)),
    );
    expect(verdicts).toEqual(rows.map((row) => row[system].is_correct));
    expect(verdicts.filter(Boolean)).toHaveLength(total);
  });

  test.each([
    ['cot', 244],
    ['direct', 182],
  ])('BBH sports %s scores %i', (name, total) => {
    const { outputs } = readJson<{ outputs: { prediction: string; target: string }[] }>(
      `outputs/bbh-sports-${name}.json`,
    );
    expect(outputs.filter((row) => isCorrect(score('YES_NO', row.prediction, row.target)))).toHaveLength(total);
  });

  test.each([
    ['gpt-3.5', 200, 465, '0.58294'],
    ['llama-2-13b', 172, 499, '0.48010'],
  ])('HotpotQA %s has EM %i of %i and F1 %s', (name, exact, count, f1) => {
    const rows = Object.values(
      readJson<Record<string, { pred: string; gt: string; f1: number }>>(`outputs/hotpotqa-react-${name}.json`),
    );
    const scores = rows.map((row) => score('TEXT', row.pred, row.gt));
    expect(scores.map((each) => each.f1)).toEqual(rows.map((row) => row.f1));
    expect([scores.filter(isCorrect).length, scores.length]).toEqual([exact, count]);
    expect((scores.reduce((sum, each) => sum + each.f1, 0) / count).toFixed(5)).toBe(f1);
  });

  test('ProcessBench agrees on 397 of 400 final answers', () => {
    const key = (question: string): string => question.replace(/\W/g, '');
    const examples = readLines<{ question: string; answer: string }>('gsm8k/test.jsonl');
    const references = new Map(examples.map((row) => [key(row.question), row.answer.split('#### ')[1]!]));
    const rows =
      readJson<{ id: string; problem: string; steps: string[]; final_answer_correct: boolean }[]>(
        'processbench/gsm8k.json',
      );
    const disagreements = rows.filter(
      (row) =>
        isCorrect(score('NUMBER', row.steps.join('\n\n'), references.get(key(row.problem))!, row.problem)) !==
        row.final_answer_correct,
    );
    expect(rows).toHaveLength(400);
    expect(disagreements.map((row) => row.id)).toEqual(['gsm8k-70', 'gsm8k-74', 'gsm8k-319']);
  });
});
