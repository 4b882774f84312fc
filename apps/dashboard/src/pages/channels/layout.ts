export const CHANNELS_PAGE = {
  title: 'Channels',
  description: 'Your bots on chat platforms, and the commands that they answer.',
  tabs: {
    label: 'Channels and commands',
    tabs: [
      { to: '/channels', label: 'Channels' },
      { to: '/channels/commands', label: 'Commands' },
    ],
  },
};
