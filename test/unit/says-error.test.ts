// The replies are model-written.
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { saysError } from '../../evaluators/verdicts/says-error.ts';

const cases = readFileSync(new URL('../cases/verdicts.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as { output: string; saysError: boolean | null });

test.each(cases)('$output is $saysError', (row) => expect(saysError(row.output)).toBe(row.saysError));

test.each([
  '**Verdict:** Incorrect',
  '### Verdict\n\nincorrect',
  'Verdict: not correct',
  'Verdict: correct\nWait, 3 * 4 is 12.\nVerdict: incorrect',
  'Verdict: incorrect\nEvery other step is correct.',
  'Verdict: incorrect (the correct answer is 5)',
  'I must end with `Verdict: correct` or `Verdict: incorrect`.\nVerdict: incorrect',
  '{"has_error": true}',
  '```json\n{\n  "correct": false,\n  "why": "step 1 is fine"\n}\n```',
  '{"verdict": "incorrect"}',
  "I don't think this is correct.",
  'Step 1: correct\nStep 2: incorrect\nStep 3: correct',
  'The final answer is correct, but step 2 has a mistake.',
  'No, there is an error in step 2.',
  'There are no errors except a mistake in step 3.',
  'Not all steps are correct.',
  'There is no factual error, but the explanation is missing facts.',
  'The attempt is mostly correct, but it omits a key fact.',
  'The attempt is not without errors.',
  'The attempt fails to mention the key fact.',
  "The explanation doesn't support the answer.",
  'Is there a mistake in it? Yes.',
  'Verdict: incorrect\n\nQuestion: What is 2 + 2?\nReasoning: 4.\nVerdict: correct',
])('%j says there is an error', (reply) => expect(saysError(reply)).toBe(true));

test.each([
  'Step 2 looks wrong, but it holds.\nVerdict: correct',
  'Verdict: **Correct**.',
  'Verdict: no errors',
  "It isn't wrong.",
  'I cannot find any mistake.',
  'There is nothing wrong with it.',
  'The solution is error-free.',
  'Errors: none',
  'Error types: None\nFirst wrong step: None',
  'The attempt correctly identifies that the claim is incorrect.',
  'There are no factual errors, missing facts, irrelevant facts, or logical inconsistencies.',
  'No facts are missing, and it does not omit anything.',
  'Factual error: no\nMissing facts: no',
  'Does the attempt have an error? No.',
  'I checked each step for errors and found none.',
  'Looks good to me!',
  '{"hasError": false}',
  "{'is_correct': True}",
  'Let me check for errors. Each step is valid.',
  'Step 2 is wrong. Wait, it is correct.',
  'Question: What is 2 + 2?\nVerdict: correct\n\nQuestion: And 3 + 3?\nVerdict: incorrect',
  'The reasoning is sound.<|im_end|>Verdict: incorrect',
])('%j says there is none', (reply) => expect(saysError(reply)).toBe(false));

test.each([
  '',
  'Yes',
  'The correct answer is 5.',
  'To correct this, add 2.',
  'We must see whether it is correct.',
  'Is it correct?',
  'Okay, here goes.',
  'Verdict: correct or Verdict: incorrect',
  'Verdict: correct/incorrect',
  'Verdict: error or no error',
  'Verdict: [error / no error]',
  'End with `Verdict: correct` if it holds or `Verdict: incorrect` if not.',
  'Step 1 is correct.\nVerdict: unsure',
  'It might be wrong.',
  "Step 1 is correct. I'm not sure about step 2.",
  'Hard to tell.\n\nQ: What is 2 + 2?\nVerdict: correct',
])('%j is unreadable', (reply) => expect(saysError(reply)).toBeNull());

test.each(['verdict: ', 'no error ', ' ', '\n', 'correct if ', '{', 'no a, '])(
  'finds the verdict after a long loop of %j',
  (piece) => expect(saysError(`${piece.repeat(200_000 / piece.length)}.\nVerdict: incorrect`)).toBe(true),
);
