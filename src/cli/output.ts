export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function printTable(rows: string[][]): void {
  const widths = rows[0]!.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]!.length), 0));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    );
}

export function printNotices(notices: { message: string }[]): void {
  for (const { message } of notices) console.log(`Note: ${message}`);
}
