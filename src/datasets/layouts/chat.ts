import { z } from 'zod';
import { stepsOf } from '../../../evaluators/attempt.ts';
import { withTurns } from '../../../evaluators/strategies/react/steps.ts';
import type { DeclaredTool } from '../../../evaluators/tools/tool.ts';
import { cellTexts, structured } from '../shapes/cells.ts';
import { columnsNamed, getter } from '../shapes/columns.ts';
import { RecordProblem } from '../shapes/shape.ts';
import { KEY_NAMES } from '../shapes/usual-names.ts';
import { flagIn, keyIn, type Layout, nestedIn, optionalText, textIn } from './layout.ts';
import { messagesSchema } from './messages.ts';

const property = z.object({ type: optionalText, description: optionalText }).nullable();
const openAiTool = z
  .object({
    function: z.object({
      name: z.string(),
      description: optionalText,
      parameters: z
        .object({ properties: z.record(z.string(), property).nullish(), required: z.array(z.string()).nullish() })
        .nullish(),
    }),
  })
  .transform(({ function: { name, description, parameters } }): DeclaredTool => ({
    name,
    description: description ?? '',
    parameters: Object.entries(parameters?.properties ?? {}).flatMap(([field, about]) =>
      about
        ? [
            {
              name: field,
              type: about.type ?? 'string',
              description: about.description ?? '',
              required: parameters?.required?.includes(field) ?? false,
            },
          ]
        : [],
    ),
  }));

/** Conversations as OpenAI's fine-tuning takes them, with whatever is known of their answers. */
export const chat: Layout = {
  name: 'chat',
  kind: 'ATTEMPTS',
  columns: [['messages'], ['conversations']],
  yieldsToQuestions: true,
  reader(sample) {
    const [column] = columnsNamed(sample, ['messages', 'conversations']);
    const [answers] = columnsNamed(sample, ['references', 'reference', 'ground_truth', 'target', 'answer']);
    const keys = columnsNamed(sample, KEY_NAMES);
    return (fields) => {
      const tools = nestedIn(fields, 'tools', z.array(openAiTool).nullable()) ?? [];
      const messages = withTurns(nestedIn(fields, column!, messagesSchema), tools);
      const question = textIn(fields, 'question') || messages.find(({ role }) => role === 'USER')?.content;
      if (!question) throw new RecordProblem('The conversation has no user message.');
      const attempt = {
        messages,
        steps: stepsOf(messages),
        answerIsCorrect: flagIn(fields, 'answer_is_correct', 'is_correct', 'correct'),
        hasError: flagIn(fields, 'has_error'),
      };
      const references = answers ? cellTexts(structured(getter(answers)(fields)), answers) : [];
      return {
        key: keyIn(fields, ...keys),
        content: { question, references, tools: tools.length > 0 ? tools : undefined, attempt },
        tags: {},
      };
    };
  },
};
