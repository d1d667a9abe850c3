import type { ComponentChildren, VNode } from 'preact';

export const SHEET_PADDING = 16;
const LINE_HEIGHT = 16;

/** A note in lines that fit the width. */
function linesOf(note: string | undefined, width: number): string[] {
  const letters = Math.max(10, Math.floor(width / 6.5));
  return note?.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}

/** The room that a sheet's title and note take above a drawing of that width. */
export const headingHeight = (note: string | undefined, width: number): number =>
  42 + LINE_HEIGHT * linesOf(note, width).length;

/** An SVG file's root: a drawing of `width` by `height`, with its title and note above it. */
export function Sheet(props: {
  title: string;
  note?: string;
  width: number;
  height: number;
  children: ComponentChildren;
}): VNode {
  const top = headingHeight(props.note, props.width);
  const [width, height] = [props.width + 2 * SHEET_PADDING, top + props.height + SHEET_PADDING];
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      role="img"
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      font-family="system-ui, sans-serif"
      font-size={12}
      style="color:#1b2230"
      fill="currentColor"
    >
      <title>{props.title}</title>
      <rect class="sheet" width={width} height={height} rx={8} fill="#fff" />
      <text x={SHEET_PADDING} y={28} font-size={16} font-weight={600}>
        {props.title}
      </text>
      {linesOf(props.note, props.width).map((text, line) => (
        <text x={SHEET_PADDING} y={47 + LINE_HEIGHT * line}>
          {text}
        </text>
      ))}
      <g transform={`translate(${SHEET_PADDING} ${top})`}>{props.children}</g>
    </svg>
  );
}
