import type { MigrationInterface, QueryRunner } from 'typeorm';

// A segment is a run of passages, known by the position of its first. Packed numbers gain little from compression, and
// every search would pay to undo it. `passage_bucket` has no foreign key, for the sake of bulk writes.
const SCHEMA = `
CREATE TABLE passage_index (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  dataset_id id NOT NULL,
  version integer NOT NULL,
  UNIQUE (dataset_id, version)
);

CREATE TABLE passage_segment (
  index_id integer NOT NULL REFERENCES passage_index,
  start integer NOT NULL,
  lengths bytea NOT NULL,
  PRIMARY KEY (index_id, start)
);

CREATE TABLE passage_bucket (
  index_id integer NOT NULL,
  start integer NOT NULL,
  bucket smallint NOT NULL,
  entries bytea NOT NULL,
  PRIMARY KEY (index_id, bucket, start)
);
ALTER TABLE passage_bucket ALTER entries SET STORAGE EXTERNAL;
`;

export class PassageIndex1798910000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE passage_bucket, passage_segment, passage_index');
  }
}
