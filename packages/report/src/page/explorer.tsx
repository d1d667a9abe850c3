import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageData } from '../pack/page-data.ts';
import { Panel } from './cards/panel.tsx';
import { MapSection } from './map/map.tsx';
import { ActivitySection } from './sections/activity.tsx';
import { ChangeSection } from './sections/changes.tsx';
import { CommunitySection } from './sections/communities.tsx';
import { ExhibitSections } from './sections/exhibits.tsx';
import { FlowSection } from './sections/flow.tsx';
import { ForecastSections } from './sections/forecasts.tsx';
import { MatrixSection } from './sections/matrix.tsx';
import { useSelection } from './selection.ts';
import { type World, WorldContext } from './world.ts';

function PageTools(): VNode {
  const selection = useSelection();
  const [copied, setCopied] = useState<object>();
  const copy = () => navigator.clipboard.writeText(location.href).then(() => setCopied(selection));
  return (
    <p class="tools">
      <span class="quiet">The address keeps what you have chosen.</span>
      <button type="button" onClick={copy}>
        {copied === selection ? 'Copied' : 'Copy link'}
      </button>
      <button type="button" onClick={() => print()}>
        Print
      </button>
    </p>
  );
}

export function Explorer({ data, world }: { data: PageData; world?: World }): VNode {
  const { forecast, details } = data;
  return (
    <WorldContext.Provider value={world as World}>
      {world && <Panel forecast={forecast} />}
      <main>
        {forecast && <ForecastSections forecast={forecast} />}
        {world && (
          <>
            <FlowSection />
            <ChangeSection />
            <CommunitySection />
            <MapSection />
            <ActivitySection />
            <MatrixSection />
          </>
        )}
        <ExhibitSections {...data} />
        {details && (
          <details class="folded">
            <summary>Training, scores and settings</summary>
            <div>
              <ExhibitSections {...details} />
            </div>
          </details>
        )}
        <PageTools />
      </main>
    </WorldContext.Provider>
  );
}
