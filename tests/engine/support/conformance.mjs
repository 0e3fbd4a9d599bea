/** Holds values against the TypeScript types of js/engine/calls.ts. */

import { join } from "node:path";
import ts from "typescript";
import { root } from "../../support/profiles.mjs";

const { TypeFlags, SymbolFlags } = ts;
const path = join(root, "js/engine/calls.ts");
const program = ts.createProgram([path], {
  module: ts.ModuleKind.NodeNext,
  strict: true,
  lib: ["lib.es2023.d.ts"],
  types: [],
});
const checker = program.getTypeChecker();

function declaredCalls() {
  const exported = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(path)),
  );
  const calls = checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === "Calls"));
  return calls.getProperties().map((call) => {
    const [signature] = checker.getTypeOfSymbol(call).getCallSignatures();
    const parameters = checker.getTypeOfSymbol(signature.parameters[0]);
    return [call.name, { parameters, reply: signature.getReturnType() }];
  });
}

/** By name, the types of each call's parameters and reply. */
export const callTypes = new Map(declaredCalls());

function fitsPrimitive(value, type) {
  if (type.isLiteral()) return value === type.value;
  if (type.flags & TypeFlags.BooleanLiteral) return value === (type === checker.getTrueType());
  return checker.typeToString(type) === (value === null ? "null" : typeof value);
}

function memberFaults(value, type, at) {
  const members = new Map(type.getProperties().map((member) => [member.name, member]));
  const missing = [...members.values()]
    .filter(({ name, flags }) => !(flags & SymbolFlags.Optional) && !(name in value))
    .map(({ name }) => `${at}.${name} is missing`);
  const wrong = Object.entries(value).flatMap(([key, member]) => {
    const declared = members.has(key)
      ? checker.getTypeOfSymbol(members.get(key))
      : type.getStringIndexType();
    return declared ? faultsOf(member, declared, `${at}.${key}`) : [`${at}.${key} is not declared`];
  });
  return [...missing, ...wrong];
}

/** A sentence for each member of `value` that is missing, undeclared or of another type. */
export function faultsOf(value, type, at) {
  const mismatch = () => [`${at} is not ${checker.typeToString(type)}`];
  if (type.flags & TypeFlags.Unknown) return [];
  if (type.isUnion()) {
    const options = type.types.map((option) => faultsOf(value, option, at));
    if (options.some((faults) => faults.length === 0)) return [];
    return options.find(([first]) => !first.startsWith(`${at} `)) ?? mismatch();
  }
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection | TypeFlags.NonPrimitive))) {
    return fitsPrimitive(value, type) ? [] : mismatch();
  }
  if (typeof value !== "object" || value === null) return mismatch();
  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    const items = checker.getTypeArguments(type);
    const isTuple = checker.isTupleType(type);
    if (!Array.isArray(value) || (isTuple && value.length !== items.length)) return mismatch();
    return value.flatMap((item, i) => faultsOf(item, items[isTuple ? i : 0], `${at}[]`));
  }
  if (ArrayBuffer.isView(value) || Array.isArray(value)) {
    return value.constructor.name === type.symbol?.name ? [] : mismatch();
  }
  return memberFaults(value, type, at);
}
