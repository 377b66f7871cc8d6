import { badFile } from './bad-file.ts';
import type { Container, Content, RecordOptions } from './container.ts';
import { MAX_COLUMNS, MAX_RECORD, recordTooLarge } from './limits.ts';
import type { Fields, FileRecord, Value } from './record.ts';
import { opening } from './text.ts';
import { readXml, type XmlListener } from './xml-events.ts';

/** What an element counts towards the size of its record, in characters. */
const ELEMENT_COST = 32;

interface Element {
  name: string;
  line: number;
  attributes: Record<string, string>;
  children: Element[];
  /** Its own text and that of its children, in order. */
  text: string;
  hasOwnText: boolean;
}

interface Place {
  name: string;
  depth: number;
}

/** Elements whose attributes and children are the fields, as in ASDiv. */
export const xml: Container = {
  recognises: (head) => /^<[?!\p{L}_]/u.test(opening(head)),

  async open(content, options) {
    const place = await recordPlace(content, options);
    return {
      container: 'xml',
      async *records() {
        for await (const records of readXml<FileRecord>(content, (emit) => recordListener(place, options, emit)))
          yield* records;
      },
    };
  },
};

/** The first element that the caller recognises, or else the first with several fields. */
async function recordPlace(content: Content, options: RecordOptions): Promise<Place> {
  const open: Set<string>[] = [];
  let fallback: Place | undefined;
  const listen = (emit: (place: Place) => void): XmlListener => ({
    open(name, attributes) {
      const siblings = open.at(-1);
      if (siblings && siblings.size < MAX_COLUMNS) siblings.add(name);
      open.push(new Set(Object.keys(attributes)));
    },
    close(name) {
      const names = [...(open.pop() ?? [])];
      const place = { name, depth: open.length };
      if (names.length > 1) fallback ??= place;
      if (options.isHeader(names)) emit(place);
    },
  });
  for await (const [place] of readXml(content, listen)) if (place) return place;
  if (fallback) return fallback;
  throw badFile('No element of the XML file holds fields. Give each record an element, with a child for each field.');
}

function recordListener(place: Place, options: RecordOptions, emit: (record: FileRecord) => void): XmlListener {
  const open: Element[] = [];
  let depth = 0;
  let size = 0;
  const grow = (characters: number): void => {
    size += characters;
    if (size > MAX_RECORD) throw recordTooLarge(`line ${open[0]?.line}`);
  };
  return {
    open(name, attributes, line) {
      // Records may also stand higher up than the first one, outside its group.
      if (depth++ < place.depth && name !== place.name && open.length === 0) return;
      const element: Element = { name, line, attributes, children: [], text: '', hasOwnText: false };
      open.at(-1)?.children.push(element);
      open.push(element);
      grow(ELEMENT_COST + Object.values(attributes).join('').length);
    },
    text(text) {
      const element = open.at(-1);
      if (!element) return;
      for (const holder of open) holder.text += text;
      element.hasOwnText ||= text.trim() !== '';
      grow(text.length);
    },
    close() {
      depth--;
      const element = open.pop();
      if (!element || open.length > 0) return;
      size = 0;
      emitRecords(element);
    },
  };

  function emitRecords(element: Element): void {
    const fields = fieldsOf(element);
    if (element.name === place.name || options.isHeader(Object.keys(fields)))
      emit({ where: `line ${element.line}`, fields });
    else element.children.forEach(emitRecords);
  }
}

/** Children of one name make a list. */
function fieldsOf({ attributes, children }: Element): Fields {
  const values = new Map<string, Value[]>(Object.entries(attributes).map(([name, value]) => [name, [value]]));
  for (const child of children) {
    if (!values.has(child.name)) values.set(child.name, []);
    values.get(child.name)?.push(valueOf(child));
  }
  return Object.fromEntries([...values].map(([name, list]) => [name, list.length === 1 ? (list[0] ?? null) : list]));
}

function valueOf(element: Element): Value {
  const { name, children, hasOwnText, text } = element;
  if (children.length === 0 || hasOwnText) return text;
  const isList =
    (children.length > 1 || name === `${children[0]?.name}s`) &&
    children.every((child) => child.name === children[0]?.name);
  return isList ? children.map(valueOf) : fieldsOf(element);
}
