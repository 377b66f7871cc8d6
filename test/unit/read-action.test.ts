import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readPassVerdict } from '../../evaluators/pass-judge.ts';
import { readAction } from '../../evaluators/strategies/react/read-action.ts';

const read = (text) => readAction(text, ['search', 'calculate', 'finish']);

test.each([
  ['Thought: Add.\nAction: calculate[1+1]', 'Add.', 'calculate', '1+1', ''],
  ['Thought 1: Look.\nAction 1: Search[Ada [writer]] and so on', 'Look.', 'Search', 'Ada [writer]', 'and so on'],
  ['**Thought:** Done.\n**Action:** `finish[7]`', 'Done.', 'finish', '7', '`'],
  [
    'Action: search[a]\nObservation: made up\nAction: finish[b]',
    '',
    'search',
    'a',
    'Observation: made up\nAction: finish[b]',
  ],
  ['Action: It is plain.\nAction: finish[no]', 'Action: It is plain.', 'finish', 'no', ''],
  ['The transaction: fees[0].\nAction: calculate[1]', 'The transaction: fees[0].', 'calculate', '1', ''],
  ['Later Action: finish[x].\nAction: search[a]', 'Later Action: finish[x].', 'search', 'a', ''],
  ['I will finish[x]. First calculate[2]', 'I will finish[x]. First', 'calculate', '2', ''],
  ['So finish[12]', 'So', 'finish', '12', ''],
  ['Action: search[a [b]', '', 'search', 'a [b', ''],
  ['Action: get_x[{"q": "a]\\"", "n": [1]}]', '', 'get_x', '{"q": "a]\\"", "n": [1]}', ''],
])('reads %j', (text, thought, name, argument, cutOff) => {
  expect(read(text)).toMatchObject({ thought, action: { name, argument }, cutOff });
});

test.each([
  '',
  'I think it is 4.',
  'Action: calculate[1 +',
  'See list[0]',
  'Action: search("a")\nAction: finish[b]',
  'Hm.\nObservation: 4\nAction: finish[4]',
])('finds no action in %j', (text) => {
  expect(read(text).action).toBeNull();
});

test('what is kept and what is cut off make up the reply, and what is kept reads the same again', () => {
  const piece = fc.constantFrom(
    'Action:',
    ' ',
    '\n',
    'finish[',
    'x[',
    ']',
    '[',
    '{',
    '"',
    'Observation:',
    'Thought:',
    'a',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const { kept, cutOff, action } = read(pieces.join(''));
      expect(`${kept}${cutOff}`.replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''));
      expect(read(kept).action).toEqual(action);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['It looks solved at first. Verdict: unsolved', 'UNSOLVED'],
  ['**Verdict:** Solved. Nothing is unsolved.', 'SOLVED'],
  ['{"answer_status": "Unsure"}', 'UNSURE'],
  ['Not solved.', 'UNSOLVED'],
  ["It isn't really solved.", null],
  ['Solved or unsolved', null],
  ['Nice.', null],
  ['Verdict: partially solved', null],
  ['Verdict: not fully solved', null],
  ['Verdict: solved in part', null],
  ['It remains to be solved.', null],
])("a judge's %j is %s", (reply, verdict) => expect(readPassVerdict(reply)).toBe(verdict));
