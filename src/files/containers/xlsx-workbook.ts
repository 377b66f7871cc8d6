import { posix } from 'node:path';
import { badFile } from './bad-file.ts';
import type { Content, Seekable } from './container.ts';
import { MAX_IN_MEMORY, MIB } from './limits.ts';
import { TextRuns } from './xlsx-text.ts';
import { readXml, type XmlListener } from './xml-events.ts';
import { type ZipPart, zipParts } from './zip.ts';

const MAX_SETTINGS = 32 * MIB;

/** The built-in number formats that change what a number means, in the notation of custom ones. */
const BUILT_IN_FORMATS: [first: number, last: number, code: string][] = [
  [9, 10, '0%'],
  [14, 22, 'd'],
  [27, 36, 'd'],
  [45, 47, 'h'],
  [50, 58, 'd'],
];

export interface Sheet {
  name: string;
  isHidden: boolean;
  content: Pick<Content, 'stream'>;
}

export interface Workbook {
  sheets: Sheet[];
  /** The texts that cells share, by index. */
  texts: string[];
  /** The number format of each cell style, without its literal text. */
  formats: string[];
}

interface Tag {
  parent: string;
  name: string;
  attributes: Record<string, string>;
}

export async function openWorkbook(file: Seekable): Promise<Workbook> {
  const parts = await zipParts(file);
  const workbook = parts.get('xl/workbook.xml');
  if (!workbook) throw badFile('The file is a zip archive but no xlsx workbook. Unpack it, or save it as xlsx or CSV.');
  const links = (await tagsOf(parts.get('xl/_rels/workbook.xml.rels'))).map((tag) => tag.attributes);
  const linked = (test: (link: Tag['attributes']) => boolean | undefined): ZipPart | undefined =>
    parts.get(
      posix
        .resolve('/xl', links.find(test)?.Target ?? '')
        .slice(1)
        .toLowerCase(),
    );

  const sheets = (await tagsOf(workbook))
    .filter((tag) => tag.name === 'sheet')
    .map(({ attributes }): Sheet => {
      const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
      const part = linked((link) => link.Id === id);
      if (!part) throw badFile('The workbook lacks one of its sheets. Save it again.');
      return { name: attributes.name ?? '', isHidden: /hidden/i.test(attributes.state ?? ''), content: part(Infinity) };
    });
  return {
    sheets,
    texts: await collect(linked((link) => link.Type?.endsWith('/sharedStrings'))?.(MAX_IN_MEMORY), sharedTexts),
    formats: formatsOf(await tagsOf(linked((link) => link.Type?.endsWith('/styles')))),
  };
}

function formatsOf(tags: Tag[]): string[] {
  const custom = new Map(
    tags
      .filter((tag) => tag.parent === 'numFmts')
      .map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  return tags
    .filter((tag) => tag.parent === 'cellXfs')
    .map(({ attributes: { numFmtId: id } }) => {
      const code =
        custom.get(id) ?? BUILT_IN_FORMATS.find(([first, last]) => Number(id) >= first && Number(id) <= last)?.[2];
      return (code ?? '').slice(0, 255).replace(/"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].|General/gi, '');
    });
}

function sharedTexts(emit: (text: string) => void): XmlListener {
  const runs = new TextRuns();
  return {
    open: (name) => runs.open(name),
    text: (text) => runs.text(text),
    close(name) {
      runs.close(name);
      if (name === 'si') emit(runs.take());
    },
  };
}

function tagsOf(part: ZipPart | undefined): Promise<Tag[]> {
  const open: string[] = [];
  return collect<Tag>(part?.(MAX_SETTINGS), (emit) => ({
    open(name, attributes) {
      emit({ parent: open.at(-1) ?? '', name, attributes });
      open.push(name);
    },
    close: () => open.pop(),
  }));
}

async function collect<T>(
  content: Pick<Content, 'stream'> | undefined,
  listen: (emit: (item: T) => void) => XmlListener,
): Promise<T[]> {
  const all: T[] = [];
  if (content) for await (const items of readXml(content, listen)) all.push(...items);
  return all;
}
