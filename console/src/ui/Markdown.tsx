/** Markdown as elements. No string ever becomes HTML, so whatever a note holds stays text. */

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, Fragment, h } from "preact";
import { useErrorBoundary, useMemo } from "preact/hooks";

const FOLLOWABLE = /^(https?:\/\/|mailto:)/i;
/** These draw nothing, yet a model reads them as letters. */
const HIDDEN = /[\u{e0000}-\u{e007f}]/gu;
/** Other marks belong to code that was written without backticks: `__init__.py`, `a*b*c`, `*.js,*.ts`, `~/a:~/b`. */
const EMPHASIS = /^(\*\*(?!\/)|~~|\*\S+( \S+)+\*$|\*\p{L}{2,}\*$)/u;
const LONGEST_PARSED = 50_000;

type Words = readonly string[] | undefined;

interface Props {
  text: string;
  /** To be marked wherever they stand. */
  words?: Words;
}

/** A text that is very long, or nested too deeply for the parser, is shown as it was written. */
export function Markdown({ text, words }: Props) {
  const [failure] = useErrorBoundary();
  const isPlain = failure || text.length > LONGEST_PARSED;
  return (
    <div class="markdown">
      {isPlain ? <p class="plain">{marked(text, words)}</p> : <Parsed text={text} words={words} />}
    </div>
  );
}

function Parsed({ text, words }: Props) {
  return all(
    useMemo(() => Lexer.lex(text, { gfm: true, breaks: true }), [text]),
    words,
  );
}

/** One line for a list: the start of a note, with its code set apart and its other marks dropped. */
export function Preview({ text, words }: Props) {
  const line = text
    .slice(0, 500)
    .replace(/^#+ +(.*)\n+/, "$1 · ")
    .replace(/^(#+ |```.*|[-*>] |\|[-:| ]+$)/gm, "")
    .replace(/^\|(.*)\|$/gm, (_, cells) => `${cells.replaceAll(" | ", ", ").trim()};`)
    .replace(/(?<![\w/*])\*\*([^\s/*].*?)(?<![\s/])\*\*/g, "$1");
  const parts = line.split(/`([^`\n]+)`/);
  return h(
    Fragment,
    null,
    ...parts.map((part, place) => h(place % 2 ? "code" : "span", null, marked(part, words))),
  );
}

function marked(written: string, words: Words): ComponentChildren {
  const text = written.replace(HIDDEN, "\ufffd");
  if (!words) return text;
  const escaped = words.map((word) => word.replace(/[+#]/g, "[$&]"));
  const pattern = escaped.map((word) => (/^\w+$/.test(word) ? `\\b${word}\\b` : word)).join("|");
  return text
    .split(new RegExp(`(${pattern})`))
    .map((part, place) => (place % 2 ? h("mark", null, part) : part));
}

function all(tokens: Token[], words: Words): ComponentChildren {
  return tokens.map((token) => one(token as MarkedToken, words));
}

function one(token: MarkedToken, words: Words): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p>{all(token.tokens, words)}</p>;
    case "heading":
      return h(token.depth > 2 ? "h4" : "h3", null, all(token.tokens, words));
    case "strong":
    case "em":
    case "del":
      return EMPHASIS.test(token.raw)
        ? h(token.type, null, all(token.tokens, words))
        : marked(token.raw, words);
    case "blockquote":
      return h(token.type, null, all(token.tokens, words));
    case "list":
      return h(token.ordered ? "ol" : "ul", { start: token.start || undefined }, all(token.items, words));
    case "list_item":
      return <li>{all(token.tokens, words)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "code":
      return <pre>{marked(token.text, words)}</pre>;
    case "codespan":
      return <code>{marked(token.text, words)}</code>;
    case "table":
      return table(token, words);
    case "link":
      return FOLLOWABLE.test(token.href) ? (
        <a href={token.href} title={token.href} target="_blank" rel="noopener noreferrer">
          {all(token.tokens, words)}
        </a>
      ) : (
        token.raw
      );
    case "br":
    case "hr":
      return h(token.type, null);
    case "space":
      return null;
    case "text":
      return token.tokens ? all(token.tokens, words) : marked(token.raw, words);
    default:
      return <span class="plain">{marked(token.raw, words)}</span>;
  }
}

function table(token: Tokens.Table, words: Words) {
  const row = (cells: Tokens.TableCell[]) =>
    h("tr", null, ...cells.map((cell) => h(cell.header ? "th" : "td", null, all(cell.tokens, words))));
  return (
    <table>
      <thead>{row(token.header)}</thead>
      <tbody>{token.rows.map(row)}</tbody>
    </table>
  );
}
