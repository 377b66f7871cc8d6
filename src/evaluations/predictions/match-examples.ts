import { quote } from '../../platform/errors.ts';
import type { Prediction, Predictions } from './prediction.ts';
import type { QuestionIndex } from './question-index.ts';
import { tidyKey } from './read-key.ts';
import type { Refusals } from './refusals.ts';

/** The position of the example that the source's `rank`th prediction is for, or null once it is refused. */
type Matcher = (prediction: Prediction, rank: number) => number | null;

export function exampleMatcher(
  matchBy: Predictions['matchBy'],
  keys: Map<string, number>,
  questions: QuestionIndex,
  refusals: Refusals,
): Matcher {
  const byKey: Matcher = ({ where, key, question }) => {
    if (key === '') return refusals.add('BAD_ROWS', where, 'there is no key');
    const position = keys.get(key) ?? keys.get(tidyKey(key));
    if (position === undefined) return refusals.add('UNKNOWN_KEYS', where, quote(key));
    if (question === '' || !questions.isAnothers(position, question)) return position;
    return refusals.add('MISALIGNED', where, `${quote(key)} with ${quote(question)}`);
  };
  const byQuestion: Matcher = ({ where, question }) => {
    if (question === '') return refusals.add('BAD_ROWS', where, 'there is no key, and no question as text');
    const positions = questions.positionsOf(question);
    return positions.length === 1 ? positions[0]! : refusals.add('UNKNOWN_QUESTIONS', where, quote(question));
  };
  const byOrder: Matcher = (_, rank) => (rank < keys.size ? rank : null);

  const match = { key: byKey, question: byQuestion, order: byOrder }[matchBy];
  const taken = new Uint8Array(keys.size);
  return (prediction, rank) => {
    const position = match(prediction, rank);
    if (position === null) return null;
    if (taken[position])
      return refusals.add('REPEATED_KEYS', prediction.where, quote(prediction.key || prediction.question));
    taken[position] = 1;
    return position;
  };
}
