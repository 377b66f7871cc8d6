import type { Question } from '../../evaluators/example.ts';
import { toOpenAiMessage, toOpenAiTool } from '../../evaluators/openai-format.ts';
import { type ExportRequest, sendExport } from '../files/export.ts';
import type { Column, Row } from '../files/writers/writer.ts';
import { notFound, UserError } from '../platform/errors.ts';
import type { Routes } from '../platform/http/server.ts';
import { type Content, isPassage } from './content.ts';
import { type Dataset, datasetScope } from './dataset.ts';
import { allExamples } from './example-store.ts';
import type { Example } from './example.ts';
import { shownExample } from './label-policy.ts';
import { passageColumns } from './layouts/passages.ts';
import { exportColumns, extraExportColumns, toExportRow } from './shapes/export.ts';

function columnsOf({ kind, hasTools }: Dataset): Column[] {
  if (kind === 'PASSAGES') return passageColumns;
  return kind === 'ATTEMPTS' || hasTools ? [...exportColumns, ...extraExportColumns] : exportColumns;
}

function toRow({ key, content, tagValues }: Example<Content>): Row {
  const tags = tagValues ?? {};
  return isPassage(content)
    ? { key, title: content.title, passage: content.text, tags }
    : toExportRow({ key, content, tags });
}

/** OpenAI's fine-tuning format, which takes no other fields. */
function toChatRow({ content }: Example<Content>): Row {
  const { attempt, tools } = content as Question;
  const messages = attempt!.messages.map((message) => ({
    ...toOpenAiMessage(message),
    weight: message.role === 'ASSISTANT' ? Number(!message.isUntrained) : undefined,
  }));
  return { messages, tools: tools?.map(toOpenAiTool) };
}

export const datasetExportRoute: Routes = (server) => {
  server.get<ExportRequest>('/datasets/:id/export', async ({ errata: context, params, query }, reply) => {
    const dataset = await datasetScope.linked(context, params.id);
    if (!dataset) throw notFound('id', 'dataset', params.id);
    const isChat = query.format === 'chat';
    if (isChat && dataset.kind !== 'ATTEMPTS')
      throw new UserError('INVALID', 'Only a dataset of ATTEMPTS has the chat format.');
    async function* batches(): AsyncGenerator<Row[]> {
      for await (const examples of allExamples<Content>(context.database, params.id))
        yield examples.map((example) => shownExample(context, dataset!, example)).map(isChat ? toChatRow : toRow);
    }
    const chatColumns: Column[] = [
      { name: 'messages', type: 'json' },
      ...(dataset.hasTools ? [{ name: 'tools', type: 'json', nullable: true } as const] : []),
    ];
    const columns = isChat ? chatColumns : columnsOf(dataset);
    return sendExport(reply, isChat ? 'jsonl' : query.format, {
      name: `${dataset.name}-v${dataset.version}`,
      columns,
      batches: batches(),
    });
  });
};
