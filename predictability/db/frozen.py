"""Triggers that let rows be added to a table, and never changed or removed."""

from collections.abc import Iterator

from django.db.backends.base.base import BaseDatabaseWrapper

REFUSAL = "The published record is frozen"
# Emptying an empty table loses nothing, so it is let through.
POSTGRESQL_FUNCTION = f"""
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE filled boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %s)', TG_RELID::regclass) INTO filled;
    IF filled THEN
        RAISE EXCEPTION '{REFUSAL}' USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    RETURN NULL;
END $$"""


def _triggers(vendor: str, table: str) -> Iterator[tuple[str, str]]:
    if vendor == "postgresql":
        for name, change, scope in (
            ("change", "UPDATE OR DELETE", "ROW"),
            ("truncate", "TRUNCATE", "STATEMENT"),
        ):
            action = f"FOR EACH {scope} EXECUTE FUNCTION refuse_change()"
            yield f"{table}_no_{name}", f"BEFORE {change} ON {table} {action}"
        return
    refuse = f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
    yield f"{table}_no_update", f"BEFORE UPDATE ON {table} {refuse}"
    yield f"{table}_no_delete", f"BEFORE DELETE ON {table} {refuse}"
    # INSERT OR REPLACE removes the old row without firing a delete trigger.
    taken = f"EXISTS (SELECT 1 FROM {table} WHERE id = NEW.id)"
    yield f"{table}_no_replace", f"BEFORE INSERT ON {table} WHEN {taken} {refuse}"


def missing_triggers(connection: BaseDatabaseWrapper, table: str) -> dict[str, str]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgrelid = %s::regclass", [table])
        else:
            cursor.execute("SELECT name FROM sqlite_master WHERE tbl_name = %s", [table])
        present = {name for (name,) in cursor.fetchall()}
    return {name: sql for name, sql in _triggers(connection.vendor, table) if name not in present}


def freeze(connection: BaseDatabaseWrapper, table: str) -> None:
    with connection.cursor() as cursor:
        for name, sql in missing_triggers(connection, table).items():
            if connection.vendor == "postgresql":
                cursor.execute(POSTGRESQL_FUNCTION)
            cursor.execute(f"CREATE TRIGGER {name} {sql}")
