import { quote } from '../../platform/errors.ts';
import { badFile, listed } from './bad-file.ts';
import type { Container, Content, RecordOptions } from './container.ts';
import { JsonCursor } from './json-cursor.ts';
import { type Fields, type FileRecord, isFields } from './record.ts';
import { opening, textOf } from './text.ts';

type Layout = (cursor: JsonCursor) => AsyncGenerator<FileRecord>;

/** A title such as `[Draft] Sums` above a table does not match. */
const START = /^(\{\s*(["'}]|\w+\s*:|$)|\[\s*([[{"\]]|[\d.]+\s*,|$))/;
const COMMENTS = /^((```|#|\/\/|\/\*).*[\r\n]\s*)+/;

/** JSON and JSON Lines, which only their layout tells apart. */
export const json: Container = {
  // JSON below a comment is still refused as JSON, which makes for the better message.
  recognises: (head) => START.test(opening(head).replace(COMMENTS, '')),

  async open(content, options) {
    const layout = await layoutOf(content, options);
    return { container: layout === sequence ? 'jsonl' : 'json', records: () => read(content, layout) };
  },
};

async function layoutOf(content: Content, options: RecordOptions): Promise<Layout> {
  if (opening(content.head).startsWith('[')) return lists;
  if (!opening(content.head).startsWith('{')) return sequence;
  const isSequence = await inspect(content, async (cursor) => {
    await cursor.peek();
    if (!(await cursor.fits())) return false;
    const first = (await cursor.value()) as Fields;
    return (await cursor.peek()) !== '' || options.isHeader(Object.keys(first));
  });
  return isSequence ? sequence : inspect(content, (cursor) => layoutOfObject(cursor, options));
}

/** Where no record is recognised, takes the likeliest layout, so that the caller can say which fields it has. */
async function layoutOfObject(cursor: JsonCursor, options: RecordOptions): Promise<Layout> {
  const listNames: string[] = [];
  let holdsOnlyObjects = true;
  let namesAnId = false;
  for await (const name of memberNames(cursor)) {
    namesAnId ||= options.textsById?.isId(name) ?? false;
    if ((await cursor.peek()) === '[') {
      holdsOnlyObjects = false;
      if (name === options.sheet) return wrapped(name, options);
      const first = await skipList(cursor, (names) => !options.sheet && options.isHeader(names));
      if (first === 'wanted') return wrapped(name, options);
      if (first === 'object') listNames.push(name);
    } else {
      const value = await cursor.value();
      if (!isFields(value)) holdsOnlyObjects = false;
      else if (!options.sheet && options.isHeader(Object.keys(value))) return byId;
    }
  }
  if (options.sheet) {
    throw badFile(`The file has no list named ${quote(options.sheet)}. Set sheet to one of: ${listed(listNames)}.`);
  }
  if (listNames[0] !== undefined) return wrapped(listNames[0], options);
  if (holdsOnlyObjects) return byId;
  return options.textsById && namesAnId ? textsById(options.textsById.field) : sequence;
}

async function* sequence(cursor: JsonCursor): AsyncGenerator<FileRecord> {
  for (let next = await cursor.peek(); next !== ''; next = await cursor.peek()) {
    if (next !== '{') throw cursor.unexpected('a record in { }');
    yield { where: `line ${cursor.line}`, fields: (await cursor.value()) as Fields };
  }
}

async function* lists(cursor: JsonCursor): AsyncGenerator<FileRecord> {
  while ((await cursor.peek()) !== '') yield* list(cursor, '');
}

function wrapped(wanted: string, options: RecordOptions): Layout {
  return async function* (cursor) {
    for await (const name of memberNames(cursor)) {
      if (name === wanted) yield* list(cursor, name);
      else if ((await cursor.peek()) !== '[') await cursor.value();
      else if ((await skipList(cursor, (names) => !options.sheet && options.isHeader(names))) === 'wanted') {
        throw badFile(
          `The lists ${quote(wanted)} and ${quote(name)} (line ${cursor.line}) both hold records. ` +
            'Set sheet to the one to read.',
        );
      }
    }
  };
}

async function* byId(cursor: JsonCursor): AsyncGenerator<FileRecord> {
  for await (const id of memberNames(cursor)) {
    if ((await cursor.peek()) !== '{') throw cursor.unexpected(`the record ${quote(id)} in { }`);
    const where = `${quote(id)} on line ${cursor.line}`;
    const fields = (await cursor.value()) as Fields;
    yield { where, fields: Object.keys(fields).some((name) => /^_?id$/i.test(name)) ? fields : { id, ...fields } };
  }
}

function textsById(field: string): Layout {
  return async function* (cursor) {
    for await (const id of memberNames(cursor))
      yield { where: `${quote(id)} on line ${cursor.line}`, fields: { id, [field]: await cursor.value() } };
  };
}

async function* list(cursor: JsonCursor, name: string): AsyncGenerator<FileRecord> {
  await cursor.expect('[');
  if (await cursor.accept(']')) return;
  let index = 0;
  do {
    if ((await cursor.peek()) !== '{') throw cursor.unexpected('a record in { }');
    yield { where: `${name}[${index++}] on line ${cursor.line}`, fields: (await cursor.value()) as Fields };
  } while (await cursor.continues(']'));
}

/** Says what the list starts with. It stops inside a wanted list and passes over any other. */
async function skipList(
  cursor: JsonCursor,
  isWanted: (names: string[]) => boolean,
): Promise<'wanted' | 'object' | 'other'> {
  await cursor.expect('[');
  if (await cursor.accept(']')) return 'other';
  const first = await cursor.value();
  if (isFields(first) && isWanted(Object.keys(first))) return 'wanted';
  while (await cursor.continues(']')) await cursor.value();
  return isFields(first) ? 'object' : 'other';
}

/** The names in the file's one object. The caller takes each one's value from the cursor. */
async function* memberNames(cursor: JsonCursor): AsyncGenerator<string> {
  await cursor.expect('{');
  let hasMore = !(await cursor.accept('}'));
  while (hasMore) {
    if ((await cursor.peek()) !== '"') throw cursor.unexpected('a name in quotes');
    const name = (await cursor.value()) as string;
    await cursor.expect(':');
    await cursor.peek();
    yield name;
    hasMore = await cursor.continues('}');
  }
  if ((await cursor.peek()) !== '') throw cursor.unexpected('the end of the file');
}

async function* read(content: Content, layout: Layout): AsyncGenerator<FileRecord> {
  const cursor = new JsonCursor(textOf(content));
  try {
    yield* layout(cursor);
  } finally {
    await cursor.close();
  }
}

async function inspect<T>(content: Content, look: (cursor: JsonCursor) => Promise<T>): Promise<T> {
  const cursor = new JsonCursor(textOf(content));
  try {
    return await look(cursor);
  } finally {
    await cursor.close();
  }
}
