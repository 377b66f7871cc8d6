// Passage search: what it finds on HotpotQA, and how fast its first stage is, beside PostgreSQL's full-text search.
// `npm run bench search [recall|speed]` runs one half.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { DataSource } from 'typeorm';
import type { Passage } from '../evaluators/example.ts';
import { seededRandom } from '../evaluators/statistics/random.ts';
import { Runners } from '../src/models/runner/runners.ts';
import { readConfig } from '../src/platform/config.ts';
import { copyInto, type CopyRow } from '../src/platform/database/copy.ts';
import { openPlatform, type Platform } from '../src/platform/platform.ts';
import { ensureIndex } from '../src/tools/search/build-index.ts';
import { PassageIndexes } from '../src/tools/search/passage-index.ts';
import { CANDIDATES, type FirstStage, SEARCH_VERSION, snippetOf } from '../src/tools/search/search-tool.ts';
import type { Rerank, ToolSettings } from '../src/tools/settings.ts';
import { Toolbox } from '../src/tools/toolbox.ts';
import { quantile, rounded, seconds, target } from './measure.ts';

const PASSAGES = 500_000;
const VOCABULARY = 1_000_000;
const PEER_QUERIES = 21;

interface HotpotRow {
  question: string;
  context: [title: string, sentences: string[]][];
  supporting_facts: [title: string, sentence: number][];
}

const data = process.env.ERRATA_TEST_DATA;
if (!data) throw new Error('Set ERRATA_TEST_DATA to a folder that holds hotpotqa/hotpot_dev_distractor_v1_100.json.');
const rows = JSON.parse(readFileSync(join(data, 'hotpotqa/hotpot_dev_distractor_v1_100.json'), 'utf8')) as HotpotRow[];
const questions = rows.map(({ question }) => question);
const paragraphs = new Map(
  rows.flatMap(({ context }) => context.map(([title, sentences]) => [title, { title, text: sentences.join('') }])),
);
const { signal } = new AbortController();
const folder = mkdtempSync(join(tmpdir(), 'errata-bench-'));

/** Each call starts PostgreSQL anew on the same folder. */
async function withPlatform(work: (platform: Platform) => Promise<void>): Promise<void> {
  const config = readConfig({ ...process.env, DATABASE_URL: '', ERRATA_DATA_DIR: folder, ERRATA_LOG_LEVEL: 'warn' });
  const closers: (() => Promise<unknown>)[] = [];
  try {
    await work(await openPlatform(config, [], (close) => closers.unshift(close)));
  } finally {
    for (const close of closers) await close();
  }
}

function store(database: DataSource, datasetId: string, passages: Iterable<Passage>): Promise<void> {
  async function* batches(): AsyncGenerator<CopyRow[]> {
    let position = 0;
    for (const passage of passages) yield [[datasetId, position, position++, JSON.stringify(passage)]];
  }
  return database.transaction((transaction) =>
    copyInto(transaction, 'example (dataset_id, position, key, content)', batches()),
  );
}

/** Stored vectors under a GIN index, ranked by `ts_rank`. A passage may hold any of the words: few hold them all. */
async function fullTextSearch(database: DataSource, datasetId: string): Promise<FirstStage> {
  await database.query(`
    CREATE TABLE ${datasetId} AS SELECT content,
      setweight(to_tsvector('english', content->>'title'), 'A') || to_tsvector('english', content->>'text') AS vector
    FROM example WHERE dataset_id = '${datasetId}';
    CREATE INDEX ON ${datasetId} USING gin (vector);
    ANALYZE ${datasetId}`);
  const sql = `SELECT content FROM ${datasetId}, CAST(replace(plainto_tsquery('english', $1)::text, '&', '|') AS tsquery) query
               WHERE vector @@ query ORDER BY ts_rank(vector, query) DESC LIMIT $2`;
  return (query, count) =>
    database.transaction(async (transaction) => {
      await transaction.query('SET LOCAL enable_bitmapscan = on');
      return (await transaction.query<{ content: Passage }[]>(sql, [query, count])).map(({ content }) => content);
    });
}

/** The mean share of a question's supporting paragraphs that a search for the question shows. */
async function recallOf(search: (question: string) => Promise<string>): Promise<object> {
  let sum = 0;
  const elapsed = await seconds(async () => {
    for (const { question, supporting_facts: facts } of rows) {
      const shown = await search(question);
      const wanted = [...new Set(facts.map(([title]) => snippetOf(paragraphs.get(title)!)))];
      sum += wanted.filter((snippet) => shown.includes(snippet)).length / wanted.length;
    }
  });
  return { recall: rounded(sum / rows.length), 'ms a query': rounded((1000 * elapsed) / rows.length) };
}

