/** The small parts that every page is made of. */

import { ChevronLeft, ChevronRight, type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ago, moment, number } from "../lib/format";
import { t } from "../lib/i18n";
import { useKeys } from "../lib/keys";

export type Choice = readonly [value: string, label: string];

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** `icon` shows the label only as a tooltip. */
  look?: "primary" | "danger" | "quiet" | "icon";
  shortcut?: string;
  disabled?: boolean;
  /** While a promise that it returns is pending, the button rests. */
  onClick: () => unknown;
}

export function Button({ label, icon: Icon, look, shortcut, disabled, onClick }: ButtonProps) {
  const [isBusy, setBusy] = useState(false);
  async function click() {
    if (isBusy) return;
    setBusy(true);
    await Promise.resolve(onClick()).finally(() => setBusy(false));
  }
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      title={shortcut ? `${label} (${shortcut})` : look === "icon" ? label : undefined}
      aria-label={look === "icon" ? label : undefined}
      aria-busy={isBusy}
      disabled={disabled}
      onClick={click}
    >
      {Icon && <Icon aria-hidden />}
      {look !== "icon" && label}
    </button>
  );
}

interface SelectProps {
  label: string;
  value: string | undefined;
  choices: readonly Choice[];
  onChange: (value: string) => void;
}

export function Select({ label, value = "", choices, onChange }: SelectProps) {
  const all = choices.some(([each]) => each === value) ? choices : [...choices, [value, value] as const];
  return (
    <select
      aria-label={label}
      class={value === choices[0]?.[0] ? undefined : "chosen"}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {all.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Tabs({ label, value = "", choices, onChange }: SelectProps) {
  return (
    <fieldset class="tabs" aria-label={label}>
      {choices.map(([each, text]) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onChange(each)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface SearchProps {
  label: string;
  value: string | undefined;
  onInput: (value: string) => void;
  /** Enter or the down arrow. */
  onLeave?: () => void;
}

export function SearchBox({ label, value = "", onInput, onLeave }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.select() });
  return (
    <div class="search">
      <Search aria-hidden />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (!onLeave || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
          event.preventDefault();
          onLeave();
        }}
      />
      <kbd>/</kbd>
    </div>
  );
}

interface PagerProps {
  offset: number;
  size: number;
  total: number;
  onChange: (offset: number) => void;
}

export function Pager({ offset, size, total, onChange }: PagerProps) {
  const [hasEarlier, hasLater] = [offset > 0, offset + size < total];
  const earlier = () => hasEarlier && onChange(Math.max(offset - size, 0));
  const later = () => hasLater && onChange(offset + size);
  // The last page has been emptied.
  useEffect(() => {
    if (total > 0 && offset >= total) onChange(Math.floor((total - 1) / size) * size);
  }, [offset, total]);
  useKeys({ "[": earlier, "]": later });
  if (!hasEarlier && !hasLater) return null;
  return (
    <div class="pager">
      <span class="muted">
        {number(Math.min(offset + 1, total))}–{number(Math.min(offset + size, total))} / {number(total)}
      </span>
      <Button
        look="icon"
        icon={ChevronLeft}
        label={t("Previous page")}
        shortcut="["
        disabled={!hasEarlier}
        onClick={earlier}
      />
      <Button
        look="icon"
        icon={ChevronRight}
        label={t("Next page")}
        shortcut="]"
        disabled={!hasLater}
        onClick={later}
      />
    </div>
  );
}

export function Dot({ colour }: { colour: string }) {
  return <span class="dot" style={{ background: colour }} />;
}

export function Chip({ tone, children }: { tone?: "good" | "warn" | "bad"; children: ComponentChildren }) {
  return <span class={`chip ${tone ?? ""}`}>{children}</span>;
}

export function Time({ at }: { at: string }) {
  return (
    <time class="muted" dateTime={at} title={moment(at)}>
      {ago(at)}
    </time>
  );
}

/** A message in which `this` is a command or a name. */
export function Message({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? <code key={part}>{part}</code> : part))}</>
  );
}

export function Meter({ share, colour }: { share: number; colour?: string }) {
  return (
    <span class="meter">
      <span style={{ width: `${100 * share}%`, background: colour }} />
    </span>
  );
}
