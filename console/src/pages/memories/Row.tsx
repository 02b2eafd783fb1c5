/** One note in the list. */

import { Folder, Pin, User } from "lucide-preact";
import { colourOfType, day, nameOfType } from "../../lib/format";
import { t } from "../../lib/i18n";
import { project } from "../../lib/preferences";
import { openNote, route } from "../../lib/route";
import type { Note } from "../../lib/types";
import { Chip, Dot } from "../../ui/controls";
import { Preview } from "../../ui/Markdown";
import { listed, tick, ticked } from "./selection";

const SHOWN_TAGS = 4;

export function Row({ note }: { note: Note }) {
  const isTicked = ticked.value.has(note.id);
  const place = note.project ? !project.value && note.project : t("Personal");
  const Place = note.project ? Folder : User;
  return (
    <li class={isTicked || route.value.parameters.note === note.id ? "current" : undefined}>
      <input
        type="checkbox"
        aria-label={`${t("Select")}: ${note.content.slice(0, 60)}`}
        checked={isTicked}
        onClick={(event) => tick(event.shiftKey ? stretchTo(note.id) : [note.id], !isTicked)}
      />
      <button type="button" class="open" onClick={() => openNote(note.id)}>
        <span class={note.weak ? "text muted" : "text"}>
          <Preview text={note.content} words={note.words} />
        </span>
        <span class="about">
          {note.pinned && <Pin role="img" aria-label={t("Pinned")} class="pin" />}
          <span class="type">
            <Dot colour={colourOfType(note.type)} />
            {nameOfType(note.type)}
          </span>
          {place && (
            <span>
              <Place aria-hidden />
              {place}
            </span>
          )}
          {note.tags?.slice(0, SHOWN_TAGS).map((tag) => (
            <span key={tag} class="chip optional">
              {tag}
            </span>
          ))}
          {note.outdated_by && <Chip tone="warn">{t("Outdated")}</Chip>}
          {note.weak && <span>{t("Weak match")}</span>}
          <span class="grow" />
          {Boolean(note.uses) && <span class="optional">{t("{n} use|{n} uses", { n: note.uses ?? 0 })}</span>}
          <span class="optional">{note.agent}</span>
          <time dateTime={note.date}>{day(note.date)}</time>
        </span>
      </button>
    </li>
  );
}

/** The rows from the one that was ticked last to this one. */
function stretchTo(id: string): string[] {
  const ids = listed.value.map((note) => note.id);
  const ends = [[...ticked.value].at(-1) ?? id, id].map((each) => ids.indexOf(each));
  return ids.slice(Math.max(Math.min(...ends), 0), Math.max(...ends) + 1);
}
