// Shortens the API reference: drops the sections that only repeat the signature above them.
import { Converter, PageEvent, ReflectionKind } from 'typedoc';

const table = /^#+ (?:Type )?Parameters\n\n(?:\|.*\n)+\n/gm;
const bareReturn = /^#+ Returns\n\n.+\n(?:\n(?=#{1,6} |\*\*\*|<a id)|\n?(?![^]))/gm;
const filler = /^(?:#+ Call Signature|\*\*\*)\n\n/gm;

export function load(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const entry of project.getChildrenByKind(ReflectionKind.Module))
      if (entry.name === 'index') entry.name = 'core';
  });
  app.renderer.on(PageEvent.END, (page) => {
    page.contents = page.contents
      .replace(table, (section) => (section.includes('| Description |') ? section : ''))
      .replace(bareReturn, '')
      .replace(filler, '');
  });
}
