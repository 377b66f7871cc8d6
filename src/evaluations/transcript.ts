import { type Message, withReasoningApart } from '../../evaluators/conversation.ts';
import { datasetScope } from '../datasets/dataset.ts';
import type { Context } from '../platform/graphql/context.ts';
import { toolDatasetIds } from '../tools/settings.ts';
import type { Evaluation } from './evaluation.ts';

const WITHHELD = '[withheld: it may quote a dataset that you cannot see]';

/** What the caller may read of an evaluation. Publishing it publishes neither its shots' dataset nor its passages. */
export interface Reader {
  seesObservations: boolean;
  transcript(this: void, messages: Message[]): Message[];
}

export async function readerOf(context: Context, { teamId, settings }: Evaluation): Promise<Reader> {
  const sees = async (ids: string[]): Promise<boolean> =>
    teamId === context.caller?.teamId ||
    (await Promise.all(ids.map((id) => datasetScope.linked(context, id)))).every(Boolean);
  const shotsDatasetId = settings?.prompt.shotsDatasetId;
  const seesObservations = await sees(toolDatasetIds(settings?.tools ?? []));
  const seesShots = seesObservations && (await sees(shotsDatasetId ? [shotsDatasetId] : []));
  return {
    seesObservations,
    transcript(messages) {
      const shown = messages.filter(({ isShot }) => seesShots || !isShot).map(withReasoningApart);
      const firstTurn = seesObservations ? -1 : shown.findIndex(({ turn }) => turn);
      return firstTurn < 0 ? shown : shown.map((message, index) => (index > firstTurn ? withheld(message) : message));
    },
  };
}

/** What a model writes after it has read a passage may quote it. The shape of the episode stays. */
function withheld({ role, turn }: Message): Message {
  const action = turn?.action ? { name: turn.action.name, argument: WITHHELD } : null;
  return { role, content: WITHHELD, turn: turn && { thought: WITHHELD, action, fault: turn.fault } };
}
