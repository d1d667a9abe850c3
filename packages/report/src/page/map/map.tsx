import { max, min } from 'd3-array';
import { select as wrap } from 'd3-selection';
import { type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { ARROWS, FigureTools, useWidth } from '../parts/figure.tsx';
import { Section } from '../parts/section.tsx';
import { linkTo, select, useSelection, windowOf } from '../selection.ts';
import { useWorld } from '../world.ts';
import { createPainter } from './canvas.ts';
import { type Disc, spiral } from './discs.ts';
import { chosenDisc, pickAt, SCALE, sceneMaker, type View } from './scene.ts';
import { SceneAsSvg } from './svg.tsx';

const NOTE =
  'Each community is given a disc, with its busiest members in the middle. So even a random graph would look tidy: the map is no evidence of structure.';
const KEY_STEP = 40;
const CLOSEST = 8 * SCALE.ids;

/** Shows all of the discs, as large as they fit or as `mostScale` allows. */
function fit(discs: readonly Disc[], { width, height }: View, mostScale = CLOSEST): ZoomTransform {
  const [[left, right], [top, bottom]] = (['x', 'y'] as const).map((key) => [
    min(discs, (disc) => disc[key] - disc.r) ?? -1,
    max(discs, (disc) => disc[key] + disc.r) ?? 1,
  ]);
  return zoomIdentity
    .translate(width / 2, height / 2)
    .scale(Math.min(mostScale, (width - 16) / (right - left), (height - 24) / (bottom - top)))
    .translate(-(left + right) / 2, -(top + bottom) / 2);
}

function MapCanvas({ view }: { view: View }): VNode {
  const { world, width, height } = view;
  const canvas = useRef<HTMLCanvasElement>(null);
  const element = () => canvas.current as HTMLCanvasElement;
  const sceneAt = useMemo(() => sceneMaker(view), [view]);
  const scene = () => sceneAt(zoomTransform(element()));
  const whole = useMemo(() => fit(world.discs, view), [width]);
  const behaviour = useMemo(
    () =>
      zoom<HTMLCanvasElement, unknown>()
        .scaleExtent([whole.k, CLOSEST])
        .clickDistance(4)
        // The wheel and one finger scroll the page, until the reader turns to the map.
        .filter((event) => {
          if (event.type === 'wheel') return event.ctrlKey || document.activeElement === element();
          return (
            !event.button && (event.touches?.length !== 1 || zoomTransform(element()).k > whole.k)
          );
        }),
    [whole],
  );
  const goTo = (transform: ZoomTransform) => behaviour.transform(wrap(element()), transform);
  const zoomBy = (factor: number) => behaviour.scaleBy(wrap(element()), factor);

  useLayoutEffect(() => {
    wrap(element()).call(behaviour);
    goTo(whole);
  }, [behaviour]);
  useLayoutEffect(() => {
    const painter = createPainter(element(), width, sceneAt);
    behaviour.on('zoom', ({ transform }) => painter.follow(transform));
    painter.paint(zoomTransform(element()));
    return painter.stop;
  }, [behaviour, sceneAt]);

  const pick = (x: number, y: number) => select(pickAt(scene(), world, { x, y }));
  const onKeyDown = (event: KeyboardEvent) => {
    const step = ARROWS[event.key]?.map((sign) => (-sign * KEY_STEP) / zoomTransform(element()).k);
    if (step) behaviour.translateBy(wrap(element()), step[0], step[1]);
    else if (event.key === 'Enter') pick(width / 2, height / 2);
    else if (['+', '=', '-'].includes(event.key) && !event.ctrlKey)
      zoomBy(event.key === '-' ? 0.5 : 2);
    else return;
    event.preventDefault();
  };
  const chosen = useMemo(() => chosenDisc(view), [view]);
  const title = world.data.windows ? `Map of window ${view.window}` : 'Map';
  const draw = () => ({
    width,
    height,
    marks: <SceneAsSvg scene={scene()} width={width} height={height} />,
  });
  return (
    <>
      <div class="map">
        <canvas
          ref={canvas}
          width={Math.round(width * devicePixelRatio)}
          height={Math.round(height * devicePixelRatio)}
          tabindex={0}
          aria-label="Map. The arrow keys pan, plus and minus zoom, and Enter opens what is in the middle."
          onClick={({ offsetX, offsetY }) => pick(offsetX, offsetY)}
          onKeyDown={onKeyDown}
        />
      </div>
      <FigureTools title={title} note={NOTE} draw={draw}>
        <button type="button" aria-label="Zoom in" onClick={() => zoomBy(2)}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoomBy(0.5)}>
          −
        </button>
        <button type="button" onClick={() => goTo(whole)}>
          Whole map
        </button>
        {chosen && (
          <button
            type="button"
            onClick={() => goTo(fit([chosen], view, Math.max(whole.k, 2 * SCALE.ids)))}
          >
            Go to the selection
          </button>
        )}
        <span />
      </FigureTools>
    </>
  );
}

export function MapSection(): VNode {
  const world = useWorld();
  const { windows, ids } = world.data;
  const { window: chosen = -1, node: id, community } = useSelection();
  const window = windows?.[chosen] ? chosen : world.lastWindow;
  const [element, width] = useWidth();
  const offsets = useMemo(
    () => spiral(Math.min(ids.length, world.communities[0]?.size ?? 0)),
    [world],
  );
  const view = useMemo(
    () => ({
      world,
      window,
      width,
      height: Math.min(width, 560),
      node: ids.indexOf(id as string),
      community,
      offsets,
    }),
    [window, width, id, community],
  );
  return (
    <Section
      title="Map"
      note={`${NOTE} Zoom in to pick a node. Lines join what you choose to its main partners.`}
    >
      {windows && (
        <label class="filters">
          <input
            type="range"
            max={windows.length - 1}
            value={window}
            onInput={({ currentTarget }) =>
              location.replace(linkTo(windowOf(currentTarget.valueAsNumber)))
            }
          />
          Window {window}, from {world.time(windows[window].start)}
          {windows[window].events === 0 && ' (no events)'}
        </label>
      )}
      <div class="figure" ref={element}>
        {width > 0 && <MapCanvas view={view} />}
      </div>
    </Section>
  );
}
