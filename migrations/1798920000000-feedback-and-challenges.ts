import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE feedback (
  team_id id NOT NULL REFERENCES team,
  evaluation_id id NOT NULL REFERENCES evaluation,
  position integer NOT NULL,
  author_key_id id NOT NULL,
  author_kind text NOT NULL,
  labels json NOT NULL,
  written_at timestamptz NOT NULL,
  PRIMARY KEY (team_id, evaluation_id, position, author_key_id, author_kind)
);

CREATE TABLE feedback_claim (
  team_id id NOT NULL REFERENCES team,
  evaluation_id id NOT NULL REFERENCES evaluation,
  position integer NOT NULL,
  key_id id NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (team_id, evaluation_id, position)
);

CREATE TABLE challenge (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  name text NOT NULL,
  visibility visibility NOT NULL,
  dataset_id id NOT NULL REFERENCES dataset,
  description text NOT NULL,
  metric text NOT NULL,
  opens_at timestamptz NOT NULL,
  closes_at timestamptz NOT NULL,
  daily_quota integer NOT NULL,
  total_quota integer NOT NULL,
  public_share double precision NOT NULL,
  public_positions integer[] NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  deleted_at timestamptz
);
CREATE UNIQUE INDEX challenge_name ON challenge (team_id, name) WHERE deleted_at IS NULL;

CREATE TABLE invitation (
  hash text PRIMARY KEY,
  challenge_id id NOT NULL REFERENCES challenge,
  team_id id REFERENCES team,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (challenge_id, team_id)
);

CREATE TABLE submission (
  id id PRIMARY KEY,
  challenge_id id NOT NULL REFERENCES challenge,
  team_id id NOT NULL REFERENCES team,
  evaluation_id id NOT NULL REFERENCES evaluation,
  name text NOT NULL,
  idempotency_key text,
  improved boolean,
  public_score double precision,
  is_best boolean NOT NULL,
  created_at timestamptz NOT NULL,
  UNIQUE (challenge_id, team_id, idempotency_key)
);
CREATE UNIQUE INDEX submission_best ON submission (challenge_id, team_id) WHERE is_best;
`;

export class FeedbackAndChallenges1798920000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE submission, invitation, challenge, feedback_claim, feedback');
  }
}
