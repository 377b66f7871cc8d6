import { SaxesParser } from 'saxes';
import { badFile } from './bad-file.ts';
import type { Content } from './container.ts';
import { MAX_NESTING, MAX_RECORD, nestedTooDeeply, recordTooLarge } from './limits.ts';
import { textOf } from './text.ts';

/** Element names come without their namespace prefix. */
export interface XmlListener {
  open?(name: string, attributes: Record<string, string>, line: number): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** Streams what a listener emits. The parser fetches nothing and expands no entity that a document declares. */
export async function* readXml<T>(
  content: Pick<Content, 'stream'>,
  listen: (emit: (item: T) => void) => XmlListener,
): AsyncGenerator<T[]> {
  const items: T[] = [];
  const listener = listen((item) => items.push(item));
  const parser = new SaxesParser();
  let depth = 0;
  let sinceTag = 0;
  let tagLine = 1;
  parser.on('opentag', ({ name, attributes }) => {
    sinceTag = 0;
    tagLine = parser.line;
    if (++depth > MAX_NESTING) throw nestedTooDeeply(`line ${tagLine}`);
    listener.open?.(localName(name), attributes, tagLine);
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    listener.close?.(localName(name));
  });
  parser.on('text', (text) => listener.text?.(text));
  parser.on('cdata', (text) => listener.text?.(text));
  parser.on('error', ({ message }) => {
    const after = parser.line > tagLine ? `, after the tag on line ${tagLine}` : '';
    throw badFile(
      `The XML is broken on line ${parser.line}${after}: ${message.replace(/^\d+:\d+: |\.$/g, '').slice(0, 200)}. ` +
        'Close every tag, and write & as &amp; and < as &lt;.',
    );
  });
  for await (const text of textOf(content)) {
    sinceTag += text.length;
    parser.write(text);
    if (sinceTag > MAX_RECORD) throw recordTooLarge(`line ${tagLine}`);
    yield items.splice(0);
  }
  parser.close();
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
