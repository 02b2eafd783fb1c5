"""Reading the files that are new on the remote, and noticing those that are damaged or gone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from byheart.core.call import Call
from byheart.exchange.batches import BATCH, batch
from byheart.store.database import Store, batched
from byheart.store.records import TABLES
from byheart.sync import holdings, journal
from byheart.sync.replica import Replica
from byheart.sync.revisions import Entry
from byheart.sync.vault import NEWER, Damaged, Unreadable, Vault

FEW_FILES = 3


@dataclass
class Pulled:
    received: set[str] = field(default_factory=set)  # ids of records
    problems: list[str] = field(default_factory=list)


def pull(call: Call, vault: Vault, excluded: Collection[str]) -> Pulled:
    store, pulled = call.store, Pulled()
    listed, others = vault.listing()
    pulled.problems += vault.clear_retired(others)
    journal.check_identity(store, listed)
    known = holdings.known_files(store)
    wanted = [name for name, stamp in listed.items() if name not in known or known[name].stamp != stamp]
    for done, name in enumerate(wanted):
        if len(wanted) > FEW_FILES:
            call.progress("Receiving", done, len(wanted))
        try:
            if entries := vault.read(name):
                pulled.received |= _take(store, name, entries, excluded)
                holdings.finish(store, name, listed[name], holdings.weight_of(entries))
        except Unreadable as error:
            if isinstance(error, Damaged) and name in known and known[name].weight:
                replace_damaged(store, vault, name)
            else:
                pulled.problems.append(f"{vault.path_of(name)} {error}")
    for name in known.keys() - listed.keys():
        holdings.release(store, name)
    return pulled


def replace_damaged(store: Store, vault: Vault, name: str) -> None:
    """This device once read it whole, so it has the changes and sends them again."""
    vault.remote.delete(name)
    holdings.release(store, name)
    journal.tell(store, f"{vault.path_of(name)} was truncated or altered. This device has replaced it.")


def by_record(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for each in entries:
        groups[each.record_id].append(each)
    return list(groups.values())


def _take(store: Store, name: str, entries: Sequence[Entry], excluded: Collection[str]) -> set[str]:
    _refuse_unknown(entries)
    received = set()
    for groups in batched(by_record(entries), BATCH):
        with batch(store):
            for group in groups:
                replica = Replica(store, TABLES[group[0].table], group[0].record_id)
                revisions = [each.revision for each in group]
                if replica.accepts(revisions, excluded) and replica.merge(revisions):
                    received.add(replica.id)
            taken = [each for group in groups for each in group]
            holdings.hold(store, name, taken)
            holdings.mark_shared(store, taken)
    return received


def _refuse_unknown(entries: Sequence[Entry]) -> None:
    """Dropping a field that is unknown here would erase it everywhere at the next edit."""
    known = {name: set(table.fields) for name, table in TABLES.items()}
    for table, _, revision in entries:
        if table not in known or not known[table].issuperset(revision.body or ()):
            raise Unreadable(NEWER)
