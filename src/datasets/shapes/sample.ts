import type { Fields } from '../../files/containers/record.ts';
import type { RecordFile } from '../../files/containers/registry.ts';
import { RecordProblem, type Sample } from './shape.ts';

export async function sampleOf({ container, delimiter, batches }: RecordFile): Promise<Sample> {
  const records: Sample['records'] = [];
  for await (const batch of batches) {
    records.push(...batch.map(({ fields }) => fields));
    break;
  }
  return { container, delimiter, records, columns: [...new Set(records.flatMap((fields) => Object.keys(fields)))] };
}

/** What `read` makes of the sample. A faulty record is reported when its turn comes; here it only has no say. */
export function soundRecords<Read>({ records }: Sample, read: (fields: Fields) => Read): Read[] {
  return records.flatMap((fields) => {
    try {
      return [read(fields)];
    } catch (error) {
      if (error instanceof RecordProblem) return [];
      throw error;
    }
  });
}
