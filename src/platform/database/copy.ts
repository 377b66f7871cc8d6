import { pipeline } from 'node:stream/promises';
import type { PoolClient } from 'pg';
import copyStreams from 'pg-copy-streams';
import type { EntityManager } from 'typeorm';

export type CopyRow = (string | number | null)[];

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function cell(value: CopyRow[number]): string | number {
  return typeof value === 'string' ? value.replace(/[\\\n\r\t]/g, (found) => ESCAPES[found]!) : (value ?? '\\N');
}

/** Streams batches of rows into `table (columns)`. The transaction can run nothing else meanwhile. */
export async function copyInto(
  transaction: EntityManager,
  target: string,
  batches: AsyncIterable<CopyRow[]>,
): Promise<void> {
  const client = (await transaction.queryRunner!.connect()) as PoolClient;
  async function* lines(): AsyncGenerator<string> {
    for await (const rows of batches) yield rows.map((row) => `${row.map(cell).join('\t')}\n`).join('');
  }
  await pipeline(lines, client.query(copyStreams.from(`COPY ${target} FROM STDIN`)));
}
