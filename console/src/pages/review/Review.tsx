/** What waits for a decision: the audit's findings, doubtful captures, and skills. */

import { Check, Inbox, ScanSearch, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { act } from "../../lib/acting";
import { nameOfType } from "../../lib/format";
import { t } from "../../lib/i18n";
import { useReply } from "../../lib/live";
import { adjust, route } from "../../lib/route";
import type { Notes } from "../../lib/types";
import { Button, Chip, Pager, Tabs, Time } from "../../ui/controls";
import { Markdown } from "../../ui/Markdown";
import { Await, Empty, Page, Scroll } from "../../ui/Page";
import { editNote } from "../memories/actions";
import { Findings, PAGE_SIZE } from "./Findings";
import { Skills } from "./Skills";

const audit = () =>
  act<{ checked?: number; notice?: string }>("audit", { limit: 0 }, ({ checked = 0, notice }) =>
    [t("Checked {n} note|Checked {n} notes", { n: checked }), notice].filter(Boolean).join(" · "),
  );

export function Review() {
  const { tab } = route.value.parameters;
  const [offset, setOffset] = useState(0);
  const waiting = useReply<Notes>("waiting", { limit: PAGE_SIZE, offset });
  const tabs = [
    ["", t("Findings")],
    ["waiting", `${t("Waiting")} ${waiting.reply?.total || ""}`.trim()],
    ["skills", t("Skills")],
  ] as const;
  return (
    <Page
      title={t("Review")}
      tabs={<Tabs label={t("View")} value={tab} choices={tabs} onChange={(tab) => adjust({ tab })} />}
      actions={!tab && <Button look="primary" icon={ScanSearch} label={t("Run an audit")} onClick={audit} />}
    >
      <Scroll>
        {tab === "skills" ? (
          <Skills />
        ) : tab ? (
          <>
            <Await loaded={waiting}>{(notes) => <Waiting {...notes} />}</Await>
            <Pager offset={offset} size={PAGE_SIZE} total={waiting.reply?.total ?? 0} onChange={setOffset} />
          </>
        ) : (
          <Findings waiting={waiting.reply?.total ?? 0} />
        )}
      </Scroll>
    </Page>
  );
}

function Waiting({ memories }: Notes) {
  if (!memories.length) {
    return (
      <Empty
        icon={Inbox}
        title={t("Nothing is waiting")}
        hint={t("When a capture from your messages is doubtful, it waits here for your word.")}
      />
    );
  }
  const settle = (state: string, id: string, done: string) => () =>
    act("change_memories", { ids: [id], state }, done);
  return (
    <>
      <h2 class="unseen">{t("Waiting")}</h2>
      {memories.map(({ id, content, type, agent, project, created_at }) => (
        <article key={id} class="card">
          <Markdown text={content} />
          <div class="actions">
            <Chip>{nameOfType(type)}</Chip>
            <span class="muted">{[agent, project ?? t("Personal")].filter(Boolean).join(" · ")} ·</span>
            <Time at={created_at} />
            <span class="grow" />
            <Button look="quiet" label={t("Edit")} onClick={() => editNote(id)} />
            <Button icon={X} label={t("Reject")} onClick={settle("trashed", id, t("Rejected"))} />
            <Button icon={Check} label={t("Keep")} onClick={settle("live", id, t("Kept"))} />
          </div>
        </article>
      ))}
    </>
  );
}
