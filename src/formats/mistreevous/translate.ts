import type { Build, Translation, Translator } from '../loading/build.js';
import { readJson } from '../loading/json-reader.js';
import type { SourceFile } from '../loading/source.js';
import { Assembler } from './assemble.js';
import { JsonDefinitions } from './json.js';
import { parse, SyntaxError } from './mdsl.parser.js';
import { root } from './nodes/recheck.js';
import { Roots } from './roots.js';
import { nameOf } from './syntax.js';
import type { Definition } from './syntax.js';

function translate(definitions: readonly Definition[], source: SourceFile, build: Build): Translation {
  const roots = new Roots(definitions, source, build);
  const main = roots.main();
  if (main === undefined) return { kind: 'tree', name: 'tree', root: build.broken };
  const top = new Assembler(roots, source, build).node(main);
  const node = build.attempt({ source, offset: main.offset }, () => root(top));
  return { kind: 'tree', name: nameOf(main) ?? 'tree', root: node };
}

interface ParseFailure {
  readonly message: string;
  readonly location: { start: { offset: number } };
}

function parseMdsl(source: SourceFile, build: Build): Definition[] {
  try {
    return parse(source.text, {}) as Definition[];
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { location, message } = error as unknown as ParseFailure;
    return build.fatal({ source, offset: location.start.offset }, message);
  }
}

/** Translates mistreevous's own language. */
export const translateMdsl: Translator = (source, build) =>
  translate(parseMdsl(source, build), source, build);

/** Translates mistreevous's JSON. */
export const translateMistreevousJson: Translator = (source, build) =>
  translate(new JsonDefinitions(build).roots(readJson(source, build)), source, build);
