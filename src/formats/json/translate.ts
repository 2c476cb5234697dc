import type { Translator } from '../loading/build.js';
export const translateJson: Translator = (source, build) =>
  build.fatal({ source, offset: 0 }, 'Not written yet.');
