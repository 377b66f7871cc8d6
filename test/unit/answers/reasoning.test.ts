import { expect, test } from '@jest/globals';
import { splitReasoning } from '../../../evaluators/answers/reasoning.ts';

test.each([
  '<think>\nwhy\n</think>\n\nsaid',
  '<Thinking>why</Thinking>said',
  '<reasoning>why</reasoning>said',
  'why</think>said',
  '<think>why</think>said</think>',
  'said<think>why',
  '<seed:think>why</seed:think>said',
  '[THINK]why[/THINK]said',
  '◁think▷why◁/think▷said',
  '<|begin_of_thought|>why<|end_of_thought|><|begin_of_solution|>said<|end_of_solution|>',
  '<|START_THINKING|>why<|END_THINKING|><|START_RESPONSE|>said<|END_RESPONSE|>',
  '<|channel>thought\nwhy<channel|>said',
  'Here is my thought process:\nwhy\nHere is my response:\nsaid',
  '<|channel|>analysis<|message|>why<|end|><|start|>assistant<|channel|>final<|message|>said<|return|>',
  'analysiswhyassistantfinalsaid',
])('splits %j', (reply) => {
  expect(splitReasoning(reply)).toEqual({ text: 'said', reasoning: 'why' });
});

test.each([' I think so. ', 'Analysis: 2 + 2 = 4', 'The answer is 4. Here is my response: 4'])(
  'leaves %j as it is',
  (text) => {
    expect(splitReasoning(text)).toEqual({ text, reasoning: null });
  },
);

test('joins several passages of reasoning', () => {
  expect(splitReasoning('<think>a</think>b<think>c</think>d')).toEqual({ text: 'b\nd', reasoning: 'a\n\nc' });
});

test('an empty passage is no reasoning', () => {
  expect(splitReasoning('<think>\n\n</think>\n\nsaid')).toEqual({ text: 'said', reasoning: null });
});
