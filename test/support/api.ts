import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

export const EVALUATION = `id status statusReason label progress { done total } notices { code message }
  usage { modelCalls cacheHits promptTokens } metrics { name value lower upper count }`;

const DATASET = 'id name version digest kind answerType exampleCount visibility notices { code message }';

export async function eventually<T>(check: () => T | Promise<T>, ms = 40_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Never true: ${String(check)}`);
}

export const valueOf = ({ metrics }, metric = 'ACCURACY') => metrics.find(({ name }) => name === metric)?.value;

/** The public API, as the holder of one key sees it. */
export class Api {
  constructor(
    readonly url: string,
    readonly key?: string,
  ) {}

  get headers(): Record<string, string> {
    return this.key ? { authorization: `Bearer ${this.key}` } : {};
  }

  as(key?: string) {
    return new Api(this.url, key);
  }

  async send(query: string, variables = {}) {
    const headers = { ...this.headers, 'content-type': 'application/json' };
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ query, variables }),
    });
    return { status: response.status, ...JSON.parse(await response.text()) };
  }

  /** The first root field's data. Throws on any error. */
  async get(query: string, variables = {}) {
    const { data, errors } = await this.send(query, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data[Object.keys(data)[0]];
  }

  attempt(mutation: string, input, selection = '') {
    const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
    return this.get(
      `mutation ($input: ${type}!) { ${mutation}(input: $input) { ${selection} userErrors { code field message } } }`,
      { input },
    );
  }

  async mutate(mutation: string, input, selection = '') {
    const payload = await this.attempt(mutation, input, selection);
    if (payload.userErrors.length > 0) throw new Error(JSON.stringify(payload.userErrors));
    return payload;
  }

  /** The user error that the mutation must give. */
  async refusal(mutation: string, input) {
    const { userErrors } = await this.attempt(mutation, input);
    if (userErrors.length === 0) throw new Error(`${mutation} was accepted`);
    return userErrors[0];
  }

  async upload(body: string | Uint8Array, name = 'upload.jsonl') {
    const response = await fetch(`${this.url}/files?name=${name}`, { method: 'POST', headers: this.headers, body });
    return JSON.parse(await response.text()).id;
  }

  async team(name = `team-${randomUUID()}`) {
    return this.as((await this.mutate('createTeam', { name }, 'apiKey')).apiKey);
  }

  async import(source, more = {}) {
    return (await this.mutate('importDataset', { name: randomUUID(), source, ...more }, `dataset { ${DATASET} }`))
      .dataset;
  }

  dataset(examples, more = {}) {
    return this.import({ examples }, more);
  }

  async register(source, more = {}) {
    return (await this.mutate('registerModel', { name: randomUUID(), source, ...more }, 'model { id name }')).model;
  }

  model({ url }, settings = {}, more = {}) {
    return this.register({ endpoint: { baseUrl: url, modelName: 'fake', ...settings } }, more);
  }

  async start(dataset, model, more = {}) {
    const input = { datasetId: dataset.id, modelId: model.id, ...more };
    return (await this.mutate('startEvaluation', input, `evaluation { ${EVALUATION} }`)).evaluation;
  }

  async submit(dataset, source, model?, more = {}) {
    const input = {
      datasetId: dataset.id,
      modelId: (model ?? (await this.register({ external: {} }))).id,
      source,
      ...more,
    };
    return (await this.mutate('submitPredictions', input, `evaluation { ${EVALUATION} }`)).evaluation;
  }

  async download(path: string) {
    return Buffer.from(await (await fetch(`${this.url}${path}`, { headers: this.headers })).arrayBuffer());
  }

  evaluation({ id }, selection = EVALUATION) {
    return this.get(`query ($id: ID!) { evaluation(id: $id) { ${selection} } }`, { id });
  }

  until(evaluation, isReached) {
    return eventually(async () => {
      const now = await this.evaluation(evaluation);
      return isReached(now) && now;
    });
  }

  settled(evaluation) {
    return this.until(evaluation, ({ status }) => status !== 'QUEUED' && status !== 'RUNNING');
  }

  async evaluate(dataset, model, more = {}) {
    return this.settled(await this.start(dataset, model, more));
  }

  async results(evaluation, selection = 'outcome answer') {
    return (await this.evaluation(evaluation, `results(first: 5000) { nodes { ${selection} } }`)).results.nodes;
  }

  async examples({ id }, selection = 'key question references') {
    const query = `query ($id: ID!) { node(id: $id) { ... on Dataset { examples(first: 5000) { nodes { ${selection} } } } } }`;
    return (await this.get(query, { id })).examples.nodes;
  }

  leaderboard(datasets, selection: string, more = {}) {
    return this.get(
      `query ($datasetIds: [ID!]!, $metric: MetricName! = ACCURACY, $sameExamplesAs: [ID!]) {
        leaderboard(datasetIds: $datasetIds, metric: $metric, sameExamplesAs: $sameExamplesAs) { ${selection} } }`,
      { datasetIds: datasets.map(({ id }) => id), ...more },
    );
  }

  async *subscribe(query: string, variables = {}) {
    const url = `${this.url.replace('http', 'ws')}/graphql`;
    const client = createClient({ url, webSocketImpl: WebSocket, connectionParams: this.headers, retryAttempts: 0 });
    try {
      for await (const message of client.iterate({ query, variables })) yield JSON.parse(JSON.stringify(message));
    } finally {
      await Promise.resolve(client.dispose()).catch(() => {});
    }
  }
}
