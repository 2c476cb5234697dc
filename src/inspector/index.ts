export * from './browser.js';
export { serveInspector, type InspectorServer, type ServeOptions } from './server/serve.js';
