// Uploads and imports a large file in each format while another client queries: npm run bench import [ROWS]
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { seededRandom } from '../evaluators/statistics/random.ts';
import { type ExportFormat, writers } from '../src/files/writers/registry.ts';
import type { Column, Row } from '../src/files/writers/writer.ts';
import { Cluster, SUPERUSER } from '../src/platform/database/embedded/cluster.ts';
import { quantile, rounded, seconds, target } from './measure.ts';
import { type RunningService, withService } from './service.ts';

const ROWS = Number(process.argv[2] ?? 1_000_000);
const COLUMNS = ['id', 'question', 'answer', 'type'].map((name): Column => ({ name, type: 'text' }));

async function* rows(): AsyncGenerator<Row[]> {
  const random = seededRandom(1);
  for (let start = 0; start < ROWS; start += 1000) {
    yield Array.from({ length: Math.min(1000, ROWS - start) }, (_, index) => {
      const [crates, jars] = [1 + Math.floor(random() * 999), 1 + Math.floor(random() * 99)];
      return {
        id: `q${Math.floor(random() * 1e9)}-${start + index}`,
        question: `A depot receives ${crates} crates, and each crate holds ${jars} jars of "plum" jam. How many jars does the depot receive in all?`,
        answer: String(crates * jars),
        type: `grade ${jars % 6}`,
      };
    });
  }
}

async function write(folder: string, format: ExportFormat): Promise<string> {
  const path = join(folder, `rows.${format}`);
  await pipeline(writers[format].write(COLUMNS, rows()), createWriteStream(path));
  return path;
}

/** The peer: PostgreSQL's own COPY of the CSV into a keyed table, which checks, digests and keeps nothing else. */
async function bareCopy({ folder }: RunningService): Promise<number> {
  const path = await write(folder, 'csv');
  const host = new Cluster(join(folder, 'postgres')).lastServer()!.socketFolder;
  const client = new pg.Client({ host, user: SUPERUSER, database: 'postgres' });
  await client.connect();
  await client.query('CREATE TABLE bare (id text PRIMARY KEY, question text, answer text, type text)');
  const taken = await seconds(() =>
    pipeline(createReadStream(path), client.query(copyStreams.from('COPY bare FROM STDIN (FORMAT csv, HEADER)'))),
  );
  await client.end();
  return ROWS / taken;
}

async function measure(
  { client, folder, peakMegabytes }: RunningService,
  format: ExportFormat,
): Promise<Record<string, number>> {
  const path = await write(folder, format);
  const latencies: number[] = [];
  const importing = new AbortController();
  const queries = (async () => {
    while (!importing.signal.aborted) {
      latencies.push(
        1000 * (await seconds(() => client.query('{ datasets { nodes { name } } models { nodes { name } } }'))),
      );
      await sleep(20);
    }
  })();
  const taken = await seconds(async () => {
    const input = { name: format, source: { fileId: await client.upload(path) } };
    const { dataset } = await client.mutate<{ dataset: { exampleCount: number } }>(
      'importDataset',
      input,
      'dataset { exampleCount }',
    );
    if (dataset.exampleCount !== ROWS) throw new Error(`Imported ${dataset.exampleCount} of ${ROWS} rows`);
  }).finally(() => importing.abort());
  await queries;
  return {
    'file MB': rounded(statSync(path).size / 2 ** 20),
    'rows/s': rounded(ROWS / taken),
    'peak MB': rounded(peakMegabytes()),
    'query median ms': rounded(quantile(latencies, 0.5)),
    'query p99 ms': rounded(quantile(latencies, 0.99)),
  };
}

const peer = await withService(bareCopy);
const table: Record<string, Record<string, number>> = {};
for (const format of Object.keys(writers) as ExportFormat[]) {
  const figures = await withService((service) => measure(service, format));
  table[format] = { ...figures, '× bare COPY': rounded(figures['rows/s']! / peer) };
}
console.log(`${ROWS} rows; a bare COPY takes ${rounded(peer)} rows/s`);
console.table(table);
const all = Object.values(table);
target(
  '30,000 rows/s',
  all.every((figures) => figures['rows/s']! >= 30_000),
);
target(
  'under 300 MB',
  all.every((figures) => figures['peak MB']! < 300),
);
target(
  'other queries under 100 ms at p99',
  all.every((figures) => figures['query p99 ms']! < 100),
);
