import type { EntityManager } from 'typeorm';
import { invalid } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import type { Content } from './content.ts';
import type { DatasetKind } from './dataset.ts';
import { withoutLabels } from './label-policy.ts';

// A file's ids and order can give its labels away: the first half of ProcessBench is all flawed.

/** A key that depends on nothing hidden, and that no other team can work out. */
export function opaqueKeyMaker({ sealer, caller }: TeamContext): (content: Content) => string {
  // With a letter first, so that a spreadsheet does not take it for a number.
  return (content) => `x${sealer.sign(JSON.stringify([caller.teamId, withoutLabels(content)])).slice(0, 15)}`;
}

/** Gives the stored examples their opaque keys, and puts them in the order of those. Equal ones are ordered by chance. */
export async function conceal(transaction: EntityManager, datasetId: string, kind: DatasetKind): Promise<void> {
  if (kind === 'PASSAGES') throw invalid('hideLabels', 'Passages have no labels. Leave hideLabels out.');
  await transaction.query(
    `WITH plain AS (DELETE FROM example WHERE dataset_id = $1 RETURNING *, gen_random_uuid() AS chance)
     INSERT INTO example (dataset_id, position, key, content, tag_values, source_key)
     SELECT dataset_id, row_number() OVER (ORDER BY source_key, chance) - 1,
       concat_ws('-', source_key, nullif(row_number() OVER (PARTITION BY source_key ORDER BY chance), 1)),
       content, tag_values, key
     FROM plain`,
    [datasetId],
  );
}
