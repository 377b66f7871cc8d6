import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { eventually } from '../support/api.ts';
import { indexOf, labelledSums } from '../support/attempts.ts';
import { fakeEndpoint, gate, termOf } from '../support/fake-server.ts';
import { useService } from '../support/service.ts';

const it = useService();
const isFlawed = (index) => index < 100;
const SUBMISSION = 'id status improved publicScore';

async function host(terms = {}) {
  const team = await it.operator.team();
  const dataset = await team.import(
    { fileId: await team.upload(JSON.stringify(labelledSums(200, isFlawed))) },
    { hideLabels: true },
  );
  const input = { name: 'sums', datasetId: dataset.id, closesAt: '2999-01-01T00:00:00Z', ...terms };
  const { id } = (await team.mutate('createChallenge', input, 'challenge { id }')).challenge;
  const view = (api, selection) => api.get(`{ node(id: "${id}") { ... on Challenge { ${selection} } } }`);

  async function join(member?) {
    const [invitationCode] = (await team.mutate('createInvitations', { challengeId: id }, 'codes')).codes;
    const teamName = member ? null : `guest-${invitationCode.slice(-8)}`;
    const { apiKey } = await (member ?? team.as()).mutate('joinChallenge', { invitationCode, teamName }, 'apiKey');
    const api = member ?? team.as(apiKey);
    const rows = String(await api.download((await view(api, 'dataset { exportPath }')).dataset.exportPath))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    /** Right on all but the first `wrong` of each class. */
    const predictions = (wrong) => ({
      source: {
        predictions: rows.map(({ key, question }) => ({
          exampleKey: key,
          verdict: { hasError: isFlawed(indexOf(question)) !== indexOf(question) % 100 < wrong },
        })),
      },
    });
    const attempt = (entry, more = {}) =>
      api.attempt(
        'submitToChallenge',
        { challengeId: id, name: 'try', entry, ...more },
        `submission { ${SUBMISSION} }`,
      );
    return {
      api,
      rows,
      invitationCode,
      predictions,
      attempt,
      submit: async (wrong) => (await attempt({ predictions: predictions(wrong) })).submission,
    };
  }
  return { team, id, view, join };
}

test('an outside team joins, downloads, checks, submits and climbs, and the private part ranks at the close', async () => {
  const { team, id, view, join } = await host();
  const [guest, rival] = [await join(), await join()];
  const check = (predictions) =>
    guest.api.get(
      'query ($input: CheckSubmissionInput!) { checkSubmission(input: $input) { notices { code } userErrors { code } } }',
      { input: { challengeId: id, predictions } },
    );

  expect(guest.rows.slice(0, 100).filter(({ question }) => isFlawed(indexOf(question))).length).toBeLessThan(75);
  expect(JSON.stringify(guest.rows)).not.toMatch(/row-|hasError|weak/);
  expect(await check({ source: { predictions: guest.predictions(0).source.predictions.slice(1) } })).toEqual({
    notices: [{ code: 'MISSING_PREDICTIONS' }],
    userErrors: [],
  });
  expect((await check({ source: { predictions: [{ exampleKey: 'row-0', output: 'Fine.' }] } })).userErrors).toEqual([
    { code: 'UNKNOWN_KEYS' },
  ]);

  const [first, worse, better] = [await guest.submit(40), await guest.submit(50), await guest.submit(0)];
  await rival.submit(50);
  expect([first.improved, worse.improved, worse.publicScore, better.improved, better.publicScore]).toEqual([
    true,
    false,
    first.publicScore,
    true,
    1,
  ]);
  expect(
    await view(
      guest.api,
      'leaderboard { rank } finalLeaderboard { rank } quota { leftToday leftInAll } submissions { nodes { id } }',
    ),
  ).toEqual({
    leaderboard: [{ rank: 1 }, { rank: 2 }],
    finalLeaderboard: null,
    quota: { leftToday: 2, leftInAll: 97 },
    submissions: { nodes: [better, worse, first].map((submission) => ({ id: submission.id })) },
  });

  await team.mutate('updateChallenge', { id, closesAt: new Date().toISOString() });
  expect((await view(team.as(), 'finalLeaderboard { score worstRank }')).finalLeaderboard).toEqual([
    { score: 1, worstRank: 1 },
    { score: expect.closeTo(0.5, 0), worstRank: 2 },
  ]);
  expect((await guest.attempt({ predictions: guest.predictions(0) })).userErrors[0].code).toBe('NOT_OPEN');
  expect((await team.refusal('updateChallenge', { id, closesAt: '2999-01-01T00:00:00Z' })).message).toContain(
    'cannot change',
  );
  expect(
    (await team.as().refusal('joinChallenge', { invitationCode: guest.invitationCode, teamName: 'again' })).message,
  ).toContain('has been used');
});

