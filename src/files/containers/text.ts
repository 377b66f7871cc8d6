import { setImmediate } from 'node:timers/promises';
import { badFile } from './bad-file.ts';
import type { Content } from './container.ts';

const PIECE_BYTES = 64 * 1024;

/** The text in small pieces, without its byte-order mark. Other work gets a turn between pieces. */
export async function* textOf(content: Pick<Content, 'stream'>): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let line = 1;
  const decode = (bytes?: Uint8Array): string => {
    try {
      const text = decoder.decode(bytes, { stream: bytes !== undefined });
      line += countLineFeeds(text);
      return text;
    } catch {
      throw badFile(
        `Line ${line + linesBeforeFault(bytes)} is not UTF-8 text. ` +
          'Save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8").',
      );
    }
  };
  for await (const chunk of content.stream()) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
      yield decode(chunk.subarray(start, start + PIECE_BYTES));
      await setImmediate();
    }
  }
  decode();
}

function linesBeforeFault(bytes: Uint8Array = new Uint8Array()): number {
  // A piece may begin in the middle of a character.
  const text = Buffer.from(bytes)
    .toString()
    .replace(/^\uFFFD{1,3}/, '');
  return countLineFeeds(text.slice(0, Math.max(0, text.indexOf('\uFFFD'))));
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** How a file starts, for telling its format. A byte-order mark counts as white space. */
export function opening(head: Buffer): string {
  return head.toString().trimStart();
}