async function measureRecall(platform: Platform): Promise<void> {
  await store(platform.database, 'hotpot', paragraphs.values());
  const runners = new Runners(platform);
  const toolbox = new Toolbox(platform, runners);
  async function recallWith(rerank: Rerank, snippets: number): Promise<object> {
    const settings: ToolSettings[] = [
      { kind: 'PASSAGE_SEARCH', version: SEARCH_VERSION, datasetId: 'hotpot', snippets, rerank },
    ];
    const { pin } = await toolbox.pin(settings, signal);
    const [tool] = toolbox.open(settings, pin, {}, { halt: signal, abort: signal })({ question: '', references: [] });
    await tool!.call(questions[0]!);
    return recallOf(async (question) => (await tool!.call(question)).observation);
  }
  const peer = await fullTextSearch(platform.database, 'hotpot');
  console.log(`${rows.length} questions, ${paragraphs.size} paragraphs`);
  try {
    console.table({
      'full-text search, top 3': await recallOf(async (question) => (await peer(question, 3)).map(snippetOf).join(' ')),
      'BM25, top 3': await recallWith('NEVER', 3),
      'BM25, all candidates': await recallWith('NEVER', CANDIDATES),
      're-ranked, top 3': await recallWith('ALWAYS', 3),
    });
  } finally {
    await runners.stop();
  }
}

/** Zipf's law over a vocabulary that begins with HotpotQA's words, commonest first, so that its questions fit. */
function* zipfPassages(): Generator<Passage> {
  const texts = [...paragraphs.values()].map(({ text }) => text);
  const counts = new Map<string, number>();
  for (const word of [...texts, ...questions]
    .join(' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)!) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const known = [...counts].sort(([, a], [, b]) => b - a).map(([word]) => word);
  const madeUp = (rank: number): string => `q${rank.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit]!)}`;
  const lengths = texts.map((text) => text.split(' ').length);
  const random = seededRandom(1);
  const word = (): string => {
    const rank = Math.floor(VOCABULARY ** random()) - 1;
    return known[rank] ?? madeUp(rank);
  };
  const words = (length: number): string => Array.from({ length }, word).join(' ');
  for (let index = 0; index < PASSAGES; index++)
    yield { title: words(3), text: words(lengths[index % lengths.length]!) };
}

async function latencyOf(find: FirstStage, queries: string[]): Promise<{ median: number; p95: number; first: number }> {
  const times: number[] = [];
  for (const query of queries) times.push(1000 * (await seconds(() => find(query, CANDIDATES))));
  return { median: rounded(quantile(times, 0.5)), p95: rounded(quantile(times, 0.95)), first: rounded(times[0]!) };
}

async function megabytesOf(database: DataSource, table: string): Promise<number> {
  const [{ bytes }] = await database.query<[{ bytes: number }]>('SELECT pg_total_relation_size($1) AS bytes', [table]);
  return rounded(bytes / 2 ** 20);
}

async function measureBuild({ database }: Platform): Promise<void> {
  await store(database, 'zipf', zipfPassages());
  const before = process.memoryUsage.rss();
  const delay = monitorEventLoopDelay();
  delay.enable();
  const elapsed = await seconds(() => ensureIndex(database, 'zipf', signal));
  delay.disable();
  console.table({
    'build, s': rounded(elapsed),
    'index, MiB': await megabytesOf(database, 'passage_bucket'),
    'process before, MiB': rounded(before / 2 ** 20),
    'process at its peak, MiB': rounded(process.resourceUsage().maxRSS / 1024),
    'event loop delay p99, ms': rounded(delay.percentile(99) / 1e6),
    'event loop delay at most, ms': rounded(delay.max / 1e6),
  });
}

async function measureQueries({ database }: Platform): Promise<void> {
  const find = new PassageIndexes(database).firstStage('zipf', signal);
  const [cold, warm] = [await latencyOf(find, questions), await latencyOf(find, questions)];
  console.table({ 'BM25 cold, ms': cold, 'BM25 warm, ms': warm });
  target(`a first stage under 20 ms a query on ${PASSAGES} passages`, cold.median < 20 && warm.median < 20);

  let peer!: FirstStage;
  const elapsed = await seconds(async () => (peer = await fullTextSearch(database, 'zipf')));
  console.log(`Full-text search: built in ${rounded(elapsed)} s, ${await megabytesOf(database, 'zipf')} MiB`);
  console.table({ 'full-text search, ms': await latencyOf(peer, questions.slice(0, PEER_QUERIES)) });
}

try {
  if (process.argv[2] !== 'recall') {
    await withPlatform(measureBuild);
    await withPlatform(measureQueries);
  }
  if (process.argv[2] !== 'speed') await withPlatform(measureRecall);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
