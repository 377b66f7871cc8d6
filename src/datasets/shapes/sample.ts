import type { RecordFile } from '../../files/containers/registry.ts';
import type { Sample } from './shape.ts';

export async function sampleOf({ container, delimiter, batches }: RecordFile): Promise<Sample> {
  const records: Sample['records'] = [];
  for await (const batch of batches) {
    records.push(...batch.map(({ fields }) => fields));
    break;
  }
  return { container, delimiter, records, columns: [...new Set(records.flatMap((fields) => Object.keys(fields)))] };
}
