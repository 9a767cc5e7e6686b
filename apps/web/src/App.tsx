import { Component, type ReactNode, useCallback, useEffect, useState } from 'react';
import { Entrance } from './gate/Entrance.tsx';
import { GatePage } from './gate/GatePage.tsx';
import { startAtThisLink } from './offline/start-link.ts';
import { isBrowserRecent } from './older-browsers.ts';
import { findTarget, isSameRelay } from './session/find-target.ts';
import type { Target } from './session/target.ts';
import { Button } from './ui/Button.tsx';
import { useLoad, useOverdue, useWindowEvent } from './ui/hooks.ts';
import { lazily } from './ui/lazily.tsx';
import { ErrorNote, Failure } from './ui/states.tsx';

const StartPage = lazily(() => import('./gate/StartPage.tsx'));

/** A part of the app that fails to load or to draw leaves a message, not a blank page. */
class LastResort extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? <Failure error={error} onRetry={() => location.reload()} /> : this.props.children;
  }
}

function Visit({ onLink }: { onLink(link: string): void }) {
  const found = useLoad(useCallback(async () => ({ target: await findTarget() }), []));
  const [chosen, setChosen] = useState<{ target?: Target }>();
  // Without its host the app cannot be installed anyway.
  useEffect(() => void startAtThisLink().catch(() => {}), []);
  const decided = chosen ?? found.value;
  const isOverdue = useOverdue(!decided && !found.error);
  if (decided?.target) return <Entrance target={decided.target} onLeave={() => setChosen({})} />;
  if (decided) return <StartPage onLink={onLink} onTarget={(target) => setChosen({ target })} />;
  if (!found.error && !isOverdue) return null;
  return (
    <GatePage title={found.error ? 'This link does not open' : 'The server is not answering'}>
      {isOverdue && (
        <p className="lead">It may be slow, or it may have stopped. This page goes on waiting.</p>
      )}
      <ErrorNote error={found.error} />
      <div className="buttons">
        <Button onClick={found.reload}>Try again</Button>
        <Button onClick={() => setChosen({})}>Open another store</Button>
      </div>
    </GatePage>
  );
}

export function App() {
  // A new link starts afresh, which locks whatever was open.
  const [visit, setVisit] = useState(0);
  useWindowEvent('hashchange', async ({ oldURL, newURL }) => {
    if (!(await isSameRelay(oldURL, newURL))) setVisit(visit + 1);
  });
  function follow(link: string) {
    history.pushState(null, '', link);
    setVisit(visit + 1);
  }

  if (!isSecureContext) {
    return (
      <GatePage title="FFS needs https">
        <p className="lead">
          Browsers allow encryption only on secure pages. Open this one by its https address, or by localhost
          if it is served from this computer.
        </p>
      </GatePage>
    );
  }
  if (!isBrowserRecent) {
    return (
      <GatePage title="This browser is too old">
        <p className="lead">
          FFS needs Safari or iOS 16.4, Chrome or Edge 111, Firefox 121, or a later version.
        </p>
      </GatePage>
    );
  }
  return (
    <LastResort>
      <Visit key={visit} onLink={follow} />
    </LastResort>
  );
}
