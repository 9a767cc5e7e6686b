import './older-browsers.ts';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { askForReceived } from './photos/received.ts';
import { preferences } from './preferences.ts';
import { ignoreSecondClicks } from './ui/double-clicks.ts';
import './styles/index.css';

const applyTheme = () => document.documentElement.setAttribute('data-theme', preferences.get().theme);
applyTheme();
preferences.subscribe(applyTheme);

// A file dropped where nothing takes it would otherwise replace the app.
window.addEventListener('dragover', (event) => {
  if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = 'none';
});

ignoreSecondClicks();
askForReceived();

createRoot(document.getElementById('app') as HTMLElement).render(<App />);
