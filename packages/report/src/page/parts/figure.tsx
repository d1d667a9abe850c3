import { least } from 'd3-array';
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Drawing, saveFigure } from '../downloads.tsx';

export const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** An element's width, so that a figure is drawn to fit and its text is never scaled down. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(element.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element.current as Element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

/** A figure is one stop for Tab. The arrow keys go to the nearest mark in their direction. */
function moveAmongMarks(event: KeyboardEvent): void {
  const [figure, current] = [event.currentTarget, event.target] as SVGElement[];
  const marks = [...figure.querySelectorAll<SVGElement>('[role=button]')];
  if (marks.length === 0) return;
  if (current !== figure && (event.key === 'Enter' || event.key === ' ')) {
    event.preventDefault();
    current.dispatchEvent(new MouseEvent('click', { bubbles: true }));
  }
  const [dx, dy] = ARROWS[event.key] ?? [];
  if (dx === undefined || dy === undefined) return;
  event.preventDefault();
  const centreOf = (mark: Element) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = centreOf(current);
  const distance = (mark: Element) => {
    const [markX, markY] = centreOf(mark);
    const along = dx * (markX - x) + dy * (markY - y);
    const aside = Math.abs(dy * (markX - x) + dx * (markY - y));
    return along > 0.5 ? along + (dx ? 2 : 20) * aside : Number.NaN;
  };
  (current === figure ? marks[0] : least(marks, distance))?.focus();
}

/** Part of a figure that can be chosen by pointer or keyboard. */
export function Mark(props: {
  label: string;
  onPick: () => void;
  children: ComponentChildren;
}): VNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
    <g role="button" tabindex={-1} aria-label={props.label} onClick={props.onPick}>
      <title>{props.label}</title>
      {props.children}
    </g>
  );
}

interface Caption {
  readonly title: string;
  readonly note?: string;
}

export function FigureTools(
  props: Caption & { draw: () => Drawing; children?: ComponentChildren },
): VNode {
  return (
    <p class="tools">
      {props.children}
      {(['svg', 'png'] as const).map((format) => (
        <button
          type="button"
          aria-label={`${format.toUpperCase()}: ${props.title}`}
          onClick={() => saveFigure(format, props.title, props.note, props.draw())}
        >
          {format.toUpperCase()}
        </button>
      ))}
    </p>
  );
}

/** An SVG figure at the width that it is given, which can be downloaded. */
export function Figure(
  props: Caption & {
    draw: (width: number) => Omit<Drawing, 'width'>;
    hasMarks?: boolean;
    tools?: (width: number) => ComponentChildren;
  },
): VNode {
  const { title, note, hasMarks, tools } = props;
  const [element, width] = useWidth();
  const drawing = width > 0 && { width, ...props.draw(width) };
  return (
    <div class="figure" ref={element}>
      {drawing && (
        <>
          <svg
            viewBox={`0 0 ${width} ${drawing.height}`}
            role={hasMarks ? 'group' : 'img'}
            aria-label={hasMarks ? `${title}. The arrow keys move within it.` : title}
            tabindex={hasMarks ? 0 : undefined}
            onKeyDown={moveAmongMarks}
          >
            {drawing.marks}
          </svg>
          <FigureTools title={title} note={note} draw={() => drawing}>
            {tools?.(width)}
          </FigureTools>
        </>
      )}
    </div>
  );
}
