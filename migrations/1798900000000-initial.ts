import type { MigrationInterface, QueryRunner } from 'typeorm';

// Text that users or models wrote is kept as `json`, which holds any string; `jsonb` and `text` refuse a NUL.
// `example` and `result` have no foreign keys: checking one for each row slows bulk writes, and no parent is ever removed.
const SCHEMA = `
CREATE DOMAIN id AS text COLLATE "C";
CREATE DOMAIN visibility AS text CHECK (VALUE IN ('PRIVATE', 'PUBLIC'));

CREATE TABLE worker (
  id text PRIMARY KEY,
  seen_at timestamptz NOT NULL
);

CREATE TABLE team (
  id id PRIMARY KEY,
  name text NOT NULL,
  is_operator boolean NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX team_name ON team (lower(name));
CREATE UNIQUE INDEX team_one_operator ON team (is_operator) WHERE is_operator;

CREATE TABLE api_key (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  name text NOT NULL,
  hash text NOT NULL UNIQUE,
  revoked_at timestamptz,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE file (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  name text NOT NULL,
  size bigint NOT NULL,
  digest text,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (team_id, digest)
);

CREATE TABLE file_chunk (
  file_id id NOT NULL REFERENCES file ON DELETE CASCADE,
  position integer NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (file_id, position)
);
ALTER TABLE file_chunk ALTER bytes SET STORAGE EXTERNAL;

CREATE TABLE dataset (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  name text NOT NULL,
  version integer NOT NULL,
  visibility visibility NOT NULL,
  digest text NOT NULL,
  kind text NOT NULL,
  answer_type text,
  has_tools boolean NOT NULL DEFAULT false,
  hides_labels boolean NOT NULL DEFAULT false,
  statistics json,
  origin json,
  tag_counts json NOT NULL DEFAULT '[]',
  example_count integer NOT NULL,
  notices json NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  deleted_at timestamptz
);
CREATE UNIQUE INDEX dataset_name ON dataset (team_id, name, version) WHERE deleted_at IS NULL;

CREATE TABLE example (
  dataset_id id NOT NULL,
  position integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  content json NOT NULL,
  tag_values jsonb,
  source_key text,
  PRIMARY KEY (dataset_id, position)
);

CREATE TABLE model (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  name text NOT NULL,
  visibility visibility NOT NULL,
  source jsonb NOT NULL,
  sealed_secret bytea,
  revision integer NOT NULL,
  max_concurrency integer NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  deleted_at timestamptz
);
CREATE UNIQUE INDEX model_name ON model (team_id, name) WHERE deleted_at IS NULL;

CREATE TABLE evaluation (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  dataset_id id NOT NULL REFERENCES dataset,
  model_id id NOT NULL REFERENCES model,
  settings json,
  settings_digest text NOT NULL,
  prompt json,
  seed integer NOT NULL,
  selection_digest text NOT NULL,
  pin json,
  sampling json,
  scorer_version integer NOT NULL,
  status text NOT NULL,
  reason text,
  resumptions integer NOT NULL DEFAULT 0,
  total integer NOT NULL,
  done integer NOT NULL DEFAULT 0 CHECK (done <= total),
  model_calls integer NOT NULL DEFAULT 0,
  cache_hits integer NOT NULL DEFAULT 0,
  prompt_tokens bigint DEFAULT 0,
  completion_tokens bigint DEFAULT 0,
  metrics json NOT NULL DEFAULT '[]',
  outcomes json NOT NULL DEFAULT '[]',
  tallies json NOT NULL DEFAULT '{}',
  sealed_secrets bytea,
  follow_up json,
  notices json NOT NULL DEFAULT '[]',
  idempotency_key text,
  input_digest text,
  created_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz,
  UNIQUE (team_id, idempotency_key)
);
CREATE INDEX evaluation_dataset ON evaluation (dataset_id, id);
CREATE INDEX evaluation_model ON evaluation (model_id, id);

CREATE TABLE evaluation_chunk (
  evaluation_id id NOT NULL REFERENCES evaluation,
  number integer NOT NULL,
  positions integer[] NOT NULL,
  lane integer,
  passes integer NOT NULL DEFAULT 0,
  PRIMARY KEY (evaluation_id, number)
);

CREATE TABLE evaluation_vector (
  evaluation_id id NOT NULL REFERENCES evaluation,
  metric text NOT NULL,
  format smallint NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (evaluation_id, metric)
);

CREATE TABLE result (
  evaluation_id id NOT NULL,
  position integer NOT NULL,
  outcome text NOT NULL,
  answer text,
  observations json NOT NULL,
  tallies json,
  episode json NOT NULL,
  generations uuid[] NOT NULL,
  PRIMARY KEY (evaluation_id, position)
);

CREATE TABLE rescoring (
  id id PRIMARY KEY,
  evaluation_id id NOT NULL REFERENCES evaluation,
  from_version integer NOT NULL,
  to_version integer NOT NULL,
  previous_metrics json NOT NULL,
  changed_count integer NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX rescoring_evaluation ON rescoring (evaluation_id);

CREATE TABLE result_change (
  rescoring_id id NOT NULL,
  position integer NOT NULL,
  evaluation_id id NOT NULL,
  previous_outcome text NOT NULL,
  previous_answer text,
  previous_observations json NOT NULL,
  PRIMARY KEY (rescoring_id, position)
);

CREATE TABLE collection (
  id id PRIMARY KEY,
  team_id id NOT NULL REFERENCES team,
  name text NOT NULL,
  evaluation_ids text[] NOT NULL,
  dataset_id id REFERENCES dataset,
  failure text,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE generation (
  digest uuid PRIMARY KEY,
  team_id id NOT NULL,
  model_id id,
  identity text NOT NULL,
  parameters json NOT NULL,
  reply json NOT NULL,
  prompt_tokens integer,
  completion_tokens integer,
  created_at timestamptz NOT NULL DEFAULT now()
);
`;

export class Initial1798900000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE generation, collection, result_change, rescoring, result, evaluation_vector, evaluation_chunk, evaluation, model, example, dataset,
        file_chunk, file, api_key, team, worker;
      DROP DOMAIN visibility, id`);
  }
}
