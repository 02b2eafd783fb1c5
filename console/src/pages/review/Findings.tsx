/** The audit's findings, each with its evidence and the notes that it is about. */

import { Check, CircleCheck, ScanSearch } from "lucide-preact";
import { useState } from "preact/hooks";
import { act, change } from "../../lib/acting";
import { ago, day } from "../../lib/format";
import { named, type Phrase, t } from "../../lib/i18n";
import { useReply } from "../../lib/live";
import { adjust, openNote } from "../../lib/route";
import { ask } from "../../ui/ask";
import { Button, Chip, Message, Pager, Tabs } from "../../ui/controls";
import { Diff } from "../../ui/Diff";
import { Markdown } from "../../ui/Markdown";
import { Await, Empty } from "../../ui/Page";

export const PAGE_SIZE = 20;
const KINDS: Record<string, Phrase> = {
  stale: "Stale",
  overridden: "Overridden",
  conflict: "Conflict",
  duplicate: "Duplicate",
  redundant: "Redundant",
  fragments: "Fragments",
  waiting: "Waiting",
  vague: "Vague",
  long: "Long",
  unused: "Unused",
};
const MISLEADING = ["stale", "overridden", "conflict"];
const ACTIONS: Record<string, Phrase> = {
  update: "Update",
  archive: "Archive",
  supersede: "Keep the newer",
  merge: "Merge",
  approve: "Keep",
  compress: "Summarise",
  keep: "Keep",
};

interface Finding {
  id: string;
  kind: string;
  evidence: string;
  action: string;
  proposed?: string;
  notes: { id: string; content: string; date: string }[];
  /** Of a note that was edited on two devices at once, the texts that lost. */
  other_edits?: { version: string; content: string }[];
}

interface Listed {
  findings: Finding[];
  total: number;
  counts?: Record<string, number>;
  audited_at?: string;
}

export function Findings({ waiting }: { waiting: number }) {
  const [{ kind, offset }, setView] = useState({ kind: "", offset: 0 });
  const loaded = useReply<Listed>("list_findings", {
    kind: kind || null,
    offset,
    limit: PAGE_SIZE,
    whole: true,
  });
  return (
    <Await loaded={loaded}>
      {({ findings, total, counts, audited_at }) => {
        if (!counts) {
          const hint = t(
            "An audit checks the notes against the code, the rules and each other. It changes none of them.",
          );
          return (
            <Empty
              icon={audited_at ? CircleCheck : ScanSearch}
              title={t(audited_at ? "Nothing to review" : "No audit has run yet")}
              hint={hint}
              actions={
                waiting > 0 && (
                  <Button
                    label={t("{n} note is waiting|{n} notes are waiting", { n: waiting })}
                    onClick={() => adjust({ tab: "waiting" })}
                  />
                )
              }
            />
          );
        }
        const kinds = Object.entries(counts).map(
          ([each, count]) => [each, `${named(KINDS, each)} ${count}`] as const,
        );
        return (
          <>
            <h2 class="unseen">{t("Findings")}</h2>
            <div class="actions">
              <Tabs
                label={t("Type")}
                value={kind}
                choices={[["", t("Everything")], ...kinds]}
                onChange={(kind) => setView({ kind, offset: 0 })}
              />
              <span class="grow" />
              {audited_at && <span class="muted">{t("Audited {when}", { when: ago(audited_at) })}</span>}
            </div>
            {findings.map((finding) => (
              <FindingCard key={finding.id} {...finding} />
            ))}
            <Pager
              offset={offset}
              size={PAGE_SIZE}
              total={total}
              onChange={(offset) => setView({ kind, offset })}
            />
          </>
        );
      }}
    </Await>
  );
}

const applied = ({ outdated }: { outdated?: string[] }) =>
  t(outdated ? "Its notes have changed since. Run the audit again." : "Applied");

function FindingCard({ id, kind, evidence, action, proposed, notes, other_edits }: Finding) {
  const [first, last, ids] = [notes[0]?.content ?? "", notes.at(-1)?.content ?? "", [id]];
  const isChoice = notes.length > 1 && (kind === "conflict" || kind === "duplicate");
  const onlyQuotesThem = isChoice && notes.every((note) => evidence.includes(note.content));
  const rewrite = () =>
    ask({
      title: t("Rewrite"),
      fields: [
        { name: "content", label: t("Text"), kind: "markdown", value: proposed ?? last, required: true },
      ],
      action: t("Apply"),
      run: (values) => change("apply_findings", { ids, ...values }, applied),
    });
  return (
    <article class="card">
      <p>
        <Chip tone={MISLEADING.includes(kind) ? "bad" : "warn"}>{named(KINDS, kind)}</Chip>{" "}
        {!onlyQuotesThem && <Message text={evidence} />}
      </p>
      <div class="pair">
        {notes.map((note, place) => (
          <div key={note.id} class="side">
            {isChoice && notes.length === 2 ? (
              <Diff before={first} after={last} side={place ? "after" : "before"} />
            ) : (
              <Markdown text={note.content} />
            )}
            <div class="actions">
              <time class="muted grow">{day(note.date)}</time>
              <Button look="quiet" label={t("Open")} onClick={() => openNote(note.id)} />
              {isChoice && (
                <Button
                  label={t("Keep this one")}
                  onClick={() => act("apply_findings", { ids, keep: note.id }, applied)}
                />
              )}
            </div>
          </div>
        ))}
        {other_edits?.map(({ version, content }) => (
          <div key={version} class="side">
            <Diff before={first} after={content} side="after" />
            <div class="actions">
              <span class="muted grow">{t("The other edit")}</span>
              <Button
                label={t("Keep this one")}
                onClick={() => act("restore_version", { memory_id: notes[0]?.id, version }, t("Applied"))}
              />
            </div>
          </div>
        ))}
      </div>
      {proposed && (
        <div class="quote">
          <span class="muted">{t("Proposed")}</span>
          <Diff before={action === "update" ? first : proposed} after={proposed} />
        </div>
      )}
      <div class="actions">
        <Button
          icon={Check}
          label={named(ACTIONS, action)}
          onClick={() => act("apply_findings", { ids }, applied)}
        />
        <Button look="quiet" label={t("Rewrite")} onClick={rewrite} />
        <Button
          look="quiet"
          label={t("Dismiss")}
          onClick={() => act("dismiss_findings", { ids }, t("Dismissed"))}
        />
      </div>
    </article>
  );
}
