"""One module for each kind of input: its seeded generator, its model and its peers."""

from benchmarks.workloads import (
    ambiguous_sums,
    arithmetic,
    declarations,
    grammar_files,
    json_documents,
    logs,
    prefixes,
    programs,
    recovery,
    sql,
    state_machines,
)

ROWS = {
    row.name: row
    for row in (
        json_documents.LARGE,
        arithmetic.ROW,
        state_machines.ROW,
        ambiguous_sums.BEST,
        grammar_files.GUM,
        grammar_files.COMMANDTALK,
        grammar_files.LOADING,
        json_documents.STARTUP,
        json_documents.SHORT,
        declarations.ROW,
        ambiguous_sums.SUMMARY,
        sql.ROW,
        logs.ROW,
        programs.ROW,
        prefixes.GUM,
        prefixes.FEEDING,
        recovery.ROW,
    )
}
