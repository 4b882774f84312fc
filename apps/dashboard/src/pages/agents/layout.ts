export const AGENTS_TABS = {
  label: 'Agents',
  tabs: [
    { to: '/agents', label: 'Agents' },
    { to: '/agents/runs', label: 'Runs' },
    { to: '/agents/memories', label: 'Memories' },
    { to: '/agents/schedules', label: 'Schedules' },
  ],
};
