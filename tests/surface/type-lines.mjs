/** Declarations as lines, so that an addition adds lines and only a break takes one away. */

import ts from "typescript";

const printer = ts.createPrinter({ removeComments: true });
const print = (node) =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/\s+/g, " ")
    .replace(/^(export )?(declare )?/, "");

/** Each thing that a type admits. A wider union or a further set of options only adds to them. */
const forms = (type) => {
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) return type.types.flatMap(forms);
  if (ts.isParenthesizedTypeNode(type)) return forms(type.type);
  if (ts.isArrayTypeNode(type)) return forms(type.elementType).map((form) => `(${form})[]`);
  if (!ts.isTypeLiteralNode(type) || type.members.length === 0) return [print(type)];
  return type.members.flatMap(memberLines).map((line) => `{ ${line} }`);
};

const optional = (node) => (node.questionToken ? "?" : "");

const signatureLines = (name, { parameters, type }) => [
  `${name}() needs ${parameters.filter((each) => !optional(each)).length}`,
  ...parameters.flatMap((each, i) => forms(each.type).map((form) => `${name}(${i + 1}: ${form})`)),
  ...(type ? forms(type).map((form) => `${name}(): ${form}`) : []),
];

function memberLines(member) {
  const text = print(member);
  if (/^(#|private )/.test(text)) return [];
  if (ts.isConstructorDeclaration(member)) return signatureLines("constructor", member);
  if (!member.name || !member.type || ts.isAccessor(member) || member.typeParameters) return [text];
  const name = [...(member.modifiers ?? []), member.name].map(print).join(" ") + optional(member);
  if (member.parameters) return signatureLines(name, member);
  return forms(member.type).map((form) => `${name}: ${form}`);
}

const describe = (node) => {
  if (ts.isFunctionDeclaration(node)) return signatureLines(`function ${node.name.text}`, node);
  if (ts.isTypeAliasDeclaration(node)) {
    return forms(node.type).map((form) => `type ${node.name.text}: ${form}`);
  }
  if (!ts.isClassDeclaration(node) && !ts.isInterfaceDeclaration(node)) return [print(node)];
  const head = `${ts.isClassDeclaration(node) ? "class" : "interface"} ${node.name.text}`;
  const bases = (node.heritageClauses ?? []).flatMap((clause) => clause.types);
  return [
    head,
    ...bases.map((base) => `${head} extends ${base.getText()}`),
    ...node.members.flatMap(memberLines).map((line) => `${head}: ${line}`),
  ];
};

/** The lines of each file's exports. The element's events are an interface among them. */
export function exportedLines(paths) {
  const program = ts.createProgram(paths, {
    module: ts.ModuleKind.NodeNext,
    noLib: true,
    types: [],
  });
  const checker = program.getTypeChecker();
  return paths.map((path) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)))
      .map((symbol) =>
        symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
      )
      .flatMap((symbol) => symbol.declarations.flatMap(describe)),
  );
}
