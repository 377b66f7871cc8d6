import { describe, expect, test } from '@jest/globals';
import { Runners } from '../../src/models/runner/runners.ts';
import { NeedsAttention } from '../../src/platform/network/outage.ts';
import { freezeTools } from '../../src/tools/freeze-tools.ts';
import { toolDatasetIds, toolLabel } from '../../src/tools/settings.ts';
import { Toolbox } from '../../src/tools/toolbox.ts';
import { eventually } from '../support/api.ts';
import { fakeEndpoint, gate, sums } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const KEY = 'key-of-the-tool';
const EMBEDDER = 'sentence-transformers/all-mpnet-base-v2';
const CROSS_ENCODER = 'cross-encoder/ms-marco-MiniLM-L6-v2';

let fingerprint = 'first';
/** Both of its models prefer the later document. */
const runner = await fakeEndpoint(({ path, documents, top_n }) => ({
  body: path.endsWith('/resolve')
    ? { fingerprint, dtype: 'float32' }
    : { results: Array.from({ length: top_n }, (_, rank) => ({ index: documents.length - 1 - rank })) },
}));
const it = useService(() => ({ ERRATA_RUNNER_URLS: runner.url, ERRATA_RUNNER_SECRET: 'shared' }));

async function freeze(inputs, caller = {}) {
  const context = { ...it.service.platform, loaders: new Map(), caller: { teamId: '', isOperator: true, ...caller } };
  return freezeTools(context, 'tools', inputs);
}

/** As a worker of its own would. */
async function open(inputs, { config = {}, example = {}, signal = new AbortController().signal, change = {} } = {}) {
  const platform = { ...it.service.platform, config: { ...it.service.platform.config, ...config } };
  const toolbox = new Toolbox(platform, new Runners(platform));
  const frozen = await freeze(inputs);
  const settings = frozen.settings.map((tool) => ({ ...tool, ...change }));
  const { pin, notices } = await toolbox.pin(settings, signal);
  const toolsOf = toolbox.open(settings, pin, frozen.secrets, { halt: signal, abort: signal });
  const tools = toolsOf({ question: '', references: [], ...example });
  return { tools, tool: tools[0]!, pin, notices };
}

async function passages(contents: object[]) {
  const { id } = await it.operator.dataset(sums(1), { visibility: 'PUBLIC' });
  await it.sql(`UPDATE dataset SET kind = 'PASSAGES', example_count = $2 WHERE id = $1`, [id, contents.length]);
  await it.sql('DELETE FROM example WHERE dataset_id = $1', [id]);
  await it.sql(
    `INSERT INTO example (dataset_id, position, key, content)
     SELECT $1, n - 1, n, content FROM json_array_elements($2) WITH ORDINALITY given (content, n)`,
    [id, JSON.stringify(contents)],
  );
  return id;
}

const search = (datasetId: string, more = {}) => [
  { passageSearch: { datasetId, snippets: 3, rerank: false, ...more } },
];
const observe = async ({ tool }, argument: string) => (await tool.call(argument)).observation;

async function pauseOf(work: Promise<unknown>) {
  const error = await work.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(NeedsAttention);
  expect(error.message).not.toContain(KEY);
  return error.message;
}

describe('settings', () => {
  test('hold no key', async () => {
    const { settings, secrets } = await freeze([
      { calculator: {} },
      { webSearch: { apiKey: ` ${KEY} `, snippets: 2, rerank: true } },
      { declared: { serverUrl: runner.url, apiKey: KEY } },
    ]);
    expect(secrets).toEqual({ WEB_SEARCH: KEY, DECLARED: KEY });
    expect(JSON.stringify(settings)).not.toContain(KEY);
    expect(settings.map(toolLabel)).toEqual(['calculator', 'web search (top 2, re-ranked)', 'declared tools']);
  });

  test('are checked, and a fault names its field', async () => {
    const id = await passages([{ text: 'a' }]);
    const questions = await it.operator.dataset(sums(1), { visibility: 'PUBLIC' });
    const hidden = await it.operator.dataset(sums(1));
    const faultOf = (inputs) =>
      freeze(inputs, { isOperator: false }).catch(({ code, field }) => `${code} ${field.slice(1).join('.')}`);

    expect(toolDatasetIds((await freeze(search(id))).settings)).toEqual([id]);
    expect(await faultOf([])).toBe('INVALID tools');
    expect(await faultOf([...search(id), { webSearch: { apiKey: KEY, snippets: 3 } }])).toBe('INVALID tools.1');
    expect(await faultOf(search(id, { snippets: 11 }))).toBe('INVALID tools.0.passageSearch.snippets');
    expect(await faultOf(search(questions.id))).toBe('INVALID tools.0.passageSearch.datasetId');
    expect(await faultOf(search(hidden.id))).toBe('NOT_FOUND tools.0.passageSearch.datasetId');
    expect(await faultOf([{ webSearch: { apiKey: ' ', snippets: 3 } }])).toBe('INVALID tools.0.webSearch.apiKey');
    expect(await faultOf([{ declared: { serverUrl: runner.url } }])).toBe('FORBIDDEN tools.0.declared.serverUrl');
  });

  test("reach the calculator, whose results aren't cached", async () => {
    const opened = await open([{ calculator: { significantDigits: 3 } }]);
    expect([await observe(opened, '2/3'), opened.tool.identity]).toEqual(['0.667', null]);
  });
});

