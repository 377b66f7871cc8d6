import { type Message, withReasoningApart } from '../../evaluators/conversation.ts';
import { datasetScope } from '../datasets/dataset.ts';
import type { Context } from '../platform/graphql/context.ts';
import type { Evaluation } from './evaluation.ts';

/** What the caller may read of an evaluation's transcripts. Publishing it does not publish its shots' dataset. */
export async function transcriptFilter(
  context: Context,
  evaluation: Evaluation,
): Promise<(messages: Message[]) => Message[]> {
  const shotsDatasetId = evaluation.settings?.prompt.shotsDatasetId;
  const seesShots =
    !shotsDatasetId ||
    evaluation.teamId === context.caller?.teamId ||
    (await datasetScope.linked(context, shotsDatasetId));
  return (messages) => messages.filter(({ isShot }) => seesShots || !isShot).map(withReasoningApart);
}
