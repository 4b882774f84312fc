import { Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/index.js';
import { store } from './storage.js';

const THEMES = [
  { name: 'system', label: 'System theme', icon: Monitor },
  { name: 'light', label: 'Light theme', icon: Sun },
  { name: 'dark', label: 'Dark theme', icon: Moon },
];

/** public/theme.js applies the stored choice when a page loads. */
export function ThemeChoice(): ReactNode {
  const [chosen, setChosen] = useState(document.documentElement.dataset.theme ?? 'system');
  const choose = (name: string): void => {
    document.documentElement.setAttribute('data-theme', name);
    store('localStorage', 'theme', name);
    setChosen(name);
  };
  return (
    <div className="themes" role="group" aria-label="Theme">
      {THEMES.map(({ name, label, icon }) => (
        <Button
          key={name}
          small
          variant="ghost"
          icon={icon}
          aria-label={label}
          aria-pressed={name === chosen}
          onClick={() => choose(name)}
        />
      ))}
    </div>
  );
}
