export const SETTINGS_PAGE = {
  title: 'Settings',
  description: "This tenant's limits and keys, and who changed what.",
  tabs: {
    label: 'Settings',
    tabs: [
      { to: '/settings', label: 'General' },
      { to: '/settings/keys', label: 'Keys' },
      { to: '/settings/changes', label: 'Changes' },
    ],
  },
};
