import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import type { AnswerType } from '../../../evaluators/answers/registry.ts';
import { type Outcome, scoreReply } from '../../../evaluators/answers/score-reply.ts';

interface Case {
  answerType: AnswerType;
  output: string;
  reference: string;
  outcome: Outcome;
  f1?: number;
}

const cases = readFileSync(new URL('../../cases/answers.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Case);

test.each(cases)(
  '$answerType $output against $reference is $outcome',
  ({ answerType, output, reference, outcome, f1 }) => {
    const score = scoreReply(answerType, { text: output, truncated: false }, { question: '', references: [reference] });
    expect(score.outcome).toBe(outcome);
    expect(score.f1).toBeCloseTo(f1 ?? Number(outcome === 'CORRECT'), 12);
  },
);
