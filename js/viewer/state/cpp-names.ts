/** Shortens the signature of a C++ kernel to the words that tell it from others. */

/** A signature may be many kilobytes long, and says nothing new after this. */
const MAX_LENGTH_READ = 4000;
const MAX_TELLING_WORDS = 3;

/** Functions that only run what their template arguments name. */
const LAUNCHER =
  /elementwise_kernel|^(Kernel\d*|kernel|kentry|device_kernel|EigenMetaKernel|reduce_kernel|multi_tensor_apply_kernel)$/;

/** Words in template arguments that do not say what a kernel computes. */
const PLUMBING = [
  /^(void|bool|char|short|int|long|unsigned|signed|const|true|false|lambda|operator)$/,
  /^_*(hip_|nv_)?(b?float|double|half|complex|u?int\d)\w*$/i,
  /^([Aa]rray|tuple|sequence|integral_constant|Scalar|MakePointer|GpuDevice|DSizes|IndexList|type2index)$/,
  /^([AB]?Unary|Binary)Functor$|^(ReduceOp|func_wrapper_t|gpu_kernel_impl\w*|scalar_(left|right))$/,
  /^Tensor(Iterator\w*|ListMetadata|Evaluator|AssignOp|Map|Cwise\w+)?$/,
  /OffsetCalculator$|^(Load|Store)With(out)?Cast$/,
];

/** `void f<…>(…)`, or a function whose brackets show that it is C++. */
function isSignature(name: string): boolean {
  if (name.startsWith("void ")) return /[<(]/.test(name);
  const opening = /^(?:[\w:]|\(anonymous namespace\))+([<(])/.exec(
    name.slice(0, MAX_LENGTH_READ),
  )?.[1];
  if (!opening || !name.endsWith(")")) return false;
  return opening === "<" || /\*|::/.test(name);
}

/** Leaves out whatever is in round brackets. */
function withoutParameters(text: string): string {
  let kept = "";
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth++;
    if (depth === 0) kept += character;
    if (character === ")") depth = Math.max(0, depth - 1);
  }
  return kept;
}

/** The return type ends at the last space outside angle brackets. */
function withoutReturnType(text: string): string {
  let start = 0;
  let depth = 0;
  for (let i = 0; i < text.length; i++) {
    if (text[i] === "<") depth++;
    else if (text[i] === ">") depth--;
    else if (text[i] === " " && depth === 0) start = i + 1;
  }
  return text.slice(start);
}

/** Any other name comes back as it is. */
export function shortenSignature(name: string): string {
  if (!isSignature(name)) return name;
  const bare = withoutParameters(
    name.slice(0, MAX_LENGTH_READ).replaceAll("(anonymous namespace)::", ""),
  )
    .replace(/( const)?::(\{lambda#\d+\}|'lambda\d*'|operator)/g, "")
    .replace(/( const)? *$/, "");
  const short = withoutReturnType(bare)
    .replace(/\b\w+::/g, "")
    .replaceAll(" >", ">");
  const [called = "", ...templateWords] = short.match(/\b[A-Za-z_]\w*/g) ?? [];
  if (!LAUNCHER.test(called)) return short || name;
  const telling = new Set(
    templateWords.filter((word) => !PLUMBING.some((rule) => rule.test(word))),
  );
  if (telling.size === 0) return short;
  return `${[...telling].slice(0, MAX_TELLING_WORDS).join(" ")} · ${short}`;
}
