import { formatTable } from '@driftgraph/datasets/internal';
import { range } from 'd3-array';
import { render, type VNode } from 'preact';
import { Sheet } from '../charts/sheet.tsx';
import { forXml } from '../format.ts';
import type { Rows } from '../profile/tables.ts';

const PIXELS_PER_POINT = 2;

function save(title: string, extension: string, content: Blob): void {
  const link = document.createElement('a');
  link.download = `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.${extension}`;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function saveCsv(title: string, { header, rowCount, rowAt }: Rows): void {
  // Without the byte order mark, Excel misreads every letter outside ASCII.
  const parts = ['\ufeff', formatTable(header, range(rowCount).map(rowAt))];
  save(title, 'csv', new Blob(parts, { type: 'text/csv' }));
}

export interface Drawing {
  readonly width: number;
  readonly height: number;
  /** The contents of an SVG element of that size. */
  readonly marks: VNode;
}

/** Saves a drawing under its title and note, on white whatever the page's theme. */
export async function saveFigure(
  format: 'svg' | 'png',
  title: string,
  note: string | undefined,
  { width, height, marks }: Drawing,
): Promise<void> {
  const holder = document.createElement('div');
  render(
    <Sheet title={title} note={note} width={width} height={height}>
      {marks}
    </Sheet>,
    holder,
  );
  const svg = forXml(new XMLSerializer().serializeToString(holder.firstChild as Node));
  if (format === 'svg') return save(title, format, new Blob([svg], { type: 'image/svg+xml' }));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(
    PIXELS_PER_POINT * image.width,
    PIXELS_PER_POINT * image.height,
  );
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(title, format, await canvas.convertToBlob());
}
