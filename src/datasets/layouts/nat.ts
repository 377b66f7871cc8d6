import { stepsOf } from '../../../evaluators/attempt.ts';
import { withTurns } from '../../../evaluators/strategies/react/steps.ts';
import { RecordProblem } from '../shapes/shape.ts';
import { flagIn, keyIn, type Layout, nestedIn, tagsOf, textIn } from './layout.ts';
import { messagesSchema } from './messages.ts';

/** The trajectories of the negative-aware training paper. They open with the model's first turn. */
export const nat: Layout = {
  name: 'nat',
  kind: 'ATTEMPTS',
  columns: [['conversations', 'info', 'id']],
  reader: () => (fields) => {
    const questionKey = keyIn(fields, 'id');
    if (!questionKey) throw new RecordProblem('There is no id to find its question by.');
    // The last observation only says that the episode is over.
    const turns = nestedIn(fields, 'conversations', messagesSchema).filter(
      ({ content }) => !content.startsWith('Observation: Episode finished'),
    );
    const f1 = textIn(fields, 'info.f1');
    const labels = {
      answerIsCorrect: flagIn(fields, 'info.em', 'info.reward'),
      f1: Number(f1) >= 0 && Number(f1) <= 1 && f1 ? Number(f1) : undefined,
    };
    return {
      key: null,
      questionKey,
      tags: tagsOf({ source: textIn(fields, 'source') }),
      attemptAt({ question }) {
        const messages = withTurns([{ role: 'USER', content: question }, ...turns]);
        return { messages, steps: stepsOf(messages), ...labels };
      },
    };
  },
};
