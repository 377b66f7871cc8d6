import { MAX_RECORD, recordTooLarge } from './limits.ts';
import type { XmlListener } from './xml-events.ts';

/** Gathers a cell's value, or its runs of formatted text without their phonetic guides. */
export class TextRuns implements XmlListener {
  private gathered = '';
  private isInText = false;
  private isInGuide = false;

  open(name: string): void {
    this.isInText = name === 't' || name === 'v';
    this.isInGuide ||= name === 'rPh';
  }

  text(text: string): void {
    if (this.isInText && !this.isInGuide) this.gathered += text;
    if (this.gathered.length > MAX_RECORD) throw recordTooLarge('a cell of the workbook');
  }

  close(name: string): void {
    this.isInText = false;
    this.isInGuide &&= name !== 'rPh';
  }

  take(): string {
    const text = this.gathered;
    this.gathered = '';
    return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  }
}
