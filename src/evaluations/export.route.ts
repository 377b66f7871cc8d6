import { outputOf } from '../../evaluators/conversation.ts';
import { toOpenAiMessage } from '../../evaluators/openai-format.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { type ExportRequest, sendExport } from '../files/export.ts';
import type { Column, Row } from '../files/writers/writer.ts';
import { notFound } from '../platform/errors.ts';
import type { Context } from '../platform/graphql/context.ts';
import type { Routes } from '../platform/http/server.ts';
import { visibleEvaluation } from './evaluation-scope.ts';
import type { Evaluation } from './evaluation.ts';
import { scoreOf } from './result.ts';
import { readerOf } from './transcript.ts';
import { wholeResults } from './whole-results.ts';

/** `key`, `output` and `truncated` let an export be submitted as predictions. */
const COLUMNS: Column[] = [
  { name: 'key', type: 'text', nullable: true },
  { name: 'question', type: 'text', nullable: true },
  { name: 'references', type: 'json', nullable: true },
  { name: 'tags', type: 'json', nullable: true },
  { name: 'output', type: 'text', nullable: true },
  { name: 'truncated', type: 'boolean' },
  { name: 'answer', type: 'text', nullable: true },
  { name: 'outcome', type: 'text' },
];

async function* rowsOf(context: Context, evaluation: Evaluation): AsyncGenerator<Row[]> {
  const seesExamples = await datasetScope.linked(context, evaluation.datasetId);
  const { transcript } = await readerOf(context, evaluation);
  for await (const results of wholeResults(context.database, evaluation)) {
    yield results.map(({ example: { key, content, tagValues }, episode, answer, outcome, observations }) => ({
      ...(seesExamples && { key, question: content.question, references: content.references, tags: tagValues ?? {} }),
      output: outputOf(episode),
      truncated: episode.ending === 'truncated',
      answer,
      outcome,
      ...Object.fromEntries(evaluation.metrics.map(({ name }) => [name.toLowerCase(), scoreOf(observations, name)])),
      messages: transcript(episode.messages).map((message) => ({
        ...toOpenAiMessage(message),
        reasoning: message.reasoning,
      })),
    }));
  }
}

export const resultsExportRoute: Routes = (server) => {
  server.get<ExportRequest>('/evaluations/:id/export', async ({ errata: context, params, query }, reply) => {
    const evaluation = await visibleEvaluation(context, params.id);
    if (!evaluation) throw notFound('id', 'evaluation', params.id);
    const scores = evaluation.metrics.map(({ name }): Column => ({
      name: name.toLowerCase(),
      type: 'number',
      nullable: true,
    }));
    const columns: Column[] = [...COLUMNS, ...scores, { name: 'messages', type: 'json' }];
    return sendExport(reply, query.format, { name: evaluation.id, columns, batches: rowsOf(context, evaluation) });
  });
};
