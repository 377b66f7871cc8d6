import { type ExportRequest, sendExport } from '../files/export.ts';
import type { Row } from '../files/writers/writer.ts';
import { notFound } from '../platform/errors.ts';
import type { Routes } from '../platform/http/server.ts';
import { datasetScope } from './dataset.ts';
import { allExamples } from './example-store.ts';
import { exportColumns, toExportRow } from './shapes/export.ts';

export const datasetExportRoute: Routes = (server) => {
  server.get<ExportRequest>('/datasets/:id/export', async ({ errata: context, params, query }, reply) => {
    const dataset = await datasetScope.linked(context, params.id);
    if (!dataset) throw notFound('id', 'dataset', params.id);
    async function* batches(): AsyncGenerator<Row[]> {
      for await (const examples of allExamples(context.database, params.id)) {
        yield examples.map(({ key, content, tagValues }) => toExportRow({ key, content, tags: tagValues ?? {} }));
      }
    }
    return sendExport(reply, query.format, {
      name: `${dataset.name}-v${dataset.version}`,
      columns: exportColumns,
      batches: batches(),
    });
  });
};
