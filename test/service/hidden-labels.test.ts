import { expect, test } from '@jest/globals';
import { getNamedType, type GraphQLField, isInterfaceType, isLeafType, isRequiredArgument } from 'graphql';
import { schema } from '../../src/app.ts';
import { hashKey } from '../../src/teams/api-key.ts';
import { Api, eventually } from '../support/api.ts';
import { labelledSums } from '../support/attempts.ts';
import { fakeEndpoint, sums } from '../support/fake-server.ts';
import { ADMIN_KEY, newDatabase, start } from '../support/service.ts';

// An outsider takes every road in two worlds that differ only in hidden labels, and must see the same in both.

/** What the Ladder releases. */
const RELEASED = new Set(['Submission.publicScore', 'Standing.score']);
const FIELD_ARGUMENTS = { metric: 'ACCURACY', tag: '"generator"' };

/** Every field below the type, down to where a type would repeat. */
function selectionOf(type, path: string[] = []): string {
  if (isInterfaceType(type))
    return schema
      .getPossibleTypes(type)
      .map((each) => `... on ${each.name} { ${selectionOf(each, path)} }`)
      .join(' ');
  const fields = Object.values<GraphQLField<unknown, unknown>>(type.getFields()).flatMap(
    ({ name, type: returned, args }) => {
      const inner = getNamedType(returned);
      if (RELEASED.has(`${type.name}.${name}`) || (path.includes(inner.name) && !isLeafType(inner))) return [];
      const given = args.flatMap((argument) =>
        argument.name === 'first'
          ? 'first: 8'
          : isRequiredArgument(argument)
            ? `${argument.name}: ${FIELD_ARGUMENTS[argument.name]}`
            : [],
      );
      const call = `${type.name}_${name}: ${name}${given.length > 0 ? `(${given.join()})` : ''}`;
      return isLeafType(inner) ? call : `${call} { ${selectionOf(inner, [...path, type.name])} }`;
    },
  );
  return fields.join(' ');
}

const FILES = {
  ATTEMPTS: (world) => labelledSums(40, (index) => (world ? index % 2 === 0 : index < 25)),
  QUESTIONS: (world) =>
    sums(40).map(({ question }, index) => ({
      id: `${world}-${index}`,
      question,
      answer: `${world + index}`,
      solution: `So ${world}.`,
      generator: 'x',
      type: `t${world}`,
    })),
};

