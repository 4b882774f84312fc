export const CONNECTIONS_PAGE = {
  title: 'Connections',
  description: 'The models, memory and tools that hooks, agents and your own apps use.',
  tabs: {
    label: 'Connections',
    tabs: [
      { to: '/connections', label: 'Services' },
      { to: '/connections/tools', label: 'HTTP tools' },
      { to: '/connections/catalog', label: 'Tool catalog' },
    ],
  },
};