describe('passage search', () => {
  const twelve = Array.from({ length: 12 }, (_, index) => ({ text: `river ${index}` }));
  const noPython = { config: { runnerUrls: [], python: '/no/python', cacheDir: '/no/cache' } };

  test('shows the best passages with their titles, on one bounded line', async () => {
    const id = await passages([
      { text: 'Boats sail on the Danube\nand elsewhere.' },
      { title: 'Danube', text: 'A river.' },
      { title: 'Alps', text: 'mountains '.repeat(1000) },
    ]);
    const opened = await open(search(id));
    expect(await observe(opened, 'Where is the Danube?')).toBe(
      '#1: Danube: A river. #2: Boats sail on the Danube and elsewhere.',
    );
    expect(await observe(opened, 'mountain')).toMatch(/^#1: Alps: .{1199}…$/);
    expect(await opened.tool.call('\0 {"volcano\\')).toEqual({ observation: 'Nothing was found. Try other words.' });
    expect(await opened.tool.call(' "" ')).toMatchObject({ isRejected: true });
  });

  test('workers that start together build one index, across segments', async () => {
    const id = await passages(Array.from({ length: 66_000 }, (_, index) => ({ text: `n${index % 65_535}` })));
    const workers = await Promise.all([open(search(id)), open(search(id))]);
    for (const worker of workers) expect(await observe(worker, 'n7 n65534')).toBe('#1: n65534 #2: n7');
    const sql =
      'SELECT start FROM passage_segment JOIN passage_index ON id = index_id WHERE dataset_id = $1 ORDER BY 1';
    expect(await it.sql(sql, [id])).toEqual([{ start: 0 }, { start: 65_536 }]);
  });

  test('a build that is halted leaves nothing behind', async () => {
    const id = await passages(twelve);
    await expect(open(search(id), { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    expect(await it.sql('SELECT FROM passage_index WHERE dataset_id = $1', [id])).toEqual([]);
  });

  test('ten candidates become five by embeddings, then three by the cross-encoder', async () => {
    const opened = await open(search(await passages(twelve), { rerank: null }));
    expect(await observe(opened, 'rivers')).toBe('#1: river 5 #2: river 6 #3: river 7');
    expect(runner.requests.slice(-2)).toMatchObject([
      {
        model: EMBEDDER,
        fingerprint,
        query: 'rivers',
        top_n: 5,
        documents: twelve.slice(0, 10).map(({ text }) => text),
      },
      { model: CROSS_ENCODER, fingerprint, top_n: 3 },
    ]);
  });

  test('its identity follows the dataset, the snippets and the re-rankers', async () => {
    const [id, other] = [await passages(twelve), await passages(twelve)];
    const identityOf = async (inputs) => (await open(inputs)).tool.identity;
    const reranked = search(id, { rerank: true });
    const seen = await Promise.all([search(id), search(other), search(id, { snippets: 2 }), reranked].map(identityOf));
    expect(await identityOf(search(id, { rerank: null }))).toBe(seen[3]);
    fingerprint = 'second';
    expect(new Set([...seen, await identityOf(reranked)]).size).toBe(5);
  });

  test('without a runner it goes on with a notice, unless re-ranking was asked for', async () => {
    const id = await passages(twelve);
    const opened = await open(search(id, { rerank: null }), noPython);
    expect(opened).toMatchObject({ pin: { rerankers: null }, notices: [{ code: 'SEARCH_NOT_RERANKED' }] });
    expect(await observe(opened, 'river')).toBe('#1: river 0 #2: river 1 #3: river 2');
    expect(await pauseOf(open(search(id, { rerank: true }), noPython))).toContain('rerank: false');
    expect((await open(search(id), noPython)).notices).toEqual([]);
  });
});

describe('web search', () => {
  async function onSerper(reply) {
    const server = await fakeEndpoint(reply);
    const inputs = [{ webSearch: { apiKey: KEY, snippets: 3, rerank: false } }];
    return { server, ...(await open(inputs, { config: { serperUrl: server.url } })) };
  }

  test('shows the answer box, the knowledge panel, then ordinary results', async () => {
    const opened = await onSerper(() => ({
      body: {
        answerBox: { title: 'Capital of Peru', answer: 'Lima' },
        knowledgeGraph: { title: 'Peru', type: 'Country', attributes: { Currency: 'Sol' } },
        organic: [{ title: 'No snippet' }, 7, { title: 'Lima', snippet: 'A city.' }, { snippet: 'One too many.' }],
      },
    }));
    expect(await observe(opened, 'peru')).toBe(
      '#1: Capital of Peru: Lima #2: Peru: Country. Currency: Sol. #3: Lima: A city.',
    );
    expect(opened.server.requests).toMatchObject([
      { path: '/v1/search', q: 'peru', num: 10, headers: { 'x-api-key': KEY } },
    ]);
  });

  test('passing failures are retried', async () => {
    const replies = [null, { status: 429, body: {} }, { body: '<html>' }, { body: { organic: [{ snippet: 'Yes.' }] } }];
    const opened = await onSerper(() => ({ body: { organic: [] } }));
    expect(await observe(opened, 'q')).toContain('Nothing was found');
    opened.server.reply = () => replies.shift();
    expect(await observe(opened, 'q')).toBe('#1: Yes.');
  });

  test.each([
    [403, `Unauthorized: ${KEY}`, 'again with a working apiKey'],
    [400, 'Not enough credits', 'credits, then resume'],
    [503, 'Down', 'Check that it is up'],
  ])('HTTP %i pauses with its remedy', async (status, message, remedy) => {
    const { tool } = await onSerper(() => ({ status, body: { message, statusCode: status } }));
    expect(await pauseOf(tool.call('q'))).toContain(remedy);
  });

  test('eight calls run at once', async () => {
    const { open: release, opened } = gate();
    const { tool, server } = await onSerper(() => opened.then(() => ({ body: { organic: [] } })));
    const calls = Promise.all(Array.from({ length: 10 }, () => tool.call('q')));
    await eventually(() => server.requests.length >= 8);
    release();
    await calls;
    expect(server.peak).toBe(8);
  });
});

describe('declared tools', () => {
  const headlines = {
    name: 'top_headlines_for_get_24h_news',
    description: 'The news.',
    parameters: [
      { name: 'From', type: 'string', description: '', required: true },
      { name: 'pageSize', type: 'number', description: '', required: false },
    ],
    api: { category: 'News, Media', toolName: '24h News', apiName: 'Top Headlines' },
  };
  const ARGUMENT = '{"From": "May", "pageSize": null}';

  async function onServer(reply, more = {}) {
    const server = await fakeEndpoint(reply);
    const inputs = [{ declared: { serverUrl: server.url, apiKey: KEY } }];
    return { server, ...(await open(inputs, { example: { tools: [headlines, headlines] }, ...more })) };
  }

  test('are called by their standard names, and their answer is cut and holds no key', async () => {
    const opened = await onServer(() => ({ body: { error: '', response: `${KEY} ${'x'.repeat(5000)}` } }));
    expect(opened.tools).toMatchObject([{ name: headlines.name, takes: 'json' }]);
    expect(await observe(opened, ARGUMENT)).toBe(`${'{"error":"","response":"[secret] '.padEnd(1023, 'x')}…`);
    expect(opened.server.requests).toMatchObject([
      {
        category: 'News_Media',
        tool_name: 'get_24h_news',
        api_name: 'top_headlines',
        tool_input: '{"is_from":"May"}',
        strip: 'truncate',
        toolbench_key: KEY,
      },
    ]);
  });

  test('a bad argument is rejected without a call', async () => {
    const { tool, server } = await onServer(() => null);
    for (const argument of ['May', '[]', 'null', '3', '', '{"pageSize": 2}', '{"From": null}']) {
      expect(await tool.call(argument)).toMatchObject({ isRejected: true });
    }
    expect(server.requests).toEqual([]);
  });

  test.each([
    ['Tool input parse error...\n', true],
    ["Function executing x error...\ntop_headlines() got an unexpected keyword argument 'y'", true],
    ['Unsubscribed error...', undefined],
    ['Message error...', undefined],
  ])('the error %j is shown, and its rejection is %s', async (error, isRejected) => {
    const body = { error, response: '' };
    const { tool } = await onServer(() => ({ body }));
    expect(await tool.call(ARGUMENT)).toEqual({ observation: JSON.stringify(body), isRejected });
  });

  test.each([
    [{ body: { error: 'Failed to generate fake response', response: '' } }, 'Check that it is up'],
    [{ body: { hello: KEY } }, 'with no result'],
    [{ status: 401, body: { detail: KEY } }, 'again with a working apiKey'],
    [{ status: 404, body: { detail: 'Not Found' } }, '/virtual'],
  ])("the server's failure %j pauses", async (reply, said) => {
    const { tool } = await onServer(() => reply);
    expect(await pauseOf(tool.call(ARGUMENT))).toContain(said);
  });

  test('a rate limit is waited out', async () => {
    const errors = ['Rate limit per minute error...', ''];
    const opened = await onServer(() => ({ body: { error: errors.shift(), response: { news: [] } } }));
    expect(await observe(opened, ARGUMENT)).toBe('{"error":"","response":{"news":[]}}');
  });

  test('the address rule holds when connecting', async () => {
    const { tool, server } = await onServer(() => null, { change: { reach: 'public' } });
    expect(await pauseOf(tool.call(ARGUMENT))).toContain('public serverUrl');
    expect(server.requests).toEqual([]);
  });

  test('an abort drops a call in flight', async () => {
    const controller = new AbortController();
    const abort = () => controller.abort(new Error('cancelled'));
    const { tool } = await onServer(() => new Promise(abort), { signal: controller.signal });
    await expect(tool.call(ARGUMENT)).rejects.toThrow('cancelled');
  });
});