async function outsidersView(kind: string, world: number, hideLabels = true) {
  const service = await start({ DATABASE_URL: await newDatabase() });
  const sql = (text, parameters) => service.platform.database.query(text, parameters);
  await sql(
    `WITH host AS (INSERT INTO team VALUES ($1::text, 'host', false)) INSERT INTO api_key (id, team_id, name, hash) VALUES ('k', $1::text, 'k', $2)`,
    [`team_${'0'.repeat(26)}`, hashKey('host')],
  );
  // The participant is the operator, who has the most rights and may call a loopback endpoint.
  const [host, guest] = [new Api(service.url, 'host'), new Api(service.url, ADMIN_KEY)];
  const rows = FILES[kind](world);
  const fileId = await host.upload(JSON.stringify(world ? rows.toReversed() : rows));
  const dataset = await host.import({ fileId }, { name: 'hidden', hideLabels: true });
  const closesAt = '2999-01-01T00:00:00Z';
  const challengeId = (
    await host.mutate('createChallenge', { name: 'c', datasetId: dataset.id, closesAt }, 'challenge { id }')
  ).challenge.id;
  if (!hideLabels) await sql('UPDATE dataset SET hides_labels = false', []);

  const [example] = await host.examples(dataset, 'id key');
  const source = { predictions: [{ exampleKey: example.key, output: 'Verdict: incorrect. The answer is 1.' }] };
  const hostsModel = await host.register({ external: {} }, { name: 'public', visibility: 'PUBLIC' });
  const hosts = await host.submit(dataset, source, hostsModel);
  const [result] = await host.results(hosts, 'id');
  const endpoint = await fakeEndpoint(() => 'Verdict: incorrect. The answer is 1.');
  const modelId = (await guest.model(endpoint, {}, { name: 'mine', visibility: 'PUBLIC' })).id;
  const own = await guest.dataset(sums(2), { name: 'own' });
  const [invitationCode] = (await host.mutate('createInvitations', { challengeId }, 'codes')).codes;
  await guest.mutate('joinChallenge', { invitationCode });
  const submissionId = (
    await guest.mutate(
      'submitToChallenge',
      { challengeId, name: 's', entry: { run: { modelId } } },
      'submission { id }',
    )
  ).submission.id;
  const [{ id: wrapped }] = await eventually(async () =>
    [await sql('SELECT evaluation_id AS id FROM submission WHERE improved', [])].find(({ length }) => length),
  );

  const [datasetId, datasetIds] = [dataset.id, [dataset.id]];
  const evaluations = [hosts.id, wrapped];
  const byId = evaluations.map((id) => ({ id }));
  const inputs = (...all) => all.map((input) => ({ input }));
  const derived = (more) => ({ derived: { datasetIds, ...more } });
  const trajectories = {
    source: { fileId: await guest.upload(JSON.stringify({ id: example.key, info: {}, conversations: [] })) },
    questionsDatasetId: datasetId,
  };
  const readings = [
    { source: derived({}) },
    { source: derived({ tags: [{ name: 'type', value: 't0' }] }) },
    { source: { derived: { datasetIds: [own.id], excludeDatasetIds: datasetIds } } },
    trajectories,
  ];
  const boards = ['ACCURACY', 'JUDGMENT_ACCURACY'].flatMap((metric) =>
    [{}, { tag: { name: 'type', value: 't0' } }, { sameExamplesAs: [wrapped] }].map((more) => ({
      datasetIds,
      metric,
      ...more,
    })),
  );
  /** Null for a field that takes nothing to do with a dataset or its scores. */
  const roads = {
    node: [
      datasetId,
      example.id,
      result.id,
      result.id.replace(hosts.id, wrapped),
      hostsModel.id,
      challengeId,
      submissionId,
      ...evaluations,
    ].map((id) => ({ id })),
    dataset: [{ name: 'host/hidden' }],
    model: [{ name: 'host/public' }],
    challenge: [{ name: 'host/c' }],
    ...Object.fromEntries(
      [
        'datasets',
        'models',
        'evaluations',
        'leaderboards',
        'challenges',
        'collections',
        'teams',
        'viewer',
        'apiKeys',
      ].map((name) => [name, [{}]]),
    ),
    evaluation: byId,
    collection: byId,
    leaderboard: boards,
    comparison: ['ACCURACY', 'JUDGMENT_ACCURACY'].map((metric) => ({
      baselineId: hosts.id,
      candidateId: wrapped,
      metric,
    })),
    previewDataset: inputs(...readings),
    checkSubmission: inputs({ challengeId, predictions: { source } }),
    evaluationUpdated: byId,
    leaderboardUpdated: boards.slice(0, 2),
    challengeUpdated: [{ id: challengeId }],
    importDataset: inputs(...readings.map((reading) => ({ name: 'copy', ...reading })), {
      name: 'copy',
      source: { fileId },
    }),
    startEvaluation: inputs(
      { datasetId, modelId, limit: 1 },
      { datasetId: own.id, modelId, strategy: { direct: { shots: 1, shotsDatasetId: datasetId } } },
      { datasetId: own.id, modelId, strategy: { react: { tools: [{ passageSearch: { datasetId } }] } } },
    ),
    startCollection: inputs({ name: 'copy', datasetId, modelId }),
    submitPredictions: inputs({ datasetId, modelId, source }),
    collectAttempts: inputs(...evaluations.map((id) => ({ name: 'copy', evaluationIds: [id] }))),
    claimResult: inputs(...evaluations.map((evaluationId) => ({ evaluationId }))),
    giveFeedback: inputs({ resultId: result.id, authorKind: 'MODEL', errors: [] }),
    ...Object.fromEntries(
      ['cancelEvaluation', 'resumeEvaluation', 'rescoreEvaluation'].map((name) => [name, inputs(...byId)]),
    ),
    rescoreLeaderboard: inputs({ datasetIds }),
    createChallenge: inputs({ name: 'mine', datasetId, closesAt }),
    updateChallenge: inputs({ id: challengeId, closesAt: '2000-01-01T00:00:00Z' }),
    createInvitations: inputs({ challengeId }),
    cancelSubmission: inputs({ id: submissionId }),
    resumeSubmission: inputs({ id: submissionId }),
    updateDataset: inputs({ id: datasetId }),
    deleteDataset: inputs({ id: datasetId }),
    // The same predictions again, which cannot improve.
    submitToChallenge: inputs({
      challengeId,
      name: 'again',
      entry: {
        predictions: {
          source: {
            predictions: (await guest.examples(dataset)).map(({ key }) => ({
              exampleKey: key,
              output: 'Verdict: incorrect. The answer is 1.',
            })),
          },
        },
      },
    }),
    ...Object.fromEntries(
      [
        'catalog',
        'metricDefinitions',
        'createTeam',
        'createApiKey',
        'revokeApiKey',
        'joinChallenge',
        'registerModel',
        'updateModel',
        'deleteModel',
      ].map((name) => [name, null]),
    ),
  };

  const seen: Record<string, unknown> = {
    prompts: endpoint.requests.map(({ messages }) => JSON.stringify(messages)).toSorted(),
  };
  const operations = {
    query: schema.getQueryType()!,
    subscription: schema.getSubscriptionType()!,
    mutation: schema.getMutationType()!,
  };
  try {
    for (const [operation, root] of Object.entries(operations)) {
      for (const { name, type, args } of Object.values(root.getFields())) {
        if (roads[name] === undefined) throw new Error(`Give ${name} a road in this test`);
        for (const [index, variables] of (roads[name] ?? []).entries()) {
          const used = args.filter((argument) => argument.name in variables);
          const declared =
            used.length > 0 ? `(${used.map((argument) => `$${argument.name}: ${String(argument.type)}`).join()})` : '';
          const given = [
            ...used.map((argument) => `${argument.name}: $${argument.name}`),
            ...(args.some((argument) => argument.name === 'first') ? ['first: 8'] : []),
          ];
          const document = `${operation} ${declared} { ${name}${given.length > 0 ? `(${given.join()})` : ''} { ${selectionOf(getNamedType(type))} } }`;
          const events = operation === 'subscription' ? guest.subscribe(document, variables) : null;
          seen[`${name} ${index}`] = events ? (await events.next()).value : await guest.send(document, variables);
          await events?.return(undefined);
          if (operation === 'query')
            seen[`${name} ${index} without a key`] = await guest.as().send(document, variables);
        }
      }
    }
    for (const path of [`/datasets/${datasetId}`, ...evaluations.map((id) => `/evaluations/${id}`)]) {
      for (const format of ['jsonl', 'csv', 'chat'])
        seen[`${path} ${format}`] = String(await guest.download(`${path}/export?format=${format}`));
    }
    await host.mutate('updateChallenge', { id: challengeId, closesAt: '2000-01-01T00:00:00Z' });
    seen.closed = await guest.get(`{ challenge(name: "host/c") { ${selectionOf(schema.getType('Challenge'))} } }`);
  } finally {
    await service.stop();
  }
  const json = JSON.stringify(seen, (name, value) => (name === 'PageInfo_endCursor' && value ? atob(value) : value));
  return JSON.parse(json.replace(/_[0-9a-z]{26}|\d{4}-\d\d-\d\dT[\d:.]+Z|127\.0\.0\.1:\d+/g, ''));
}

test.each(['ATTEMPTS', 'QUESTIONS'])('no label of hidden %s reaches another team', async (kind) => {
  const [one, other] = [await outsidersView(kind, 0), await outsidersView(kind, 1)];
  expect(one).toEqual(other);
  expect(JSON.stringify(one)).not.toMatch(
    /GRAPHQL_(VALIDATION|PARSE)_FAILED|QUERY_TOO_COSTLY|BAD_USER_INPUT|INTERNAL_SERVER_ERROR/,
  );
  expect(one.closed.Challenge_finalLeaderboard).toHaveLength(1);
  expect(JSON.stringify(one['dataset 0'])).toContain('What is');
});

test('the walk does see labels that are not hidden', async () => {
  const [one, other] = [await outsidersView('ATTEMPTS', 0, false), await outsidersView('ATTEMPTS', 1, false)];
  for (const road of ['dataset 0', 'evaluation 0', 'leaderboard 3', 'importDataset 0'])
    expect(one[road]).not.toEqual(other[road]);
});
