import { type Attempt, cutSteps } from '../../../evaluators/attempt.ts';
import { type AttemptError, ERROR_TYPE_CODES } from '../../../evaluators/labels.ts';
import { scoreOutput } from '../../../evaluators/score-episode.ts';
import { quote } from '../../platform/errors.ts';
import { cellTexts, structured } from '../shapes/cells.ts';
import { getter } from '../shapes/columns.ts';
import { RecordProblem } from '../shapes/shape.ts';
import { flagIn, type Layout, textIn } from './layout.ts';

/** The files of the rich-feedback paper. */
export const richFeedback: Layout = {
  name: 'rich feedback',
  kind: 'ATTEMPTS',
  columns: [['Original', 'Generation', 'ErrorType']],
  reader: () => (fields) => {
    const question = textIn(fields, 'Original.question');
    const answer = flagIn(fields, 'Original.answer');
    const references = answer === undefined ? [] : [answer ? 'yes' : 'no'];
    // The generation repeats the question.
    const generation = textIn(fields, 'Generation').replace(/^Q:\s*/, '');
    const reply = (generation.startsWith(question) ? generation.slice(question.length) : generation).trim();

    const codes = cellTexts(structured(getter('ErrorType')(fields)), 'ErrorType');
    const errors = codes
      .filter((code) => code.toLowerCase() !== 'none')
      .map((code): AttemptError => {
        const type = ERROR_TYPE_CODES.get(code.toUpperCase());
        if (!type)
          throw new RecordProblem(`"ErrorType" holds ${quote(code)}, which is none of FE, MF, IR, LI and None.`);
        return { type, description: textIn(fields, `${code}_reason`) || undefined };
      });
    const attempt: Attempt = {
      messages: [
        { role: 'USER', content: question },
        { role: 'ASSISTANT', content: reply },
      ],
      steps: cutSteps(reply),
      answerIsCorrect:
        answer === undefined
          ? undefined
          : scoreOutput('YES_NO', { question, references }, { text: reply, truncated: false }).outcome === 'CORRECT',
      ...(codes.length > 0 && { hasError: errors.length > 0, errors }),
      correction: textIn(fields, 'Correction') || undefined,
      subquestions: textIn(fields, 'Subquestions')
        .split('\n')
        .flatMap((line) => line.replace(/^\s*Q\d* ?[:).]/i, '').trim() || []),
    };
    return { key: null, content: { question, references, attempt }, tags: {} };
  },
};
