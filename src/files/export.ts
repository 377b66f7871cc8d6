import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { ArgsType } from 'type-graphql';
import { UserError } from '../platform/errors.ts';
import { defineEnum, NonNull } from '../platform/graphql/decorators.ts';
import { type ExportFormat as Extension, writers } from './writers/registry.ts';
import type { Column, Row } from './writers/writer.ts';

const ExportFormat = defineEnum<Uppercase<Extension> | 'CHAT'>('ExportFormat', 'The format of an export.', {
  JSONL: 'JSON Lines.',
  CSV: 'For spreadsheets. Text that would run as a formula stays text.',
  PARQUET: 'Parquet.',
  CHAT: "For a dataset of ATTEMPTS: JSON Lines of OpenAI's `messages`, each reply with a `weight`.",
});
type ExportFormat = keyof typeof ExportFormat;

@ArgsType()
export class ExportArgs {
  @NonNull(() => ExportFormat, 'The format of the file.', 'JSONL')
  format!: ExportFormat;
}

export interface ExportRequest {
  Params: { id: string };
  Querystring: { format?: string | string[] };
}

export function exportPath(collection: string, id: string, format: ExportFormat): string {
  return `/${collection}/${id}/export?format=${format.toLowerCase()}`;
}

export interface Table {
  /** Of the file, less its extension. */
  name: string;
  columns: Column[];
  batches: AsyncIterable<Row[]>;
}

/** Streams as fast as the client reads. A failure on the way breaks the connection, so a cut export never looks whole. */
export function sendExport(
  reply: FastifyReply,
  format: ExportRequest['Querystring']['format'],
  table: Table,
): FastifyReply {
  const extension = String(format ?? 'jsonl').toLowerCase();
  if (!Object.hasOwn(writers, extension))
    throw new UserError('INVALID', `format must be one of ${Object.keys(writers).join(', ')}.`);
  const writer = writers[extension as Extension];
  return reply
    .type(writer.contentType)
    .header('content-disposition', `attachment; filename="${table.name.replace(/[^\w.-]+/g, '-')}.${extension}"`)
    .header('x-content-type-options', 'nosniff')
    .send(Readable.from(writer.write(table.columns, table.batches), { objectMode: false }));
}
