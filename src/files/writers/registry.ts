import { csv } from './csv.ts';
import { jsonl } from './jsonl.ts';
import { parquet } from './parquet.ts';
import type { Writer } from './writer.ts';

export type ExportFormat = 'jsonl' | 'csv' | 'parquet';

export const writers: Record<ExportFormat, Writer> = { jsonl, csv, parquet };
