// The errors for a custom node that breaks the contract.

export function refuseUndeclared(field: string): never {
  throw new Error(`This needs "${field}" in the node's definition.`);
}

export function refuseLateUse(): never {
  throw new Error(
    'This "n" belongs to a call that has returned. Use the one that the present call is given.',
  );
}
