import { suggestion } from '../../internal.js';
import { ATTRIBUTES, GUARDS, nameOf, SHAPES } from './syntax.js';
import type { Attribute, Clause, Definition, Shape } from './syntax.js';

/** Is told of one fault. */
type Complain = (offset: number, message: string) => void;

/** Tells of all that is wrong with one node, leaving its children aside. */
export function checkDefinition(node: Definition, isTop: boolean, complain: Complain): void {
  const { type, offset } = node;
  const shape = SHAPES.get(type);
  if (shape === undefined)
    return complain(offset, `Unknown node "${type}".${suggestion(type, SHAPES.keys())}`);
  if (isTop && type !== 'root') complain(offset, `"${type}" must be inside a root.`);
  if (!isTop && type === 'root') complain(offset, 'A root cannot be inside another node. Use a branch.');
  checkChildren(node, shape, complain);
  checkArguments(node, shape, complain);
  const seen: string[] = [];
  for (const attribute of node.attributes) {
    if (type === 'branch') complain(attribute.offset, 'A branch takes no guards or callbacks.');
    else if (!seen.includes(attribute.type)) checkAttribute(attribute, complain);
    else complain(attribute.offset, `This ${type} has "${attribute.type}" twice.`);
    seen.push(attribute.type);
  }
}

function checkChildren({ type, offset, children: { length } }: Definition, shape: Shape, complain: Complain) {
  if (shape.children === 'none' && length > 0) complain(offset, `"${type}" takes no children.`);
  if (shape.children === 'some' && length === 0) complain(offset, `"${type}" needs at least one child.`);
  if (shape.children === 'one' && length !== 1)
    complain(offset, `"${type}" needs exactly one child, but has ${length}.`);
}

function checkArguments(node: Definition, { takes }: Shape, complain: Complain): void {
  const { type, offset, args } = node;
  if (takes === 'call') return checkCall(node, complain);
  if (args.length === 0 && takes !== 'ref') return;
  if (takes === undefined) return complain(offset, `"${type}" takes no arguments.`);
  if (takes === 'id' || takes === 'ref') {
    if (args.length !== 1 || nameOf(node) === undefined) complain(offset, `"${type}" takes one name.`);
    return;
  }
  const stranger = args.find(({ value }) => !Number.isSafeInteger(value) || (value as number) < 0);
  if (stranger)
    return complain(stranger.offset, `The ${takes} of "${type}" must be in whole numbers, 0 or more.`);
  const numbers = args.map(({ value }) => value as number);
  if (takes === 'weights') {
    if (numbers.length !== node.children.length)
      complain(offset, `This lotto has ${numbers.length} weights for ${node.children.length} children.`);
    else if (numbers.every((weight) => weight === 0)) complain(offset, 'A lotto needs a weight above 0.');
  } else if (numbers.length > 2 || numbers[0]! > numbers.at(-1)!) {
    complain(offset, `The ${takes} of "${type}" must be one number, or a minimum and then a maximum.`);
  }
}

function checkCall(call: Clause, complain: Complain): void {
  if (nameOf(call) === undefined) complain(call.offset, `"${call.type}" needs the name of a function.`);
  for (const { kind, value, offset } of call.args.slice(1)) {
    if (kind === 'name')
      complain(offset, `Write "${value}" in quotes for text, or $${value} for a property of the agent.`);
  }
}

function checkAttribute(attribute: Attribute, complain: Complain): void {
  const { type, offset, ending } = attribute;
  if (!ATTRIBUTES.includes(type))
    return complain(offset, `Unknown guard or callback "${type}".${suggestion(type, ATTRIBUTES)}`);
  checkCall(attribute, complain);
  if (ending === undefined) return;
  if (!GUARDS.includes(type)) complain(offset, `Only "while" and "until" can have "then".`);
  else if (ending !== 'succeed' && ending !== 'fail')
    complain(offset, `"then" must be followed by "succeed" or "fail", not "${ending}".`);
}
