// Compares a hooks file with what a tenant has, and applies the difference.

export { ManifestModule } from './manifest.module.js';
