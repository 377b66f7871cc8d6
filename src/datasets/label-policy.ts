import type { Message } from '../../evaluators/conversation.ts';
import { UserError } from '../platform/errors.ts';
import type { Context } from '../platform/graphql/context.ts';
import { type Content, isPassage } from './content.ts';
import { type Dataset, type QuestionDataset, requireQuestions } from './dataset.ts';
import { Example } from './example.ts';

// Who sees labels is decided here. A label is anything but the question and what the model wrote: references,
// solutions, an attempt's labels, tags, the file's own keys, and every figure or digest that is made from them.

export function seesLabels({ caller }: Context, { hidesLabels, teamId }: Dataset): boolean {
  return !hidesLabels || caller?.teamId === teamId;
}

/** Whether its labels may show where its team has no say in who looks: in shots, and in published evaluations. */
export function sharesLabels({ hidesLabels }: Dataset): boolean {
  return !hidesLabels;
}

export function sharesLabelsSql(alias: string): string {
  return `NOT ${alias}.hides_labels`;
}

/** `seesLabels` in SQL, for a query with the parameter `teamId`. */
export function seesLabelsSql(alias: string): string {
  return `(${sharesLabelsSql(alias)} OR ${alias}.team_id = :teamId)`;
}

/** Names what stays, so that a field that is added later is hidden until it is named here. */
export function withoutLabels(content: Content): Content {
  if (isPassage(content)) return content;
  const { question, choices, tools, attempt } = content;
  const spoken = ({ role, content: text, toolCalls, toolCallId }: Message): Message => ({
    role,
    content: text,
    toolCalls,
    toolCallId,
  });
  return {
    question,
    references: [],
    choices,
    tools,
    attempt: attempt && { messages: attempt.messages.map(spoken), steps: attempt.steps },
  };
}

export function shownExample<Held extends Content>(
  context: Context,
  dataset: Dataset,
  example: Example<Held>,
): Example<Held> {
  if (seesLabels(context, dataset)) return example;
  const { datasetId, position, key } = example;
  return Object.assign(new Example<Held>(), {
    datasetId,
    position,
    key,
    content: withoutLabels(example.content),
    isRedacted: true,
  });
}

/** For anything that would copy a dataset's labels, or score against them. */
export function refuseHidden(context: Context, field: string, dataset: Dataset): void {
  if (seesLabels(context, dataset)) return;
  const message = `${dataset.name} hides its labels. You can download its examples, and be scored on them through a challenge.`;
  throw new UserError('LABELS_HIDDEN', message, ['input', ...field.split('.')]);
}

export async function requireLabels(context: Context, field: string, id: string): Promise<QuestionDataset> {
  const dataset = await requireQuestions(context, field, id);
  refuseHidden(context, field, dataset);
  return dataset;
}
