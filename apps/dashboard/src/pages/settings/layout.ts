export const SETTINGS_PAGE = {
  title: 'Settings',
  description: "This tenant's limits, keys, usage and portal, and who changed what.",
  tabs: {
    label: 'Settings',
    tabs: [
      { to: '/settings', label: 'General' },
      { to: '/settings/keys', label: 'Keys' },
      { to: '/settings/usage', label: 'Usage' },
      { to: '/settings/portal', label: 'Portal' },
      { to: '/settings/changes', label: 'Changes' },
    ],
  },
};
