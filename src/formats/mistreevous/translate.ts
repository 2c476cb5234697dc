import type { Translator } from '../loading/build.js';
export const translateMdsl: Translator = (source, build) =>
  build.fatal({ source, offset: 0 }, 'Not written yet.');
export const translateMistreevousJson: Translator = (source, build) =>
  build.fatal({ source, offset: 0 }, 'Not written yet.');
