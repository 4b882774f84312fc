// The hooks file's text. The command and the dashboard both write it with this, so nothing here may need Node.
export * from './variables.js';
export * from './write-manifest.js';
