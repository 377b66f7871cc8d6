import type { Fields, FileRecord } from '../../files/containers/record.ts';
import type { RecordFile } from '../../files/containers/registry.ts';
import { unguardCell } from '../../files/writers/formula-guard.ts';
import { sampleOf } from './sample.ts';
import type { Sample } from './shape.ts';

/**
 * The file and its sample, less the formula guards of a CSV export. Each of `exports` lists the columns that make a
 * file that export. Columns that someone added were never guarded, and stay as they are.
 */
export async function withoutGuards(
  file: RecordFile,
  exports: string[][],
): Promise<{ file: RecordFile; sample: Sample }> {
  const sample = await sampleOf(file);
  const guarded = new Set(exports.filter((names) => names.every((name) => sample.columns.includes(name))).flat());
  if (file.delimiter === undefined || guarded.size === 0) return { file, sample };

  function unguard(fields: Fields): Fields {
    const plain = { ...fields };
    for (const name of guarded) {
      const cell = fields[name];
      if (typeof cell === 'string') plain[name] = unguardCell(cell);
    }
    return plain;
  }
  async function* batches(): AsyncGenerator<FileRecord[]> {
    for await (const batch of file.batches)
      yield batch.map(({ where, fields }) => ({ where, fields: unguard(fields) }));
  }
  return {
    file: { ...file, batches: { [Symbol.asyncIterator]: batches } },
    sample: { ...sample, records: sample.records.map(unguard) },
  };
}
