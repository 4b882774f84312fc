// Runs before the first paint, so that a chosen theme does not flash. src/shell/sidebar.tsx stores the choice.
try {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? 'system';
} catch {
  // Storage is blocked, and the system's theme applies.
}