test('parallel submissions cannot pass the quota, and refusals and repeats cost none', async () => {
  const { join, id } = await host({ dailyQuota: 3, totalQuota: 4 });
  const { attempt, predictions } = await join();
  const entry = { predictions: predictions(10) };
  await attempt({ predictions: { source: { predictions: [] } } });
  const repeats = await Promise.all([1, 2].map(() => attempt(entry, { idempotencyKey: 'once' })));
  const accepted = async () =>
    (await Promise.all(Array.from({ length: 8 }, () => attempt(entry)))).filter(({ submission }) => submission).length;

  expect(repeats[0]).toEqual(repeats[1]);
  expect(await accepted()).toBe(2);
  await it.sql(`UPDATE submission SET created_at = created_at - interval '1 day'`);
  expect(await accepted()).toBe(1);
  expect((await it.operator.refusal('submitToChallenge', { challengeId: id, name: 'x', entry })).code).toBe(
    'FORBIDDEN',
  );
});

test('a registered model is run, can pause and resume, and gives its quota back for good when cancelled', async () => {
  const { join, view } = await host({ metric: 'FIRST_WRONG_STEP_F1', dailyQuota: 2 });
  // Only the operator's team may call a loopback endpoint.
  const { api, attempt, predictions } = await join(it.operator);
  const endpoint = await fakeEndpoint(() => ({ status: 401, body: {} }));
  const run = { modelId: (await api.model(endpoint)).id };
  const until = ({ id }, status) =>
    eventually(async () =>
      [await api.get(`{ node(id: "${id}") { ... on Submission { ${SUBMISSION} } } }`)].find(
        (now) => now.status === status,
      ),
    );
  expect((await attempt({ predictions: predictions(0) })).userErrors[0].message).toContain('firstWrongStep');
  const [kept, dropped] = [
    await until((await attempt({ run })).submission, 'PAUSED'),
    await until((await attempt({ run })).submission, 'PAUSED'),
  ];

  await api.mutate('cancelSubmission', { id: dropped.id });
  endpoint.reply = (request) =>
    isFlawed(termOf(request)) ? 'First wrong step: 2\nVerdict: incorrect' : 'Verdict: correct';
  await api.mutate('resumeSubmission', { id: kept.id });
  expect(await until(kept, 'SUCCEEDED')).toMatchObject({ improved: true, publicScore: 1 });
  expect((await api.refusal('resumeSubmission', { id: dropped.id })).code).toBe('WRONG_STATUS');
  expect((await view(api, 'quota { leftToday }')).quota.leftToday).toBe(1);
});

test("the manual's steps for an outside team work as written", async () => {
  const { team, id: challengeId } = await host();
  const [join, check, submit, rank] = [
    ...readFileSync('docs/challenges.md', 'utf8').matchAll(/```graphql\n([^]*?)```/g),
  ].map((match) => match[1]);
  const [code] = (await team.mutate('createInvitations', { challengeId }, 'codes')).codes;
  const { apiKey, challenge } = await team.as().get(join, { code, team: 'readers' });
  const api = team.as(apiKey);
  const rows = String(await api.download(challenge.dataset.exportPath))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const fileId = await api.upload(
    rows
      .map(({ key }) => JSON.stringify({ key, has_error: true, first_wrong_step: 2, error_probability: 0.9 }))
      .join('\n'),
  );

  expect(await api.get(check, { challengeId, fileId })).toEqual({ notices: [], userErrors: [] });
  expect((await api.get(submit, { challengeId, fileId })).submission.publicScore).toBe(0.5);
  expect((await api.get(rank, { challengeId })).leaderboard).toEqual([
    { rank: 1, team: { name: 'readers' }, name: 'first try', score: 0.5 },
  ]);
});

test('a model that finishes after the close does not count', async () => {
  const { team, id, join, view } = await host();
  const { api, attempt } = await join(it.operator);
  const { open, opened } = gate();
  const { submission } = await attempt({
    run: { modelId: (await api.model(await fakeEndpoint(() => opened.then(() => 'Verdict: correct')))).id },
  });
  await team.mutate('updateChallenge', { id, closesAt: '2000-01-01T00:00:00Z' });
  open();
  await eventually(
    async () => (await view(api, 'submissions { nodes { status } }')).submissions.nodes[0].status === 'SUCCEEDED',
  );
  expect(await view(api, 'finalLeaderboard { rank } submissions { nodes { id improved } }')).toEqual({
    finalLeaderboard: [],
    submissions: { nodes: [{ id: submission.id, improved: false }] },
  });
});

test('copies and later versions of a hidden dataset stay hidden, and it has one challenge at a time', async () => {
  const { team, view } = await host();
  const { id, name } = (await view(team, 'dataset { id name }')).dataset;
  const fileId = await team.upload(JSON.stringify(labelledSums(9, isFlawed)));
  const copies = [
    await team.import({ derived: { datasetIds: [id] } }, { visibility: 'PUBLIC' }),
    await team.import({ fileId }, { name, visibility: 'PUBLIC' }),
  ];

  for (const copy of copies)
    expect((await team.as().examples(copy, 'attempt { hasError }'))[0].attempt.hasError).toBeNull();
  expect(
    (await team.refusal('createChallenge', { name: 'second', datasetId: id, closesAt: '2999-01-01T00:00:00Z' }))
      .message,
  ).toContain('uses this dataset');
});
