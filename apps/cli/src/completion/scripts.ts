import type { Context, Flag, Word } from './tree.ts';

// Each script finds its context the same way: it follows the typed words as far as they name commands.

const SAVED_NAMES = "ffs name list 2>/dev/null | cut -d ' ' -f 1";

const shellQuote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const fishQuote = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
const plain = (words: Word[]) => shellQuote(words.map(({ word }) => word).join(' '));
const described = (words: Word[]) =>
  words.map(({ word, description }) => shellQuote(`${word}:${description}`)).join(' ');
const anyPath = (contexts: Context[]) => contexts.map(({ path }) => shellQuote(path)).join('|');

/** The flags whose value is one of a few words, each once. */
function valueFlags(contexts: Context[]): Flag[] {
  const flags = contexts.flatMap(({ flags }) => flags);
  return [...new Map(flags.map((flag) => [flag.word, flag])).values()].filter(
    ({ choices }) => choices.length > 0,
  );
}

function bash(contexts: Context[]): string {
  const cases = contexts.map(
    ({ path, words, flags, takesStore }) =>
      `    ${shellQuote(path)}) words=${plain(words)} flags=${plain(flags)} store=${takesStore ? 1 : ''} ;;`,
  );
  const values = valueFlags(contexts).map(
    ({ word, choices }) => `    ${word}) words=${shellQuote(choices.join(' '))} store= ;;`,
  );
  return `_ffs() {
  local context=ffs current=\${COMP_WORDS[COMP_CWORD]} word words flags store
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$context $word" in ${anyPath(contexts)}) context="$context $word" ;; esac
  done
  case $context in
${cases.join('\n')}
  esac
  case \${COMP_WORDS[COMP_CWORD-1]} in
${values.join('\n')}
  esac
  COMPREPLY=()
  if [[ $current == -* ]]; then
    words=$flags
  elif [[ $store && $current && \${COMP_WORDS[COMP_CWORD-1]} == "\${context##* }" ]]; then
    while IFS= read -r word; do
      [[ $word == "$current"* ]] && COMPREPLY+=("$word")
    done < <(${SAVED_NAMES})
  fi
  COMPREPLY+=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _ffs ffs
`;
}

function zsh(contexts: Context[]): string {
  const cases = contexts.map(
    ({ path, words, flags, takesStore }) =>
      `    ${shellQuote(path)}) choices=(${described(words)}); flags=(${described(flags)}); store=${takesStore ? 1 : ''} ;;`,
  );
  const values = valueFlags(contexts).map(
    ({ word, choices }) => `    ${word}) choices=(${choices.map(shellQuote).join(' ')}) ;;`,
  );
  return `#compdef ffs
_ffs() {
  local place=ffs word store
  local -a choices flags
  for word in "\${(@)words[2,CURRENT-1]}"; do
    case "$place $word" in ${anyPath(contexts)}) place="$place $word" ;; esac
  done
  case $place in
${cases.join('\n')}
  esac
  case \${words[CURRENT-1]} in
${values.join('\n')}
  esac
  if [[ $PREFIX == -* ]]; then
    _describe option flags
  elif (( $#choices )); then
    _describe command choices
  else
    [[ -n $store && \${words[CURRENT-1]} == "\${place##* }" ]] && compadd -- \${(f)"$(${SAVED_NAMES})"}
    _files
  fi
}
if [[ \${funcstack[1]} == _ffs ]]; then _ffs "$@"; else compdef _ffs ffs; fi
`;
}

function fish(contexts: Context[]): string {
  const rules = contexts.flatMap(({ path, words, flags, takesStore }) => {
    const rule = `complete -c ffs -n ${fishQuote(`__ffs_in "${path}"`)}`;
    return [
      ...words.map(({ word, description }) => `${rule} -f -a ${word} -d ${fishQuote(description)}`),
      ...flags.map((flag) => `${rule} ${fishFlag(flag)}`),
      ...(takesStore ? [`${rule} -a ${fishQuote(`(${SAVED_NAMES})`)} -d 'saved name'`] : []),
    ];
  });
  return `function __ffs_in
  set -l context ffs
  for word in (commandline -opc)[2..-1]
    contains -- "$context $word" ${contexts.map(({ path }) => fishQuote(path)).join(' ')}; and set context "$context $word"
  end
  test "$context" = "$argv[1]"
end
${rules.join('\n')}
`;
}

function fishFlag({ word, short, takesValue, choices, description }: Flag): string {
  const value = choices.length > 0 ? ` -x -a ${fishQuote(choices.join(' '))}` : ' -r';
  return `-l ${word.slice(2)}${short ? ` -s ${short.slice(1)}` : ''}${takesValue ? value : ''} -d ${fishQuote(description)}`;
}

export const SHELLS = { bash, zsh, fish };
